import { expect, it } from 'vitest';
import { validate } from '../../../src/sim/world/world.js';
import { move, startEngine } from '../../support/engine.js';
import { openRows } from '../../support/oracle.js';

const WANDER = { type: 'steer', agents: [1], behaviours: [{ type: 'wander' }] };

async function start() {
  const engine = await startEngine();
  const world = await engine.world({ rows: openRows(40, 20) });
  await world.spawn({ id: 1, at: [5, 5] }, { id: 2, at: [5, 10] });
  return { world, state: engine.context.worlds.get(world.name).world };
}

it('a world allocates task columns only for a task, and steering state only for steering', async () => {
  const { world, state } = await start();
  const allocated = async (order) => {
    await world.order(order);
    await world.step();
    return [state.tasks.columns.dueAt.length > 0, state.tasks.steering.length > 0];
  };
  expect(await allocated(move([1, 2], [30, 5]))).toEqual([false, false]);
  expect(await allocated({ type: 'follow', agents: [2], target: 1 })).toEqual([true, false]);
  expect(await allocated(WANDER)).toEqual([true, true]);
});

it.each([
  ['anchor', Number.NaN, /row is finite/],
  ['source', 2, /exactly if the game gave it/],
  ['isInRange', 1, /in range only of a target/],
  ['legOutcome', 0, /leg with an outcome is over/],
  ['pressUntil', 5, /record of progress/],
  ['steeringSizes', 4, /steering state fits/],
])('validate finds a task whose %s is wrong', async (name, value, invariant) => {
  const { world, state } = await start();
  await world.order({ type: 'path', agents: [1], points: [[30, 5]] });
  await world.step();
  (state.tasks.columns[name] ?? state.tasks[name])[state.agents.slotOf(1)] = value;
  expect(() => validate(state)).toThrow(invariant);
});
