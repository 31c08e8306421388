import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { CallQueues } from '../../src/engine/dispatch/call-queues.js';
import { Connection } from '../../src/server/rpc/connection.js';
import { Peer, request, testContext } from './harness.js';

const REPLY = Buffer.alloc(300_000);
const COUNT = 200;

/** A service that keeps each world's calls in order, and whose steps end when the test says. Nobody reads its replies yet. */
function stalledConnection() {
  const lanes = new CallQueues();
  const begun = [];
  let endStep = (_) => {};
  const step = new Promise((resolve) => {
    endStep = resolve;
  });
  const call = (method, params) =>
    lanes.inWorld(params.world ?? (params.subscription === 2 ? 'b' : 'a'), () => {
      begun.push(params.id);
      return method === 'world.step' ? step : method === 'subscribe' ? { subscription: 2 } : REPLY;
    });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const connection = new Connection(input, output, testContext(call));
  onTestFinished(() => connection.destroy());
  let count = 0;
  const send = (method, params) => input.write(request(count, method, { ...params, id: count++ }));
  return { begun, call, endStep, send, input, output };
}

async function settle() {
  for (let turn = 0; turn < 2 * COUNT; turn++) await nextTurn();
}

it.each([
  ['agents.get', { world: 'a' }],
  ['world.snapshot', { world: 'a' }],
  ['frames.pull', { subscription: 1 }],
])('makes few replies to %s behind a step until they are read, and keeps the order', async (method, params) => {
  const { begun, call, endStep, send, input, output } = stalledConnection();
  send('world.step', { world: 'a' });
  for (let count = 0; count < COUNT; count++) send(method, params);
  send('orders.submit', { world: 'a' });
  send('agents.transfer', { world: 'b', toWorld: 'a' });
  send('agents.spawn', { world: 'b' });
  input.end();
  await settle();
  endStep({});
  await settle();
  expect(begun.length).toBeLessThan(12);
  expect(call('agents.get', { world: 'a', id: 'another caller' })).toBe(REPLY);
  begun.pop();
  const replies = await new Peer(output, input).replies.first(COUNT + 4);
  expect(replies.every(([, , error]) => error === null)).toBe(true);
  expect(begun).toEqual(Array.from({ length: COUNT + 4 }, (_, id) => id));
});

it("lets a connection's calls on another world overtake those that wait", async () => {
  const { begun, send } = stalledConnection();
  send('world.step', { world: 'a' });
  for (let count = 0; count < COUNT; count++) send('agents.get', { world: 'a' });
  send('subscribe', { world: 'b' });
  send('frames.keyframe', { subscription: 2 });
  send('agents.get', { world: 'b' });
  await settle();
  expect(begun).toEqual([0, COUNT + 1, COUNT + 2, COUNT + 3]);
});
