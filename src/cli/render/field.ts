import { HEADING_LENGTH } from '../../nav/flow/eikonal-heading.js';
import type { FieldInfo } from '../../protocol/flow-fields.js';
import { along, css, FIELD_RAMP, mixed } from './colours.js';
import { cellImage, type Drawing, path, shown, stroke } from './svg.js';
import { tenths, type View } from './view.js';

/** Steps of colour. Their borders are lines of equal cost, and they keep the file small. */
const BANDS = 32;
const BAND_COLOURS = Array.from({ length: BANDS }, (_, band) =>
  mixed(along(FIELD_RAMP, band / (BANDS - 1)), [0, 0, 0], band % 2 === 0 ? 0 : 0.05),
);
/** In pixels. Where cells are smaller, only some get an arrow. */
const ARROWS = { minSpacing: 20, maxLength: 28 };
/** Takes the field of the whole map. */
export function drawField(view: View, field: FieldInfo, hasArrows: boolean): Drawing {
  const { width, height } = field;
  const costs = new Float32Array(new Uint8Array(field.integration).buffer);
  const highestCost = costs.reduce((max, cost) => (cost > max && cost < Infinity ? cost : max), 0);
  const image = cellImage(view, width, height, (x, y) => {
    const cost = costs[y * width + x];
    return cost === Infinity
      ? undefined
      : BAND_COLOURS[Math.min(BANDS - 1, Math.floor((BANDS * cost) / (highestCost || 1)))];
  });
  return {
    marks: [image, hasArrows ? path(arrowsOf(view, field), `${stroke('#1b2233', 1)} stroke-opacity="0.75"`) : ''],
    legend: [
      { colour: css(BAND_COLOURS[0]), text: 'at the goal' },
      { colour: css(BAND_COLOURS[BANDS - 1]), text: `${shown(highestCost)} from it` },
    ],
  };
}

function arrowsOf(view: View, { width, height, flow }: FieldInfo): string {
  const directions = new Int8Array(flow.buffer, flow.byteOffset, flow.length);
  const stride = Math.ceil(ARROWS.minSpacing / view.scale);
  const half = Math.min(0.6 * stride * view.scale, ARROWS.maxLength) / 2;
  const firstAfter = (edge: number): number => Math.max(0, Math.floor(edge)) + (stride >> 1);
  let arrows = '';
  for (let y = firstAfter(view.box.minY); y < Math.min(height, view.box.maxY); y += stride) {
    for (let x = firstAfter(view.box.minX); x < Math.min(width, view.box.maxX); x += stride) {
      const [east, south] = [0, 1].map((axis) => (half * directions[2 * (y * width + x) + axis]) / HEADING_LENGTH);
      if (east === 0 && south === 0) continue;
      const at = (ahead: number, aside: number): string =>
        `${tenths(view.x(x + 0.5) + ahead * east - aside * south)} ${tenths(view.y(y + 0.5) + ahead * south + aside * east)}`;
      arrows += `M${at(-1, 0)} ${at(1, 0)}M${at(0.3, 0.45)} ${at(1, 0)} ${at(0.3, -0.45)}`;
    }
  }
  return arrows;
}
