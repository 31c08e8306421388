import { type Frame, spotFromPoint } from '../../nav/map-transform.js';
import { SPOT_SIZE, Spot } from '../../nav/vector.js';
import type { Point } from '../../protocol/fields.js';
import type { PathInfo } from '../../protocol/queries.js';
import { type Drawing, path, shown, stroke } from './svg.js';
import { type View, withinSlab } from './view.js';

const COLOURS = { path: '#e6186d', start: '#12a150', goal: '#ffc400' };

export function drawPath(view: View, frame: Frame, found: PathInfo, from: Point): Drawing {
  const spots = spotsOf(frame, found.points);
  const line = lineWithinSlab(view, spots);
  const figures = spots.length > 0 ? `, length ${shown(found.length)}, cost ${shown(found.cost)}` : '';
  // The dashes show only where the path is on another storey.
  const elsewhere = Number.isFinite(view.slab.low) || Number.isFinite(view.slab.high) ? view.line(spots) : '';
  return {
    marks: [
      path(elsewhere, `${stroke(COLOURS.path, 1.5)} stroke-dasharray="3 5"`),
      path(line, stroke('white', 5)),
      path(line, stroke(COLOURS.path, 2.5)),
      pin(view, frame, from, COLOURS.start),
    ],
    legend: [
      { colour: COLOURS.path, text: `path: ${found.status}${figures}` },
      { colour: COLOURS.start, text: 'start' },
    ],
  };
}

export function drawGoals(view: View, frame: Frame, goals: readonly Point[]): Drawing {
  return {
    marks: goals.map((goal) => pin(view, frame, goal, COLOURS.goal)),
    legend: [{ colour: COLOURS.goal, text: 'goal' }],
  };
}

export function spotsOf(frame: Frame, points: readonly Point[]): number[] {
  return points.flatMap((point) => spotFromPoint(frame, point, new Spot()).toTuple());
}

export function lineWithinSlab(view: View, spots: number[]): string {
  if (spots.every((value, at) => at % SPOT_SIZE < 2 || (value >= view.slab.low && value <= view.slab.high)))
    return view.line(spots);
  let line = '';
  for (let at = 0; at + SPOT_SIZE < spots.length; at += SPOT_SIZE)
    line += view.line(withinSlab(spots.slice(at, at + 2 * SPOT_SIZE), view.slab));
  return line;
}

function pin(view: View, frame: Frame, point: Point, colour: string): string {
  const [x, y] = spotsOf(frame, [point]);
  return `<circle cx="${view.x(x)}" cy="${view.y(y)}" r="6" fill="${colour}" stroke="#111" stroke-width="1.5"/>`;
}
