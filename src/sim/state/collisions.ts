// Whom a body meets. Its `collisionBits` are laid out as the same bits of its state in kernels/crowd/layout.ts.
import type { Columns } from './columns.js';

const IS_FLYER = 4096;
const LAYER_SHIFT = 16;
export const IGNORED_LAYERS_SHIFT = 24;
/** The column holds this bit inverted, so that zero is the default. */
export const DEFAULT_LAYER_BIT = 1 << LAYER_SHIFT;

export function collisionBitsOf(layer: number, ignoredLayers: number, flies: boolean): number {
  return (
    ((DEFAULT_LAYER_BIT << layer) ^ DEFAULT_LAYER_BIT) |
    (ignoredLayers << IGNORED_LAYERS_SHIFT) |
    (flies ? IS_FLYER : 0)
  );
}

/** Where an agent is, for those who choose targets. */
export const DOMAIN = { ground: 1, air: 2 } as const;

export function domainOf({ collisionBits }: Columns, slot: number): number {
  return collisionBits[slot] & IS_FLYER ? DOMAIN.air : DOMAIN.ground;
}

export function layerBitOf(bits: number): number {
  return ((bits ^ DEFAULT_LAYER_BIT) >> LAYER_SHIFT) & 0xff;
}

/** Whether the other has a body, and the agent would collide with it on one storey. */
export function collidesWith({ collisionBits, hasBody }: Columns, slot: number, other: number): boolean {
  const [own, its] = [collisionBits[slot], collisionBits[other]];
  const ignored =
    ((own >>> IGNORED_LAYERS_SHIFT) & layerBitOf(its)) | ((its >>> IGNORED_LAYERS_SHIFT) & layerBitOf(own));
  return hasBody[other] === 1 && ignored === 0 && ((own ^ its) & IS_FLYER) === 0;
}

/** Whether two bodies overlap in height, given how far the other's feet are `above` the agent's. */
export function sharesStorey(height: ArrayLike<number>, slot: number, other: number, above: number): boolean {
  return above < height[slot] && -above < height[other];
}
