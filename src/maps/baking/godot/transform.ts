// Where a Godot node lies within its parent.
import { rotationBy } from '../../formats/affine.js';
import { dot, normalOf, type Triple } from '../face-geometry.js';
import type { SceneNode } from './project.js';
import { numbersOf } from './text-file.js';

/** As Godot writes one: the three rows of the basis, and then the origin. A 2D one leaves z alone. */
export type Transform = readonly number[];

export const IDENTITY: Transform = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const ORIGIN = 9;

export function apply(transform: Transform, [x, y, z]: Triple): Triple {
  const row = (axis: number): number =>
    transform[3 * axis] * x + transform[3 * axis + 1] * y + transform[3 * axis + 2] * z + transform[ORIGIN + axis];
  return [row(0), row(1), row(2)];
}

/** The outermost first. */
export function compose(...transforms: Transform[]): Transform {
  return transforms.reduce((outer, inner) => {
    const basis = IDENTITY.slice(0, ORIGIN).map((_, at) => {
      const [row, column] = [at - (at % 3), at % 3];
      return outer[row] * inner[column] + outer[row + 1] * inner[column + 3] + outer[row + 2] * inner[column + 6];
    });
    return [...basis, ...apply(outer, [inner[ORIGIN], inner[ORIGIN + 1], inner[ORIGIN + 2]])];
  });
}

export function isMirroring([a, b, c, d, e, f, g, h, i]: Transform): boolean {
  return (
    dot(
      [a, b, c],
      normalOf([
        [0, 0, 0],
        [d, e, f],
        [g, h, i],
      ]),
    ) < 0
  );
}

/** The editor saves a 3D node's whole transform and a 2D node's parts. Godot reads parts for either. */
export function localTransform({ properties }: SceneNode, axes: 2 | 3): Transform {
  const read = (key: string, count: number): number[] | undefined => {
    const value = properties.get(key);
    return value && numbersOf(value, count);
  };
  const angles = axes === 3 ? 3 : 1;
  const degreesOf = (key: string, count: number): number[] | undefined =>
    read(key, count)?.map((radians) => (radians * 180) / Math.PI);
  const degrees = read('rotation_degrees', angles) ?? degreesOf('rotation', angles) ?? [0, 0, 0];
  const [x, y, z = 0] = read('position', axes) ?? read('translation', axes) ?? [0, 0];
  const [scaleX, scaleY, scaleZ = 1] = read('scale', axes) ?? [1, 1];
  const shift = [...IDENTITY.slice(0, ORIGIN), x, y, z];
  const scale = [scaleX, 0, 0, 0, scaleY, 0, 0, 0, scaleZ, 0, 0, 0];
  if (axes === 3)
    return (
      read('transform', 12) ?? compose(shift, turn(1, degrees[1]), turn(0, degrees[0]), turn(2, degrees[2]), scale)
    );
  const [cos, , , sin] = rotationBy(degreesOf('skew', 1)?.[0] ?? 0);
  return compose(shift, turn(2, degrees[0]), [1, -sin, 0, 0, cos, 0, 0, 0, 1, 0, 0, 0], scale);
}

function turn(axis: number, degrees: number): Transform {
  const [cos, , , sin] = rotationBy(degrees);
  const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
  return IDENTITY.with(4 * first, cos)
    .with(4 * second, cos)
    .with(3 * first + second, -sin)
    .with(3 * second + first, sin);
}
