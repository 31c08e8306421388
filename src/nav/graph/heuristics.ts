import { lengthOf } from '../../core/geometry.js';

export type Heuristic = 'euclidean' | 'manhattan' | 'octile' | 'none';

/** A search as the caller has chosen it. What is left out is the best for the graph that is searched. */
export interface Tuning {
  readonly neighbours?: 4 | 8;
  readonly heuristic?: Heuristic;
  /** Multiplies the heuristic. */
  readonly weight?: number;
}

/** The length that a heuristic gives an offset, as seen from above. */
export function spanOf(heuristic: Heuristic, acrossX: number, acrossY: number): number {
  const wide = Math.abs(acrossX);
  const tall = Math.abs(acrossY);
  if (heuristic === 'euclidean') return lengthOf(wide, tall);
  if (heuristic === 'manhattan') return wide + tall;
  return heuristic === 'octile' ? wide + tall - (2 - Math.SQRT2) * Math.min(wide, tall) : 0;
}
