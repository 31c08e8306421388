import type { Navmesh } from '../model/ground.js';
import type { Mesh } from '../model/mesh.js';
import type { Storey } from '../model/storeys.js';
import { memoizeLatest } from './inputs.js';
import { along, costColour, GROUND, HEIGHT_RAMP, INK, mix } from './palette.js';
import { addLine, type Pen } from './pen.js';

const SHADES = 16;
/** Ground that rises less than this is all of one shade. */
const FLAT_RISE = 0.5;
/** How far ground below the chosen storey is darkened. Its walls still show, since it can be clicked. */
const DIMMING = 0.72;

/** The polygons of about one height. */
interface Terrace {
  colour: number;
  byCost: Map<number, Path2D>;
  walls: Path2D;
  edges: Path2D;
}

const terracesOf = memoizeLatest((ground: Navmesh, storey: Storey) => ({
  below: terracesWhere(ground, (polygon) => ground.mesh.highest[polygon] < storey.from),
  terraces: terracesWhere(ground, (polygon) => ground.mesh.isOn(polygon, storey)),
}));

/** From the bottom up, so that upper floors hide what is under them. */
function terracesWhere({ mesh, costs }: Navmesh, isWanted: (polygon: number) => boolean): Terrace[] {
  const least = mesh.lowest.reduce((low, height) => Math.min(low, height), Infinity);
  const rise = mesh.highest.reduce((high, height) => Math.max(high, height), least) - least;
  const terraces: Terrace[] = Array.from({ length: SHADES + 1 }, (_, shade) => ({
    colour: rise < FLAT_RISE ? GROUND : along(HEIGHT_RAMP, shade / SHADES),
    byCost: new Map(),
    walls: new Path2D(),
    edges: new Path2D(),
  }));
  for (let polygon = 0; polygon < mesh.count; polygon++) {
    if (!isWanted(polygon)) continue;
    const middle = (mesh.lowest[polygon] + mesh.highest[polygon]) / 2;
    const terrace = terraces[rise < FLAT_RISE ? 0 : Math.round((SHADES * (middle - least)) / rise)];
    const floor = terrace.byCost.get(costs[polygon]) ?? new Path2D();
    terrace.byCost.set(costs[polygon], floor);
    addPolygon(floor, mesh, polygon);
    addEdges(terrace, mesh, polygon);
  }
  return terraces;
}

export function drawNavmesh(
  pen: Pen,
  ground: Navmesh,
  storey: Storey,
  shows: { costs: boolean; polygons: boolean },
): void {
  const { terraces, below } = terracesOf(ground, storey);
  const wallPixels = Math.min(1.5, pen.zoom / 2);
  for (const { colour, byCost, walls } of below) {
    for (const floor of byCost.values()) pen.fill(floor, mix(colour, INK, DIMMING));
    pen.stroke(walls, INK, 1, wallPixels);
  }
  for (const { colour, byCost, walls, edges } of terraces) {
    for (const [cost, floor] of byCost) {
      pen.fill(floor, colour);
      if (cost > 1) pen.fill(floor, costColour(cost), shows.costs ? 1 : 0.25);
    }
    if (shows.polygons) pen.stroke(edges, INK, 0.2, Math.min(1, pen.zoom / 2));
    pen.stroke(walls, INK, 0.75, wallPixels);
  }
}

/** Left open: filling closes it, and `closePath` takes longer the more a path holds. */
function addPolygon(path: Path2D, mesh: Mesh, polygon: number): void {
  const first = mesh.starts[polygon];
  path.moveTo(mesh.x(first), mesh.y(first));
  for (let corner = first + 1; corner < mesh.starts[polygon + 1]; corner++) path.lineTo(mesh.x(corner), mesh.y(corner));
}

function addEdges({ walls, edges }: Terrace, mesh: Mesh, polygon: number): void {
  const end = mesh.starts[polygon + 1];
  for (let from = end - 1, to = mesh.starts[polygon]; to < end; from = to++)
    addLine(mesh.walls[from] === 1 ? walls : edges, mesh.x(from), mesh.y(from), mesh.x(to), mesh.y(to));
}
