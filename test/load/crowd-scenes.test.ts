import { describe, expect, it } from 'vitest';
import { deepestOverlaps } from '../../load/bench/crowds/crowd-runner.js';
import { clash, march, SCENES } from '../../load/bench/crowds/crowd-scenes.js';

describe('a crowd scene', () => {
  it.each([...Object.values(SCENES).map((sceneOf) => sceneOf()), march(1), clash(137)])(
    'such as $name starts apart, and starts and ends on open ground',
    ({ rows, agents, orders }) => {
      const points = [...agents.map(({ at }) => at), ...orders.map(({ to }) => to)];
      expect(points.filter(([x, y]) => rows[Math.floor(y)]?.[Math.floor(x)] !== '.')).toEqual([]);
      const bodies = agents.map(({ id, at: [x, y], radius }) => ({ id, x, y, radius, state: 'idle' as const }));
      expect(deepestOverlaps(bodies)).toEqual([]);
    },
  );

  it('measures an overlap in radii of the smaller body', () => {
    const body = (x: number, radius: number) => ({ id: x, x, y: 0, radius, state: 'idle' as const });
    expect(deepestOverlaps([body(0, 0.5), body(4, 4), body(7.5, 1), body(20, 1)])).toEqual([1, 1.5, 1.5]);
  });
});
