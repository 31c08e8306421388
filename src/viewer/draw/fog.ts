// The canvas over the agents. It dims those that the team cannot see, and does not hide them.
import type { Fog } from '../model/ground.js';
import type { Session } from '../session.js';
import { memoizeLatest } from './inputs.js';
import { INK, pixelOf } from './palette.js';
import { imageOf, Pen } from './pen.js';

const [UNEXPLORED, EXPLORED, VISIBLE] = [pixelOf(INK, 204), pixelOf(INK, 102), 0];

const pictureOf = memoizeLatest((fog: Fog) => {
  const { width, rowBytes, explored, visible } = fog;
  return imageOf(fog, (cell) => {
    const x = cell % width;
    const [byte, bit] = [((cell - x) / width) * rowBytes + (x >> 3), 1 << (x & 7)];
    return visible[byte] & bit ? VISIBLE : explored[byte] & bit ? EXPLORED : UNEXPLORED;
  });
});

export function inputsOfFog({ scene, camera: { x, y, zoom, width, height } }: Session): unknown[] {
  return scene?.fog ? [scene.fog, x, y, zoom, width, height, devicePixelRatio] : [];
}

export function drawFog(canvas: HTMLCanvasElement, { scene, camera }: Session): void {
  canvas.hidden = scene?.fog === undefined;
  if (scene?.fog) new Pen(canvas, camera).cells(pictureOf(scene.fog), scene.fog);
}
