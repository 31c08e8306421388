// Walks an agent round a wall and back, in a realtime world. Usage: node realtime.mjs [HOST:PORT]
import { connect } from 'marchfield';

const world = 'node';
const ROWS = ['....#...', '....#...', '........'];
const GOALS = [
  [7.5, 0.5],
  [0.5, 0.5],
];

async function play(server) {
  await server.agents.spawn({ world, agents: [{ id: 1, at: [0.5, 0.5], speed: 6 }] });
  const goals = [...GOALS];
  const sendOn = () => server.orders.submit({ world, orders: [{ type: 'move', agents: [1], to: goals.shift() }] });
  // The stream opens here, so it has every event of the orders below.
  const frames = server.frames({ world });
  await sendOn();
  for await (const frame of frames) {
    // A game would send frame.entered, frame.changed and frame.left to its players here.
    const done = frame.events.find(({ type }) => type === 'done');
    if (done === undefined) continue;
    const [x, y] = frames.agents.get(done.agent).at;
    console.log(`agent ${done.agent} ${done.outcome} in cell ${Math.floor(x)}, ${Math.floor(y)}`);
    if (goals.length === 0) break;
    await sendOn();
  }
}

const [, host, port] = /^(.*):(\d+)$/.exec(process.argv[2] ?? '127.0.0.1:7481');
const server = await connect({ host, port: Number(port), token: process.env.MARCHFIELD_TOKEN, reconnectSeconds: 30 });
await server.map.load({ name: world, rows: ROWS });
await server.world.create({ world, map: world, clock: 'realtime' });
try {
  await play(server);
} finally {
  await Promise.all([server.world.destroy({ world }), server.map.unload({ name: world }), server.close()]);
}
