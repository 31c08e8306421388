// Where a snapshot's agents go in the seconds after it.
import { clamp } from '../../core/geometry.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { queries } from '../../sim/world/index.js';
import type { LocalWorld } from '../local-world.js';
import { teamColour } from './colours.js';
import { lineWithinSlab } from './route.js';
import { type Drawing, shown, stroke } from './svg.js';
import type { View } from './view.js';
import { drawAgents, Strokes } from './world.js';

const SECONDS_BETWEEN_POINTS = 0.2;
/** In pixels. A shorter move adds no point. */
const MIN_LEG = 2;
/** A move of more than this many times what an agent walks in the time is a teleport, which leaves a gap. */
const MAX_LEG_RATIO = 4;
/** A crowd's trails are faint, so that they show where most of it went. A few alone would then be hard to see. */
const MIN_TRAIL_OPACITY = 0.3;
/** Up to this many agents get solid trails, and more get fainter ones in proportion. */
const SOLID_TRAILS = 6;
const EARLIER_OPACITY = 0.4;

/** Runs the world on. The agents are also drawn as they stand at the start, and each `every` seconds after it. */
export async function drawTrails(view: View, local: LocalWorld, seconds: number, every = Infinity): Promise<Drawing> {
  const { world } = local;
  const { tickRate } = world.settings;
  const [total, stride, period] = [seconds, SECONDS_BETWEEN_POINTS, every].map((time) =>
    Math.max(1, Math.round(time * tickRate)),
  );
  const trails: { team: number; points: number[] }[] = [];
  const latestById = new Map<number, number[]>();
  const [earlier, position, last] = [[] as string[], new Vector3(), new Vector3()];
  for (let tick = 0; ; ) {
    const { id, team, speed, radius } = world.agents.columns;
    for (const slot of world.agents.liveSlots()) {
      queries.currentPosition(world, slot, position);
      const points = latestById.get(id[slot]);
      const leg = points ? position.distanceTo(last.readTuple(points.slice(-VECTOR_SIZE))) : Infinity;
      if (leg * view.scale < MIN_LEG) continue;
      const longest = (MAX_LEG_RATIO * speed[slot] * stride) / tickRate + radius[slot] + MIN_LEG / view.scale;
      if (points && leg <= longest) points.push(...position.toTuple());
      else latestById.set(id[slot], trails[trails.push({ team: team[slot], points: position.toTuple() }) - 1].points);
    }
    if (tick === total) break;
    if (tick % period === 0) earlier.push(...drawAgents(view, world, 'bodies').marks);
    const ticks = Math.min(stride, total - tick, period - (tick % period));
    await local.call('world.step', { ticks });
    tick += ticks;
  }
  const strokes = new Strokes();
  const opacity = shown(clamp(SOLID_TRAILS / latestById.size, MIN_TRAIL_OPACITY, 1));
  for (const { team, points } of trails) {
    if (points.length > VECTOR_SIZE)
      strokes.add(`${stroke(teamColour(team), 1)} stroke-opacity="${opacity}"`, lineWithinSlab(view, points));
  }
  return {
    marks: [...strokes.marks(), `<g stroke-opacity="${EARLIER_OPACITY}">`, ...earlier, '</g>'],
    legend: [{ colour: 'none', text: `trails of ${shown(total / tickRate)} s` }],
  };
}
