// Some moments of a crowd's run, side by side in one picture.
import { type Box, enclose } from '../../../src/core/geometry.js';
import { type Colour, Picture } from '../picture.js';
import type { Body } from './crowd-contender.js';
import type { Frame } from './crowd-runner.js';

export interface SheetOptions {
  readonly moments?: number;
  /** In pixels. */
  readonly width?: number;
  /** The ground to show. By default, all that anyone stood on. */
  readonly view?: Box;
  /** In turns of the colour wheel. By default, the direction from a body's first place to its last. */
  readonly hueOf?: (id: number) => number;
}

const PAPER = [255, 255, 255];
const GROUND = [246, 244, 238];
const WALL = [70, 72, 80];
const INK = [0, 0, 0];
const GAP_PIXELS = 6;
const CAPTION_PIXELS = 24;
const CAPTION_DOT_PIXELS = 3;
const VIEW_MARGIN = 2;
/** Of the width. A taller sheet is shrunk to fit a screen. */
const MAX_HEIGHT = 1.1;
const TRAIL_SECONDS = 3;
/** Bodies are not opaque, so that an overlap shows darker. */
const OPACITY = { moving: 0.85, idle: 0.35, gaveUp: 0.85, trail: 0.16 };

/** A PNG of evenly spaced frames, the first and last among them. Idle bodies are pale, and those that gave up black. */
export function drawContactSheet(
  rows: readonly string[],
  frames: readonly Frame[],
  options: SheetOptions = {},
): Buffer {
  const { moments = 6, width = 1500, view = viewOf(frames), hueOf = huesByDirection(frames) } = options;
  const { columns, scale, panelWidth, panelHeight, height } = layOut(view, moments, width);
  const sheet = new Picture(width, height, PAPER);
  for (let moment = 0; moment < moments; moment++) {
    const shown = Math.round(((frames.length - 1) * moment) / Math.max(1, moments - 1));
    const { seconds } = frames[shown];
    const panel = new Panel(new Picture(panelWidth, panelHeight, WALL), view, scale, hueOf);
    panel.drawGround(rows);
    panel.drawTrails(frames.slice(0, shown + 1).filter((frame) => frame.seconds >= seconds - TRAIL_SECONDS));
    panel.drawBodies(frames[shown].bodies);
    const left = (moment % columns) * (panelWidth + GAP_PIXELS);
    const top = Math.floor(moment / columns) * (panelHeight + CAPTION_PIXELS);
    sheet.text(left + GAP_PIXELS, top + GAP_PIXELS, `${seconds.toFixed(1)} s`, CAPTION_DOT_PIXELS, INK);
    sheet.paste(panel.picture, left, top + CAPTION_PIXELS);
  }
  return sheet.png();
}

interface Layout {
  readonly columns: number;
  /** Pixels to a map unit. */
  readonly scale: number;
  readonly panelWidth: number;
  readonly panelHeight: number;
  readonly height: number;
}

/** The fewest columns, and so the largest panels, that do not make the sheet too tall. */
function layOut({ minX, minY, maxX, maxY }: Box, moments: number, width: number): Layout {
  for (let columns = 1; ; columns++) {
    const panelWidth = Math.floor((width + GAP_PIXELS) / columns) - GAP_PIXELS;
    const scale = panelWidth / (maxX - minX);
    const panelHeight = Math.ceil(scale * (maxY - minY));
    const height = Math.ceil(moments / columns) * (panelHeight + CAPTION_PIXELS);
    if (height <= MAX_HEIGHT * width || columns >= moments) return { columns, scale, panelWidth, panelHeight, height };
  }
}

function viewOf(frames: readonly Frame[]): Box {
  const boxOf = ({ x, y, radius }: Body): Box => {
    const reach = radius + VIEW_MARGIN;
    return { minX: x - reach, minY: y - reach, maxX: x + reach, maxY: y + reach };
  };
  return enclose(frames.filter(({ bodies }) => bodies.length > 0).map(({ bodies }) => enclose(bodies.map(boxOf))));
}

function huesByDirection(frames: readonly Frame[]): (id: number) => number {
  const starts = new Map<number, Body>();
  const hues = new Map<number, number>();
  for (const body of frames.flatMap(({ bodies }) => bodies)) {
    const start = starts.get(body.id) ?? body;
    starts.set(body.id, start);
    hues.set(body.id, hueOfDirection(body.x - start.x, body.y - start.y));
  }
  return (id) => hues.get(id) ?? 0;
}

/** East is blue and west is orange. */
export function hueOfDirection(x: number, y: number): number {
  return 0.58 + Math.atan2(y, x) / (2 * Math.PI);
}

function colourOf(hue: number): Colour {
  return [0, 1, 2].map((channel) => 115 + 115 * Math.cos(2 * Math.PI * (hue - channel / 3)));
}

class Panel {
  readonly picture: Picture;
  private readonly view: Box;
  private readonly scale: number;
  private readonly hueOf: (id: number) => number;

  constructor(picture: Picture, view: Box, scale: number, hueOf: (id: number) => number) {
    this.picture = picture;
    this.view = view;
    this.scale = scale;
    this.hueOf = hueOf;
  }

  drawGround(rows: readonly string[]): void {
    for (const [y, row] of rows.entries()) {
      for (const { 0: run, index: x } of row.matchAll(/[^#]+/g)) {
        this.picture.box(...this.pixelAt(x, y), ...this.pixelAt(x + run.length, y + 1), GROUND);
      }
    }
  }

  drawTrails(frames: readonly Frame[]): void {
    const latest = new Map<number, [number, number]>();
    for (const { id, x, y } of frames.flatMap(({ bodies }) => bodies)) {
      const to = this.pixelAt(x, y);
      this.picture.line(...(latest.get(id) ?? to), ...to, colourOf(this.hueOf(id)), OPACITY.trail);
      latest.set(id, to);
    }
  }

  drawBodies(bodies: readonly Body[]): void {
    for (const { id, x, y, radius, state } of bodies) {
      const colour = state === 'gaveUp' ? INK : colourOf(this.hueOf(id));
      this.picture.disc(...this.pixelAt(x, y), radius * this.scale, colour, OPACITY[state]);
    }
  }

  private pixelAt(x: number, y: number): [number, number] {
    return [(x - this.view.minX) * this.scale, (y - this.view.minY) * this.scale];
  }
}
