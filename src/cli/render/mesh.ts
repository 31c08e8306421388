import { HEX_SIDE, type HexGrid, hexCellAt, hexCentre, inLines } from '../../nav/hex/hex-layout.js';
import type { BuiltMeshLayer } from '../../nav/mesh/layer.js';
import { NO_NEIGHBOUR, type Surface } from '../../nav/mesh/surface.js';
import { WALL } from '../../nav/obstacles/obstacle.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { type Colour, css, groundColour, mixed, WALL_COLOUR } from './colours.js';
import { CELL_OUTLINE, costLegend, MIN_OUTLINED_CELL_PIXELS } from './grid.js';
import { counted, type Drawing, path, shown } from './svg.js';
import { boxAround, type Slab, type View, withinSlab } from './view.js';

/** Low ground is tinted with it, by up to this share. */
const DEPTH = { colour: [70, 110, 150] as Colour, share: 0.6 };
/** How far the storeys under the chosen one fade into the background. */
const FADED = 0.85;

interface Face {
  readonly polygon: number;
  readonly outline: number[];
  readonly height: number;
}

/** `heightShown` gives a height in the game's units. */
export function drawMesh(view: View, built: BuiltMeshLayer, heightShown: (height: number) => number): Drawing {
  const { costs, hexes } = built.layer;
  const faces = facesWithin(view, built, view.slab);
  const [lowest, highest] = [faces[0]?.height ?? 0, faces.at(-1)?.height ?? 0];
  // Ground that is nearly level is not given the whole range of shades.
  const range = Math.max(highest - lowest, 2);
  const shaded = (cost: number, height: number): Colour =>
    mixed(groundColour(cost), DEPTH.colour, (DEPTH.share * (highest - height)) / range);
  const under = css(mixed(groundColour(1), WALL_COLOUR, FADED));
  const below = facesWithin(view, built, { low: -Infinity, high: view.slab.low });
  const hasHeights = highest - lowest > built.layer.heightError;
  const marks = [
    path(below.map(({ outline }) => `${view.line(outline)}z`).join(''), `fill="${under}"`),
    `<g stroke="#000" stroke-opacity="${hexes ? 0 : 0.25}" stroke-width="0.5" stroke-linejoin="round">`,
    ...faces.map(({ polygon, outline, height }) => {
      const colour = css(shaded(costs[polygon], height));
      // On hexagons the polygons mean nothing to a user, so their seams are painted over.
      const face = path(
        `${view.line(outline)}z`,
        `fill="${colour}"${hexes ? ` stroke="${colour}" stroke-opacity="1"` : ''}`,
      );
      return hasHeights
        ? face + path(wallsOf(view, built.surface, polygon), 'stroke-opacity="0.9" stroke-width="1"')
        : face;
    }),
    '</g>',
    hexes ? path(hexLines(view, hexes), CELL_OUTLINE) : '',
  ];
  const heights = hasHeights ? [lowest, highest] : [];
  const costsShown = new Set(faces.map(({ polygon }) => costs[polygon]));
  const legend = [
    // Ground of cost 1 has the colour of the greatest height, which then says more.
    ...(hasHeights && faces.every(({ polygon }) => costs[polygon] === 1) ? [] : costLegend(costsShown)),
    ...heights.map((height) => ({ colour: css(shaded(1, height)), text: `height ${shown(heightShown(height))}` })),
    ...(below.length > 0 ? [{ colour: under, text: 'below' }] : []),
    ...(hexes ? [] : [{ colour: 'none', text: counted(faces.length, 'polygon') }]),
  ];
  return { marks, legend };
}

export function cornersOf({ vertices, corners, firstCorners }: Surface, polygon: number): number[] {
  const vectors: number[] = [];
  for (const vertex of corners.subarray(firstCorners[polygon], firstCorners[polygon + 1]))
    vectors.push(...vertices.subarray(VECTOR_SIZE * vertex, VECTOR_SIZE * (vertex + 1)));
  return vectors;
}

export function meanOf(vectors: readonly number[], axis: number): number {
  return (
    (VECTOR_SIZE * vectors.reduce((sum, value, at) => (at % VECTOR_SIZE === axis ? sum + value : sum), 0)) /
    vectors.length
  );
}

/** Lowest first, so that a bridge is painted over the road beneath it. */
function facesWithin(view: View, { surface, layer }: BuiltMeshLayer, slab: Slab): Face[] {
  const faces: Face[] = [];
  for (const [polygon, cost] of layer.costs.entries()) {
    const outline = cost === WALL ? [] : withinSlab(cornersOf(surface, polygon), slab);
    if (outline.length > 0 && view.shows(boxAround(outline), -Infinity, Infinity))
      faces.push({ polygon, outline, height: meanOf(outline, 2) });
  }
  return faces.sort((first, second) => first.height - second.height);
}

/** The edges that lead nowhere, which tell a ledge from a ramp. */
function wallsOf(view: View, surface: Surface, polygon: number): string {
  const vectors = cornersOf(surface, polygon);
  const closed = [...vectors, ...vectors.slice(0, VECTOR_SIZE)];
  let lines = '';
  for (let edge = 0; VECTOR_SIZE * edge < vectors.length; edge++) {
    if (surface.neighbours[surface.firstCorners[polygon] + edge] === NO_NEIGHBOUR)
      lines += view.line(withinSlab(closed.slice(VECTOR_SIZE * edge, VECTOR_SIZE * (edge + 2)), view.slab));
  }
  return lines;
}

/** Three sides of each cell. Its neighbours have the rest. */
function hexLines(view: View, hexes: HexGrid): string {
  if (view.scale < MIN_OUTLINED_CELL_PIXELS) return '';
  const [left, top] = hexCellAt(hexes, view.box.minX, view.box.minY);
  const [right, bottom] = hexCellAt(hexes, view.box.maxX, view.box.maxY);
  const corners = [
    [-1, 1],
    [-1, -1],
    [0, -2],
    [1, -1],
  ].map(([along, across]) => inLines(hexes, along / 2, (across * HEX_SIDE) / 2));
  const centre = new Vector3();
  let lines = '';
  for (let row = Math.max(0, top - 1); row <= Math.min(bottom + 1, hexes.height - 1); row++) {
    for (let column = Math.max(0, left - 1); column <= Math.min(right + 1, hexes.width - 1); column++) {
      hexCentre(hexes, column, row, centre);
      lines += view.line(
        corners.flatMap(([x, y]) => [centre.x + x, centre.y + y]),
        2,
      );
    }
  }
  return lines;
}
