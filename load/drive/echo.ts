// The yardstick: the least that any MessagePack-RPC server in Node must do. It answers each request with its params.
import { createServer, type Socket } from 'node:net';
import { MessageDecoder, packr, REPLY } from './messages.js';

type Request = [type: number, id: number, method: string, params: unknown[]];

function echo(socket: Socket): void {
  const decoder = new MessageDecoder();
  socket.on('data', (chunk: Buffer) => {
    const requests = decoder.take(chunk) as Request[];
    socket.write(Buffer.concat(requests.map((request) => packr.pack([REPLY, request[1], null, request[3][0]]))));
  });
  socket.on('error', () => socket.destroy());
}

createServer(echo).listen(process.argv[2], () => console.error('listening'));
process.stdin.resume().on('end', () => process.exit());
