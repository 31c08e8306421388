import type { Vector3 } from '../../../nav/vector.js';
import type { InputResult } from '../../../protocol/actions.js';
import type { OffMeshMove } from '../../body/off-mesh-move.js';

interface Common {
  /** Inputs are in order of session, and within one in order of number. */
  readonly session: number;
  readonly number: number;
  /** A unit vector. */
  readonly facing?: readonly number[];
}

export interface Push extends Common {
  /** Only one that swims or flies heeds its height. */
  readonly direction: Vector3;
  readonly seconds: number;
  readonly jumps: boolean;
}

export interface Claim extends Common {
  readonly claim: Vector3;
}

export type Input = Push | Claim;

/** Why an input was corrected. */
export type Reason = NonNullable<InputResult['reason']>;

/** Where an input would leave the avatar. Nothing has been changed yet. */
export interface InputOutcome {
  readonly at: Vector3;
  /** What it takes of the movement budget: the distance, times the cost that slows the avatar. */
  readonly effort: number;
  readonly reason?: Reason;
  /** Set if it has been off the navmesh on the way. */
  readonly move?: OffMeshMove;
  /** How far above `at` an accepted claim had its feet. */
  readonly footing?: number;
}
