// An image whose greys are costs, and whose colours the legend explains.
import { CallError, quote } from '../../core/errors.js';
import { WALL } from '../../nav/obstacles/obstacle.js';
import { Canvas, type Paint, type Palette } from './canvas.js';
import type { GridOptions, GridRead } from './grid-read.js';
import { groundOfCost, type Legend, SOLID } from './legend.js';
import { describePixel, greyOf, type Picture, readPng } from './png.js';

const TRANSPARENT = -1;
/** A grey's level times this is its colour. */
const GREY = 0x010101;

export function readCostImage(bytes: Uint8Array, options: GridOptions): GridRead {
  const picture = readPng(bytes);
  const canvas = new Canvas(picture.width, picture.height);
  const paints = readLegend(options.legend, canvas.palette);
  const colours = coloursOf(picture, options.walls);
  const warnings: string[] = [];
  if (!paints.has(TRANSPARENT) && colours.includes(TRANSPARENT)) {
    paints.set(TRANSPARENT, canvas.palette.paintOf(SOLID));
    warnings.push('transparent pixels were read as walls; "transparent" in legend changes that');
  }
  const greys = findGreys(picture, colours, paints);
  const walls = options.walls ?? guessWalls(greys, warnings);
  for (const grey of greys) {
    paints.set(grey * GREY, canvas.palette.paintOf(groundOfCost(Math.max(1, walls === 'white' ? grey : WALL - grey))));
  }
  for (let cell = 0; cell < colours.length; cell++) canvas.set(cell, paints.get(colours[cell]) as Paint);
  return { grid: canvas.finish(), warnings };
}

function readLegend(legend: Legend, palette: Palette): Map<number, Paint> {
  const colourOf = (key: string): number => {
    if (key === 'transparent') return TRANSPARENT;
    if (/^#[\da-f]{6}$/i.test(key)) return Number.parseInt(key.slice(1), 16);
    if (/^\d{1,3}$/.test(key) && Number(key) <= 0xff) return Number(key) * GREY;
    throw new CallError(
      'badParams',
      `legend: ${quote(key)} is not a colour such as "#3366ff", a grey of 0 to 255 or "transparent"`,
    );
  };
  return new Map(Object.entries(legend).map(([key, ground]) => [colourOf(key), palette.paintOf(ground)]));
}

/** With eight bits each of red, green and blue. */
function coloursOf(picture: Picture, walls: GridOptions['walls']): Int32Array {
  const { samples, full } = picture;
  const step = full === 0xff || hasPlainCosts(picture, walls) ? 1 : full / 0xff;
  const level = (at: number): number => Math.min(Math.round(samples[at] / step), 0xff);
  return new Int32Array(samples.length / 4).map((_, pixel) => {
    const at = 4 * pixel;
    if (samples[at + 3] === full) return (level(at) << 16) | (level(at + 1) << 8) | level(at + 2);
    if (samples[at + 3] === 0) return TRANSPARENT;
    throw new CallError(
      'badMap',
      `the pixel ${describePixel(picture, pixel)} is partly transparent; flatten the image`,
    );
  });
}

/** Whether a program wrote costs into 16 bits, which scaling would turn black. White is 255 or 65535 there. */
function hasPlainCosts(picture: Picture, walls: GridOptions['walls']): boolean {
  const { samples, full } = picture;
  let [small, large, white, firstLarge] = [0, 0, 0, 0];
  for (let at = 0; at < samples.length; at++) {
    if (at % 4 === 3 || samples[at] === 0 || samples[at | 3] === 0) continue;
    if (samples[at] <= 0xff) small++;
    else if (samples[at] === full) white++;
    else if (large++ === 0) firstLarge = at;
  }
  // Where black is wall, small samples beside white are nearly black.
  if (large === 0) return white === 0 || walls !== 'black';
  if (small < large || (walls === 'black' && white > 0)) return false;
  throw new CallError(
    'badMap',
    `most of the image is costs of 1 to 255 in 16 bits, but the pixel ${describePixel(picture, firstLarge >> 2)} is ${samples[firstLarge]}; correct it, or save the image with 8 bits`,
  );
}

/** Those that the legend leaves to be costs. Colours that are nearly grey are made so. */
function findGreys(picture: Picture, colours: Int32Array, paints: ReadonlyMap<number, Paint>): Set<number> {
  const greys = new Set<number>();
  for (let pixel = 0; pixel < colours.length; pixel++) {
    const colour = colours[pixel];
    if (colour === colours[pixel - 1] || paints.has(colour)) continue;
    const grey = greyOf(colour >> 16, (colour >> 8) & 0xff, colour & 0xff, 0xff);
    if (grey === undefined) {
      const key = `"#${colour.toString(16).padStart(6, '0')}"`;
      throw new CallError(
        'badMap',
        `the pixel ${describePixel(picture, pixel)} is ${key}, which is not a grey; add it to legend`,
      );
    }
    colours[pixel] = grey * GREY;
    if (!paints.has(colours[pixel])) greys.add(grey);
  }
  return greys;
}

/** No cost is 0, so an image that has black is not one of plain costs. */
function guessWalls(greys: ReadonlySet<number>, warnings: string[]): 'black' | 'white' {
  if (greys.size === 0) return 'white';
  if ([...greys].every((grey) => grey === 0 || grey === WALL)) {
    warnings.push('black was read as wall and white as ground; walls: "white" swaps them');
    return 'black';
  }
  if (!greys.has(0)) {
    warnings.push('each grey was read as its own cost, with white as wall; walls: "black" makes the darker costlier');
    return 'white';
  }
  throw new CallError(
    'badMap',
    'the image has black and greys, which can be read in several ways: give walls: "black" or "white" for costs, or heights for a height map',
  );
}
