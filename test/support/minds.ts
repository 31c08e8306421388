// Short ways to write minds, and a world in which agent 1 has one.
import { startEngine } from './engine.js';

export const FIELD = Array(30).fill('.'.repeat(40));

const composite =
  (type) =>
  (...children) => ({ type, children });
export const [sequence, selector, priority, parallel] = ['sequence', 'selector', 'priority', 'parallel'].map(composite);
export const guard = (test, child) => ({ type: 'guard', if: test, child });
export const condition = (test) => ({ type: 'condition', if: test });
export const signal = (name, more = {}) => ({ type: 'signal', signal: name, ...more });
export const ask = (action, more = {}) => ({ type: 'ask', action, ...more });
export const use = (action, more = {}) => ({ type: 'use', action, ...more });
export const set = (key, value) => ({ type: 'set', key, value });
export const wait = (seconds?) => ({ type: 'wait', seconds });
export const order = (type, more = {}) => ({ type: 'order', order: { type, ...more } });
export const goTo = (to) => order('move', { to });
/** Runs a node once, and signals how it ended. */
export const once = (node) => sequence(selector(sequence(node, signal('success')), signal('failure')), wait());

export const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);
export const signalsIn = (events) => ofType(events, 'signal').map((each) => each.signal);
export const apart = (first, second) => Math.hypot(...first.map((value, axis) => value - second[axis]));

export async function stage(source: object = { rows: FIELD }, options = {}) {
  const engine = await startEngine({ maps: 'maps' });
  const world = await engine.world(source, options);
  return Object.assign(world, {
    engine,
    define: (root, more = {}) => world.call('minds.define', { minds: [{ name: 'm', root, ...more }] }),
    write: (values, owner = {}) => world.batch('blackboard.set', { boards: [{ ...owner, values }] }),
    read: async (owner = {}) => (await world.batch('blackboard.get', { boards: [owner] })).boards[0],
    offer: (...offers) => world.batch('offers.add', { offers }),
    group: (...groups) => world.batch('groups.set', { groups }),
    answer: (request, success = true) => world.batch('minds.answer', { answers: [{ request, success }] }),
    explain: async (id = 1) => (await world.batch('agents.explain', { ids: [id] })).agents[0],
    signals: async (ticks) => signalsIn(await world.step(ticks)),
    gap: async (id, point) => apart((await world.agent(id)).at, point),
  });
}

/** Agent 1 stands at (5, 5) with the mind "m". */
export async function minded(root, more = {}, options = {}) {
  const world = await stage(undefined, options);
  await world.define(root, more);
  await world.spawn({ id: 1, at: [5, 5], mind: 'm' });
  return world;
}
