import { Cells } from '../../nav/grid/cells.js';
import type { BuiltGridLayer } from '../../nav/grid/layer.js';
import { WALL } from '../../nav/obstacles/obstacle.js';
import { barrierColour, css, groundColour } from './colours.js';
import { cellImage, type Drawing, path, stroke } from './svg.js';
import type { View } from './view.js';

/** Smaller cells would be all outline. */
export const MIN_OUTLINED_CELL_PIXELS = 12;
export const CELL_OUTLINE = `${stroke('#000', 1)} stroke-opacity="0.12"`;

const GROUND_COLOURS = Array.from({ length: WALL + 1 }, (_, cost) => groundColour(cost || 1));

export function drawGrid(view: View, { layer, words, recipe }: BuiltGridLayer): Drawing {
  const { width, height, types, typeNames } = recipe.source;
  const cells = new Cells(width, height, words, layer.bareTable);
  const [costs, barriers] = [new Set<number>(), new Set<string>()];
  const image = cellImage(view, width, height, (x, y) => {
    const cost = cells.costAt(x, y);
    const type = typeNames[types[y * width + x]];
    if (cost === WALL) barriers.add(type);
    else costs.add(cost);
    return cost === WALL ? barrierColour(type) : GROUND_COLOURS[cost];
  });
  const named = [...barriers].filter((type) => barrierColour(type) !== barrierColour(undefined));
  const legend = named.map((type) => ({ colour: css(barrierColour(type)), text: type }));
  return {
    marks: [image, path(cellLines(view, width, height), CELL_OUTLINE)],
    legend: [...costLegend(costs), ...legend],
  };
}

/** Shows the lowest and the highest cost. */
export function costLegend(costs: ReadonlySet<number>): Drawing['legend'] {
  const ends = costs.size > 1 ? [Math.min(...costs), Math.max(...costs)] : [...costs];
  return ends.map((cost) => ({ colour: css(groundColour(cost)), text: `cost ${cost}` }));
}

function cellLines(view: View, width: number, height: number): string {
  if (view.scale < MIN_OUTLINED_CELL_PIXELS) return '';
  const { minX, minY, maxX, maxY } = view.box;
  const [left, top, right, bottom] = [
    Math.max(0, minX),
    Math.max(0, minY),
    Math.min(width, maxX),
    Math.min(height, maxY),
  ];
  let lines = '';
  for (let x = Math.ceil(left); x <= right; x++) lines += view.line([x, top, x, bottom], 2);
  for (let y = Math.ceil(top); y <= bottom; y++) lines += view.line([left, y, right, y], 2);
  return lines;
}
