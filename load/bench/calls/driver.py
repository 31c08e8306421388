"""Times calls through the Python client. Usage: driver.py HOST PORT

For each line `METHOD FILE` it makes one call with the MessagePack params in that file, and prints the milliseconds.
"""

import asyncio
import sys
from pathlib import Path
from time import perf_counter

import msgpack

sys.path.insert(0, str(Path(__file__).parents[3] / "clients/python/src"))
sys.dont_write_bytecode = True

from marchfield import Client, MarchfieldError, connect  # noqa: E402


async def time_call(client: Client, method: str, params: bytes) -> str:
    given = msgpack.unpackb(params)
    start = perf_counter()
    try:
        result = await client.call(method, given)
    except MarchfieldError as error:
        return f"error {error}"
    milliseconds = 1000 * (perf_counter() - start)
    del result  # Freeing it is not part of the call.
    return str(milliseconds)


with asyncio.Runner() as runner:
    client = runner.run(connect(sys.argv[1], int(sys.argv[2])))
    for line in sys.stdin:
        method, file = line.rstrip("\n").split(" ", 1)
        print(runner.run(time_call(client, method, Path(file).read_bytes())), flush=True)
    runner.run(client.close())
