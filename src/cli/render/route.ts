import { type MapTransform, toMapSpace } from '../../nav/map-transform.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Point } from '../../protocol/fields.js';
import type { PathInfo } from '../../protocol/queries.js';
import { type Drawing, path, shown, stroke } from './svg.js';
import { type View, withinSlab } from './view.js';

const COLOURS = { path: '#e6186d', start: '#12a150', goal: '#ffc400' };

export function drawPath(view: View, transform: MapTransform, found: PathInfo, from: Point): Drawing {
  const vectors = vectorsOf(transform, found.points);
  const line = lineWithinSlab(view, vectors);
  const figures = vectors.length > 0 ? `, length ${shown(found.length)}, cost ${shown(found.cost)}` : '';
  // The dashes show only where the path is on another storey.
  const elsewhere = Number.isFinite(view.slab.low) || Number.isFinite(view.slab.high) ? view.line(vectors) : '';
  return {
    marks: [
      path(elsewhere, `${stroke(COLOURS.path, 1.5)} stroke-dasharray="3 5"`),
      path(line, stroke('white', 5)),
      path(line, stroke(COLOURS.path, 2.5)),
      pin(view, transform, from, COLOURS.start),
    ],
    legend: [
      { colour: COLOURS.path, text: `path: ${found.status}${figures}` },
      { colour: COLOURS.start, text: 'start' },
    ],
  };
}

export function drawGoals(view: View, transform: MapTransform, goals: readonly Point[]): Drawing {
  return {
    marks: goals.map((goal) => pin(view, transform, goal, COLOURS.goal)),
    legend: [{ colour: COLOURS.goal, text: 'goal' }],
  };
}

export function vectorsOf(transform: MapTransform, points: readonly Point[]): number[] {
  return points.flatMap((point) => toMapSpace(transform, point, new Vector3()).toTuple());
}

export function lineWithinSlab(view: View, vectors: number[]): string {
  if (vectors.every((value, at) => at % VECTOR_SIZE < 2 || (value >= view.slab.low && value <= view.slab.high)))
    return view.line(vectors);
  let line = '';
  for (let at = 0; at + VECTOR_SIZE < vectors.length; at += VECTOR_SIZE)
    line += view.line(withinSlab(vectors.slice(at, at + 2 * VECTOR_SIZE), view.slab));
  return line;
}

function pin(view: View, transform: MapTransform, point: Point, colour: string): string {
  const [x, y] = vectorsOf(transform, [point]);
  return `<circle cx="${view.x(x)}" cy="${view.y(y)}" r="6" fill="${colour}" stroke="#111" stroke-width="1.5"/>`;
}
