import type { Field } from '../model/ground.js';
import { memoizeLatest } from './inputs.js';
import { along, FIELD_RAMP, INK, mix, pixelOf } from './palette.js';
import { addLine, imageOf, type Pen } from './pen.js';

/** Every other band of cost is a little darker, which shows the wavefronts. */
const BANDS = 32;
const SHADES = 256;
const ARROW_SPACING_PIXELS = 15;
const FLOW_SCALE = 127;

const pictureOf = memoizeLatest((field: Field) => {
  const { integration } = field;
  const maxCost = integration.reduce((most, cost) => (cost < Infinity && cost > most ? cost : most), Number.MIN_VALUE);
  const pixels = Uint32Array.from({ length: SHADES + 1 }, (_, shade) =>
    pixelOf(mix(along(FIELD_RAMP, shade / SHADES), INK, 0.07 * (Math.floor((BANDS * shade) / SHADES) % 2))),
  );
  return imageOf(field, (cell) =>
    integration[cell] < Infinity ? pixels[Math.floor((integration[cell] / maxCost) * SHADES)] : 0,
  );
});

export function drawIntegration(pen: Pen, field: Field): void {
  pen.cells(pictureOf(field), field);
}

/** From far away, only every so many cells has its arrow. */
export function drawFlow(pen: Pen, field: Field): void {
  const { corner, width, flow } = field;
  const { left, top, right, bottom } = pen.visibleCells(field);
  const step = Math.ceil(ARROW_SPACING_PIXELS / pen.zoom);
  const scale = (0.32 * step) / FLOW_SCALE;
  const arrows = new Path2D();
  for (let row = top - (top % step); row < bottom; row += step) {
    for (let column = left - (left % step); column < right; column += step) {
      const at = 2 * (row * width + column);
      if (flow[at] !== 0 || flow[at + 1] !== 0)
        addArrow(arrows, corner.x + column + 0.5, corner.y + row + 0.5, flow[at] * scale, flow[at + 1] * scale);
    }
  }
  pen.stroke(arrows, INK, 0.55, 1);
}

function addArrow(path: Path2D, x: number, y: number, alongX: number, alongY: number): void {
  addLine(path, x - alongX, y - alongY, x + alongX, y + alongY);
  addLine(path, x + 0.3 * alongX - 0.45 * alongY, y + 0.3 * alongY + 0.45 * alongX, x + alongX, y + alongY);
  path.lineTo(x + 0.3 * alongX + 0.45 * alongY, y + 0.3 * alongY - 0.45 * alongX);
}
