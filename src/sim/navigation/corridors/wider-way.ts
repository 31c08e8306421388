// A large group weighs a narrow way against a wider one, by when its last member would be through.
import { type Obstacle, WALL } from '../../../nav/obstacles/obstacle.js';
import { Polyline } from '../../../nav/polyline.js';
import { attachWithWalls, type LinkedTerrainView } from '../../../nav/query/linked-terrain.js';
import { type Algorithm, SAME_STOREY, type Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { type Corridor, corridorAlong } from './corridor.js';
import { openGroundBeside } from './open-ground.js';
import { pointBeside, type Station } from './stations.js';

/** A smaller group is through any gap before it could walk to another. */
export const MIN_WEIGHING_GROUP = 24;
/** A queue passes a choke as a column this many times as long as it would be at that width, packed. */
const QUEUE_SLACK = 1.5;
/** Another way must save this share of the time. The estimate is rough, and a player expects the short one. */
const MIN_SAVING = 0.04;
/** Of the walk. Another way is seldom so little longer that it would save a shorter wait, and to look is costly. */
const MIN_WAIT_SHARE = 0.12;
/** So many times the chokes are walled off and another way is sought. */
const MAX_TRIES = 2;
/** Gaps of up to this many times the narrowest are walled off with it, since they would hold the group up nearly as long. */
const SIMILAR_WIDTH = 1.25;
/** Above those of the agents who block a way. */
const FIRST_WALL_ID = 0x2_0000_0000;
/** A wall's extent above and below its station, in the map's own units. */
const WALL_HEIGHT = 1;

/** The bodies of a group. */
export interface Bulk {
  readonly radius: number;
  /** The side of the square that they fill. */
  readonly width: number;
  readonly algorithm: Algorithm;
}

interface Way {
  readonly corridor: Corridor;
  readonly narrowest: number;
  /** As costs: that of the walk, and of the wait at the narrowest gap. */
  readonly walk: number;
  readonly wait: number;
}

/** `line`, or a wider way between its ends. `spare` is the same ground, leased so that walls can be tried on it. */
export function quickestWay(terrain: Terrain, spare: LinkedTerrainView, line: Polyline, bulk: Bulk): Polyline {
  const { radius, algorithm } = bulk;
  const first = weigh(terrain, line, bulk);
  const { stations } = first.corridor;
  const [from, to] = [stations[0], stations[stations.length - 1]].map(({ at }) => new Vector3().copy(at));
  const walls: Obstacle[] = [];
  let [best, latest, toBeat] = [line, first, (1 - MIN_SAVING) * (first.walk + first.wait)];
  for (
    let tries = 0;
    tries < MAX_TRIES && latest.walk < toBeat && latest.wait > MIN_WAIT_SHARE * latest.walk;
    tries++
  ) {
    for (const station of chokesOf(latest))
      walls.push(wallAcross(terrain, station, bulk, FIRST_WALL_ID + walls.length));
    const walled = attachWithWalls(spare, walls).terrain;
    const isOnGround = (end: Vector3): boolean => walled.groundBelow(new Vector3().copy(end), radius, SAME_STOREY, end);
    if (!isOnGround(from) || !isOnGround(to) || walled.islandAt(from) !== walled.islandAt(to)) break;
    const other = new Polyline();
    walled.route(from, to, radius, 'walking', other, algorithm);
    if (other.lengthFrom(0) * terrain.cheapestCost >= toBeat) break;
    latest = weigh(terrain, other, bulk);
    if (latest.walk + latest.wait >= toBeat) continue;
    best = other;
    toBeat = latest.walk + latest.wait;
  }
  return best;
}

function weigh(terrain: Terrain, line: Polyline, { radius, width }: Bulk): Way {
  const corridor = corridorAlong(terrain, radius, line, width / 2);
  const { stations, halfWidths } = corridor;
  const narrowest = 2 * (Math.min(...halfWidths) + radius);
  let [walk, length] = [0, 0];
  for (let index = 1; index < stations.length; index++) {
    const leg = stations[index].along - stations[index - 1].along;
    walk += leg * terrain.costAt(stations[index].at);
    length += leg;
  }
  const column = narrowest < width ? (QUEUE_SLACK * width * width) / narrowest - QUEUE_SLACK * width : 0;
  return { corridor, narrowest, walk, wait: (column * walk) / (length || 1) };
}

/** The narrowest station of each. */
function chokesOf({ corridor: { stations, halfWidths, radius }, narrowest }: Way): Station[] {
  return stations.filter(
    (_, index) =>
      2 * (halfWidths[index] + radius) <= SIMILAR_WIDTH * narrowest &&
      !(halfWidths[index - 1] <= halfWidths[index]) &&
      !(halfWidths[index + 1] < halfWidths[index]),
  );
}

function wallAcross(terrain: Terrain, station: Station, { radius, width }: Bulk, id: number): Obstacle {
  const thickness = Math.max(radius, WALL_HEIGHT) / 2;
  const [left, right] = ([1, -1] as const).map((side) =>
    pointBeside(
      station,
      side * (openGroundBeside(terrain, radius, station, side, width) + radius + thickness),
      new Vector3(),
    ),
  );
  const [aheadX, aheadY] = [station.leftY * thickness, -station.leftX * thickness];
  const corners = [
    [right.x + aheadX, right.y + aheadY],
    [left.x + aheadX, left.y + aheadY],
    [left.x - aheadX, left.y - aheadY],
    [right.x - aheadX, right.y - aheadY],
  ].flat();
  const { height } = station.at;
  return {
    id,
    shape: { kind: 'polygon', corners },
    cost: WALL,
    classes: -1,
    heights: [height - WALL_HEIGHT, height + WALL_HEIGHT],
  };
}
