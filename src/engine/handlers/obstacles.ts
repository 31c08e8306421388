import { CallError, refusal } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type Frame, spotFromPoint } from '../../nav/frame.js';
import { isConvex, type Obstacle, type Shape } from '../../nav/obstacle.js';
import { Spot } from '../../nav/spot.js';
import type { Checked } from '../../protocol/calls.js';
import type { obstacleCalls } from '../../protocol/obstacles.js';
import type { LoadedMap } from '../loaded-map.js';
import { checkPoint, forEachItem, orRefusal } from '../wire.js';
import type { Handlers } from './handler.js';

type ObstacleParams = Checked<'obstacles.add'>['obstacles'][number];

export const obstacleHandlers: Handlers<keyof typeof obstacleCalls> = {
  'obstacles.add'({ worlds }, { world: name, obstacles: items }) {
    const { world, map } = worlds.get(name);
    const { ground } = world;
    const obstacles = items.map((item, index) => {
      const shape = shapeOf(map.frame, item, `obstacles[${index}]`);
      return orRefusal((): Obstacle => ({ id: item.id, shape, cost: item.cost, classes: classesOf(map, item) }));
    });
    const errors = forEachItem(obstacles, (obstacle) => {
      if (typeof obstacle === 'string') return obstacle;
      if (ground.obstacles.has(obstacle.id))
        return refusal('duplicateId', `there is an obstacle ${obstacle.id} already`);
      if (ground.obstacles.size >= LIMITS.obstacles)
        return refusal('tooLarge', `the limit obstacles of ${LIMITS.obstacles} is reached`);
      world.addObstacle(obstacle);
      return undefined;
    });
    return { mapVersion: ground.version, errors };
  },

  'obstacles.remove'({ worlds }, { world: name, ids }) {
    const { world } = worlds.get(name);
    const errors = forEachItem(ids, (id) => {
      const obstacle = world.ground.obstacles.get(id);
      if (obstacle === undefined) return refusal('unknownObstacle', `there is no obstacle ${id}`);
      world.removeObstacle(obstacle);
      return undefined;
    });
    return { mapVersion: world.ground.version, errors };
  },
};

function shapeOf(frame: Frame, { box, circle, polygon }: ObstacleParams, key: string): Shape {
  if ([box, circle, polygon].filter((shape) => shape !== undefined).length !== 1) {
    throw new CallError('badParams', `${key}: give one of box, circle and polygon`);
  }
  const spots = (box ?? polygon ?? [circle?.at as number[]]).map((point) => {
    checkPoint(frame, point, () => `${key}.${box ? 'box' : polygon ? 'polygon' : 'circle.at'}`);
    return spotFromPoint(frame, point, new Spot());
  });
  const [first, second] = spots;
  if (circle) return { kind: 'circle', x: first.x, y: first.y, radius: circle.radius / frame.scale };
  if (box)
    return { kind: 'polygon', corners: [first.x, first.y, second.x, first.y, second.x, second.y, first.x, second.y] };
  const corners = spots.flatMap(({ x, y }) => [x, y]);
  if (isConvex(corners)) return { kind: 'polygon', corners };
  throw new CallError(
    'badParams',
    `${key}.polygon: the outline is not convex, or has no area; split it into convex parts`,
  );
}

function classesOf(map: LoadedMap, { classes: names }: ObstacleParams): number {
  const affected = names ?? map.nav.classes.flatMap(({ name, flies }) => (flies ? [] : [name]));
  return affected.reduce((bits, name) => bits | (1 << map.classIndexOf(name)), 0);
}
