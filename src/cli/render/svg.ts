// The pieces of an SVG file, and the way from one to a PNG.
import { PNG } from 'pngjs';
import { escaped } from '../svg-text.js';
import { type Colour, css, WALL_COLOUR } from './colours.js';
import type { View } from './view.js';

/** One thing drawn over the map, with what the legend says of it. */
export interface Drawing {
  readonly marks: string[];
  readonly legend: { colour: string; text: string }[];
}

/** Past this many characters, a layer is smaller as pixels, and a browser opens it sooner. */
const MAX_VECTOR_LAYER_LENGTH = 1_000_000;
/** In pixels. A letter's width is an estimate, on the wide side. */
const TEXT = { size: 13, line: 20, letter: 7.5, margin: 10, swatch: 11, minWidth: 360 };

export function path(data: string, style: string): string {
  return data === '' ? '' : `<path ${style} d="${data}"/>`;
}

export function stroke(colour: string, width: number): string {
  return `fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"`;
}

/** Cells as an image, with one pixel for each. Those with no colour are clear. */
export function cellImage(
  view: View,
  columns: number,
  rows: number,
  colourAt: (x: number, y: number) => Colour | undefined,
): string {
  const { minX, minY, maxX, maxY } = view.box;
  const [left, top] = [Math.max(0, Math.floor(minX)), Math.max(0, Math.floor(minY))];
  const [width, height] = [Math.min(columns, Math.ceil(maxX)) - left, Math.min(rows, Math.ceil(maxY)) - top];
  const image = new PNG({ width, height });
  for (let cell = 0; cell < width * height; cell++) {
    const colour = colourAt(left + (cell % width), top + Math.floor(cell / width));
    if (colour) image.data.writeUInt32BE(colour[0] * 2 ** 24 + (colour[1] << 16) + (colour[2] << 8) + 255, 4 * cell);
  }
  const attributes = `x="${view.x(left)}" y="${view.y(top)}" width="${width * view.scale}" height="${height * view.scale}"`;
  // Enlarged, cells stay sharp. Reduced, they are averaged, or thin walls would come and go.
  const sharp = view.scale >= 1 ? ' image-rendering="optimizeSpeed" class="cells"' : '';
  return embedded(PNG.sync.write(image, { filterType: 0, deflateStrategy: 0, deflateLevel: 6 }), attributes + sharp);
}

export async function svgOf(view: View, title: string, layers: readonly Drawing[]): Promise<string> {
  const size = `width="${view.width}" height="${view.height}"`;
  const drawn: string[] = [];
  for (const layer of layers) {
    const marks = layer.marks.filter(Boolean).join('\n');
    const isLarge = marks.length > MAX_VECTOR_LAYER_LENGTH;
    drawn.push(isLarge ? embedded(await pngOf(fileOf(size, [marks])), size) : marks);
  }
  const width = Math.max(view.width, TEXT.minWidth);
  const legend = legendOf(title, layers, width, view.height);
  return fileOf(`width="${width}" height="${legend.bottom}"`, [
    `<title>${escaped(title)}</title>`,
    '<style>@media all { .cells { image-rendering: pixelated } }</style>',
    '<rect width="100%" height="100%" fill="white"/>',
    `<svg ${size}><rect ${size} fill="${css(WALL_COLOUR)}"/>`,
    ...drawn,
    '</svg>',
    `<g font-family="DejaVu Sans, Verdana, Arial, sans-serif" font-size="${TEXT.size}" fill="#222">`,
    ...legend.marks,
    '</g>',
  ]);
}

export async function pngOf(svg: string): Promise<Buffer> {
  // It is native code, so only a picture that needs it loads it.
  const { Resvg } = await import('@resvg/resvg-js');
  return new Resvg(svg, { logLevel: 'off', font: { loadSystemFonts: svg.includes('<text') } }).render().asPng();
}

function fileOf(size: string, marks: string[]): string {
  const box = size.replace(/width="(.*)" height="(.*)"/, 'viewBox="0 0 $1 $2"');
  return [`<svg xmlns="http://www.w3.org/2000/svg" ${size} ${box}>`, ...marks, '</svg>\n'].join('\n');
}

function embedded(png: Buffer, attributes: string): string {
  return `<image ${attributes} preserveAspectRatio="none" href="data:image/png;base64,${png.toString('base64')}"/>`;
}

function legendOf(
  title: string,
  layers: readonly Drawing[],
  width: number,
  top: number,
): { marks: string[]; bottom: number } {
  const { line, letter, margin, swatch } = TEXT;
  const marks = [`<text x="${margin}" y="${top + line}" font-weight="bold">${escaped(title)}</text>`];
  let [x, y] = [margin, top + 2 * line];
  for (const { colour, text } of layers.flatMap(({ legend }) => legend)) {
    const length = 3 * swatch + letter * text.length;
    if (x > margin && x + length > width) [x, y] = [margin, y + line];
    marks.push(
      `<rect x="${x}" y="${y - swatch + 1}" width="${swatch}" height="${swatch}" fill="${colour}" stroke="${colour === 'none' ? colour : '#888'}"/>`,
      `<text x="${x + 1.5 * swatch}" y="${y}">${escaped(text)}</text>`,
    );
    x += length;
  }
  return { marks, bottom: y + margin };
}

/** A figure for the legend. */
export function shown(value: number): string {
  return String(Number(value.toFixed(Math.abs(value) < 10 ? 2 : 1)));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
