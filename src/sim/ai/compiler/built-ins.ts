// What a mind can ask about its agent by name. Lengths are in the game's units.
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { remembersNoise } from '../../perception/hearing.js';
import { chanceFor } from '../../state/units.js';
import type { ThinkContext } from '../nodes/node.js';
import type { Locator, Test, Value } from './expressions.js';

/** The distance to what is not there. */
const BEYOND_REACH = 1e12;
/** Keeps a mind's lots apart from those of its tasks, and a group's from those of its members. */
const FIRST_PURPOSE = { agent: 1 << 20, group: 1 << 21 } as const;

const here = new Vector3();
const there = new Vector3();

const enemyAt: Locator = ({ world: { agents }, slot }, out) =>
  agents.columns.enemy[slot] !== 0 && Boolean(out.read(agents.columns.enemyAt, slot * VECTOR_SIZE));
/** -1 for nobody. */
const enemyId: Value = ({ world, slot }) => world.agents.columns.enemy[slot] - 1;

export const POINTS: Record<string, Locator> = {
  here: ({ world, slot }, out) => Boolean(currentPosition(world, slot, out)),
  home: ({ world, slot, group }, out) =>
    Boolean(group ? out.readTuple(group.home) : out.read(world.agents.columns.home, slot * VECTOR_SIZE)),
  enemy: enemyAt,
  enemyAt,
  noise: ({ world, slot }, out) =>
    remembersNoise(world, slot) && Boolean(out.read(world.agents.columns.noiseAt, slot * VECTOR_SIZE)),
};

export const TESTS: Record<string, Test> = {
  seesEnemy: ({ world, slot }) => world.agents.columns.seesEnemy[slot] === 1,
  remembersEnemy: ({ world, slot }) => world.agents.columns.enemy[slot] !== 0,
  heardNoise: ({ world, slot }) => remembersNoise(world, slot),
  hasOrder: ({ world, slot }) => world.tasks.serialOf(slot) !== 0,
  inRange: ({ world, slot }) => world.tasks.isInRange(slot),
};

export const VALUES: Record<string, Value> = {
  enemy: enemyId,
  enemyId,
  enemyDistance: (thinker) => distanceBetween(thinker, POINTS.enemy, POINTS.here),
  homeDistance: (thinker) => distanceBetween(thinker, POINTS.here, POINTS.home),
  noiseDistance: (thinker) => distanceBetween(thinker, POINTS.noise, POINTS.here),
  groupSize: ({ world, slot }) => world.groups.of(world, slot)?.members.length ?? 0,
  time: ({ world }) => world.tick / world.settings.tickRate,
};

/** A mind that reads any of these looks round before it thinks. */
export const NEED_SIGHT: ReadonlySet<string> = new Set([
  'seesEnemy',
  'remembersEnemy',
  'enemy',
  'enemyAt',
  'enemyId',
  'enemyDistance',
]);

export function distanceBetween(thinker: ThinkContext, first: Locator, second: Locator): number {
  if (!first(thinker, here)) return BEYOND_REACH;
  // The second may itself measure a distance.
  const { x, y, height } = here;
  return second(thinker, there)
    ? here.set(x, y, height).distanceTo(there) * thinker.world.dynamicMap.staticMap.transform.scale
    : BEYOND_REACH;
}

/** From 0 up to 1. It depends only on the seed, the thinker, the tick and how many it has drawn in this thought. */
export function drawLot(thinker: ThinkContext): number {
  const { world, slot, group } = thinker;
  const purpose = FIRST_PURPOSE[group ? 'group' : 'agent'] + thinker.draws++;
  return chanceFor(world, group?.id ?? world.agents.columns.id[slot], purpose)();
}
