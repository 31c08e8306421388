import type { Soup } from '../../nav/mesh/soup.js';
import type { Legend } from '../formats/legend.js';
import type { Triple } from './face-geometry.js';
import type { Relief } from './relief/relief-builder.js';

/** An off-mesh connection, as its file has it. */
export interface Connection {
  /** Where it came from, for a message. */
  readonly name: string;
  readonly from: Triple;
  readonly to: Triple;
  readonly twoWay: boolean;
  /** How far from an end its own tool would look for ground: sideways, and up or down. */
  readonly reach: number;
  readonly rise: number;
  readonly cost: number;
}

/** Another tool's navmesh, in the axes of its game. */
export interface ImportedNavmesh {
  readonly soup: Soup;
  /** A flat navmesh has none. */
  readonly up?: 'y' | 'z';
  readonly relief?: Relief;
  /** The step at which polygons that meet from above still join. */
  readonly climb: number;
  /** By group: what the file means it to be, where that is more than plain ground. */
  readonly grounds?: Legend;
  readonly connections: readonly Connection[];
  readonly warnings: string[];
}
