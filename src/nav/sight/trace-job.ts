// A batch of lines of sight, as packed numbers in and out, to cross threads cheaply.
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { Sight, SightHit, type SightView } from './sight.js';

export interface TraceJob {
  readonly kind: 'trace';
  readonly view: SightView;
  readonly team: number;
  readonly classes: number;
  /** Two positions a query. */
  readonly queries: Float64Array;
  /** On a flat map: how far above the ground the two ends are. */
  readonly aboveGround?: readonly number[];
}

/** Where each part of an answer is, and how many numbers it takes. */
export const TRACED = { at: 0, normal: 3, fraction: 6, obstacle: 7, type: 8, size: 9 } as const;

const [from, to, hit] = [new Vector3(), new Vector3(), new SightHit()];

/** Once `isTimeUp`, it leaves the rest unanswered. It always answers the first. */
export function traceRays(
  { view, team, classes, queries, aboveGround }: TraceJob,
  isTimeUp?: () => boolean,
): Float64Array {
  const sight = new Sight(view);
  const count = queries.length / (2 * VECTOR_SIZE);
  const answers = new Float64Array(count * TRACED.size);
  for (let index = 0; index < count; index++) {
    from.read(queries, 2 * index * VECTOR_SIZE);
    to.read(queries, (2 * index + 1) * VECTOR_SIZE);
    if (aboveGround) {
      sight.above(from, aboveGround[0], from);
      sight.above(to, aboveGround[1], to);
    }
    sight.trace(from, to, team, classes, hit);
    const at = index * TRACED.size;
    hit.at.write(answers, at + TRACED.at);
    hit.normal.write(answers, at + TRACED.normal);
    answers[at + TRACED.fraction] = hit.fraction;
    answers[at + TRACED.obstacle] = hit.obstacle;
    answers[at + TRACED.type] = hit.type;
    if (isTimeUp?.()) return answers.slice(0, at + TRACED.size);
  }
  return answers;
}
