import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { AGENT_STATES } from '../../src/engine/handlers/results/describe-agent.js';
import { schemeOf } from '../../src/viewer/draw/palette.js';
import { Crowd } from '../../src/viewer/model/crowd.js';
import { Plane } from '../../src/viewer/model/plane.js';
import { startEngine } from '../support/engine.js';

/** Far enough from zero that a 32-bit float could not tell its cells apart. */
const ORIGIN = 1e9;

async function watched() {
  const engine = await startEngine();
  const world = await engine.world({ rows: Array(20).fill('.'.repeat(20)), cellSize: 2, origin: [ORIGIN, -ORIGIN] });
  const plane = new Plane(await world.call('map.shape'));
  const crowd = new Crowd(plane);
  const { subscription } = await world.call('subscribe', { push: false, format: 'compact' });
  const pull = async (now: number) => crowd.apply(await engine.call('frames.pull', { subscription }), now);
  const put = (method: string, id: number, x: number) =>
    world.call(method, { agents: [{ id, team: id % 3, at: plane.pointOf({ x, y: 5, height: 0 }) }] });
  return { world, plane, crowd, pull, put };
}

describe("the viewer's crowd", () => {
  it('holds what the world holds, and keeps its selection, whoever comes, moves and goes', async () => {
    const id = fc.constantFrom(0, 1, 2, 3, 5, 8, 2 ** 31, 2 ** 32 - 1);
    const change = fc.tuple(
      fc.constantFrom('agents.spawn', 'agents.set', 'agents.remove'),
      id,
      fc.integer({ min: 1, max: 19 }),
    );
    const { world, plane, crowd, pull, put } = await watched();
    const property = fc.asyncProperty(fc.array(change), fc.uniqueArray(id), async (changes, picked) => {
      crowd.select(picked.sort((first, second) => first - second));
      const selected = crowd.selectedIds();
      for (const [method, id, x] of changes)
        await (method === 'agents.remove' ? world.call(method, { ids: [id] }) : put(method, id, x));
      await pull(0);
      const { agents } = await world.call('agents.get');
      const shown = Array.from(crowd.rows.id, (id, row) => [id, crowd.rows.team[row], crowd.shownAt(id, Infinity)?.x]);
      expect(shown).toEqual(agents.map(({ id, at }) => [id, id % 3, plane.project(at).x]));
      expect(crowd.selectedIds()).toEqual(selected.filter((id) => agents.some((agent) => agent.id === id)));
      expect(crowd.selectedCount).toBe(crowd.selectedIds().length);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('has a colour of its own for each state', async () => {
    const { crowd } = await watched();
    expect(new Set(schemeOf(crowd, 'state').colours).size).toBe(AGENT_STATES.length);
  });

  it('glides an agent on from where it is shown, with no jump at a frame', async () => {
    const { crowd, pull, put } = await watched();
    await put('agents.spawn', 1, 2);
    await pull(1000);
    await put('agents.set', 1, 5);
    await pull(1100);
    expect([1100, 1150, 1200].map((now) => crowd.shownAt(1, now)?.x)).toEqual([2, 3, 4]);
    await put('agents.set', 1, 10);
    await pull(1200);
    expect([1200, 1275, 2000].map((now) => crowd.shownAt(1, now)?.x)).toEqual([4, 7, 10]);
  });
});
