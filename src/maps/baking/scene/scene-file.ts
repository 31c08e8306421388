// The .mfscene file, which docs/concepts/ground/large-zones.md explains: height maps and models, and where each stands.

import { z } from 'zod';
import { decodeText } from '../../../core/text.js';
import { coordinate, positive } from '../../../protocol/fields.js';
import { extensionOf } from '../../formats/file-names.js';
import { checkShape, listOf, parseJson } from '../../formats/json.js';

const triple = z.tuple([coordinate, coordinate, coordinate]);
const factor = coordinate.refine((value) => value !== 0, 'a scale of 0 leaves nothing');

const terrain = z.strictObject({
  file: fileOf('png', 'raw', 'r16'),
  spacing: positive,
  range: positive,
  at: triple.default([0, 0, 0]),
  material: z.string().default(''),
  waterLevel: coordinate.optional(),
  width: z.int().min(2).optional(),
  byteOrder: z.enum(['little', 'big']).optional(),
});

const place = z
  .strictObject({
    at: triple.default([0, 0, 0]),
    turn: coordinate.optional(),
    rotation: z
      .tuple([coordinate, coordinate, coordinate, coordinate])
      .refine((parts) => parts.some((part) => Math.abs(part) > 1e-6), 'it is no rotation: all four numbers are 0')
      .optional(),
    scale: z.union([factor, z.tuple([factor, factor, factor])], 'expected a number or three, and not 0').default(1),
  })
  .refine(({ turn, rotation }) => turn === undefined || rotation === undefined, 'give turn or rotation, not both');

const scene = z
  .strictObject({
    terrains: listOf(terrain).default([]),
    models: listOf(
      z.strictObject({ file: fileOf('obj', 'gltf', 'glb'), places: listOf(place).default([place.parse({})]) }),
    ).default([]),
  })
  .refine(
    ({ terrains, models }) => terrains.length > 0 || models.some(({ places }) => places.length > 0),
    'it has no terrain, and places no model',
  );

export type Scene = z.output<typeof scene>;
/** As it is written, with the defaults left out. */
export interface SceneFile {
  terrains?: z.input<typeof terrain>[];
  models?: { file: string; places?: z.input<typeof place>[] }[];
}
export type Terrain = z.output<typeof terrain>;
export type Place = z.output<typeof place>;

export function parseScene(bytes: Uint8Array): Scene {
  return checkShape(scene, parseJson(decodeText(bytes)));
}

function fileOf(...extensions: string[]): z.ZodString {
  const kinds = extensions.map((extension) => `.${extension}`).join(', ');
  return z.string().refine((file) => extensions.includes(extensionOf(file)), `its name must end in one of ${kinds}`);
}
