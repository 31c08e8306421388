// Relief as a .mfnav file holds it. About six triangles share each vertex, so by index they take a third of the bytes.
import { sharedArray } from '../../../core/arrays.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';

export interface IndexedRelief {
  /** Packed positions. */
  readonly vertices: Float64Array;
  /** Three vertices a triangle. */
  readonly corners: Int32Array;
}

/** Vertices are shared within a polygon. `firstRelief` says where the triangles of each start. */
export function indexedRelief(relief: Float64Array, firstRelief: Int32Array): IndexedRelief {
  const vertices = new Float64Array(relief.length);
  const corners = new Int32Array(relief.length / VECTOR_SIZE);
  const seen = new Map<number, number>();
  let count = 0;
  for (let corner = 0, polygon = 0; corner < corners.length; corner++) {
    for (; corner >= 3 * firstRelief[polygon + 1]; polygon++) seen.clear();
    const position = relief.subarray(corner * VECTOR_SIZE, (corner + 1) * VECTOR_SIZE);
    // Two that have one key by chance are merely not shared.
    const key = position[0] + Math.PI * position[1];
    const known = seen.get(key);
    const isSame =
      known !== undefined && position.every((value, axis) => value === vertices[known * VECTOR_SIZE + axis]);
    corners[corner] = isSame ? known : count;
    if (isSame) continue;
    vertices.set(position, count * VECTOR_SIZE);
    seen.set(key, count++);
  }
  return { vertices: vertices.subarray(0, count * VECTOR_SIZE), corners };
}

/** In shared memory. A vertex that does not exist gives NaN. */
export function unindexedRelief({ vertices, corners }: IndexedRelief): Float64Array {
  const relief = sharedArray(Float64Array, corners.length * VECTOR_SIZE);
  for (let at = 0; at < relief.length; at++)
    relief[at] = vertices[corners[Math.floor(at / VECTOR_SIZE)] * VECTOR_SIZE + (at % VECTOR_SIZE)];
  return relief;
}
