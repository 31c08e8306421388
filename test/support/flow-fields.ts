import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { FieldOrder } from '../../src/nav/flow/field-order.js';
import { FieldReader } from '../../src/nav/flow/field-reader.js';
import { repairFields } from '../../src/nav/flow/repair-job.js';
import { RepairOrder } from '../../src/nav/flow/repair-order.js';
import { buildTiles } from '../../src/nav/flow/tile-job.js';
import { TileStore } from '../../src/nav/flow/tile-store.js';
import { GridOverlay } from '../../src/nav/grid/grid-overlay.js';
import { buildGridLayer } from '../../src/nav/grid/layer.js';
import { nextSerial } from '../../src/nav/obstacles/versions.js';
import { WordPool } from '../../src/nav/obstacles/word-pool.js';
import { Polyline } from '../../src/nav/polyline.js';
import { Vector3 } from '../../src/nav/vector.js';

const STRIDE = 0.3;

export const corridorOf = (sectors) => Int32Array.from(sectors);

/** One layer of a grid with a store of tiles, and no world around them. */
export class FlowRig {
  readonly counts = { built: 0, reused: 0, evicted: 0 };
  readonly store;
  readonly radius;
  private readonly overlay;

  constructor(rows, { cacheBytes = 1 << 22, size = 1 } = {}) {
    const built = buildGridLayer({ source: gridFromRows(rows, {}), typeCosts: new Uint8Array(256), size }, 0);
    const pool = new WordPool(built.words, built.usedWords);
    this.overlay = new GridOverlay(built, { pool, table: built.layer.bareTable, serial: nextSerial() });
    this.store = new TileStore(cacheBytes);
    this.radius = size / 2 - 0.1;
  }

  get terrain() {
    return this.overlay.terrain();
  }

  /** The sectors under the route, from its end back. */
  corridor(from, to) {
    const { cells, shift } = this.terrain;
    const line = new Polyline();
    this.terrain.route(new Vector3(...to), new Vector3(...from), this.radius, 'none', line);
    let [x, y] = [Math.floor(line.x(0) - shift), Math.floor(line.y(0) - shift)];
    const visits = [{ sector: cells.sectorAt(x, y), cells: [[x, y]] }];
    const visit = () => {
      if (visits.at(-1).sector !== cells.sectorAt(x, y)) visits.push({ sector: cells.sectorAt(x, y), cells: [] });
      visits.at(-1).cells.push([x, y]);
    };
    for (let turn = 1; turn < line.count; turn++) {
      const [endX, endY] = [Math.floor(line.x(turn) - shift), Math.floor(line.y(turn) - shift)];
      while (x !== endX || y !== endY) {
        x += Math.sign(endX - x);
        visit();
        y += Math.sign(endY - y);
        visit();
      }
    }
    return corridorOf(visits.map(({ sector }) => sector));
  }

  order([x, y], corridor, area?) {
    return new FieldOrder(this.store, this.terrain.view, { x, y, area }, corridor);
  }

  field(to, corridor, area?) {
    const order = this.order(to, corridor, area);
    return order.finish(buildTiles(order.job), this.counts);
  }

  /** Puts up a box, and returns it with the way to take it down. */
  build(minX, minY, maxX, maxY, cost = 255) {
    const corners = [minX, minY, maxX, minY, maxX, maxY, minX, maxY];
    const obstacle = { id: 0, shape: { kind: 'polygon', corners }, cost, classes: 1 };
    this.overlay.add(obstacle);
    return { minX, minY, maxX, maxY, remove: () => this.overlay.remove(obstacle) };
  }

  repair(field, box) {
    const wanted = field.repairFor(this.terrain, [box]);
    if (wanted === undefined) return 'untouched';
    const order = new RepairOrder(this.store, [wanted]);
    const [repair] = order.finish(repairFields(order.job), this.counts);
    field.takeRepair(repair, this.counts);
    if (repair.isBroken) return 'broken';
    return repair.rebuilt.size > 0 ? 'repaired' : 'untouched';
  }

  extend(field, [x, y]) {
    return field.extend(this.terrain, x, y, this.counts);
  }

  sample(field, [x, y]) {
    const reader = new FieldReader(this.store.view);
    if (!reader.sample(field.address, new Vector3(x, y))) return undefined;
    return { direction: [reader.directionX, reader.directionY], remaining: reader.remaining };
  }

  /** What the field says at one point in every cell. */
  survey(field) {
    const { width, height } = this.terrain.cells;
    const reader = new FieldReader(this.store.view);
    const samples = new Float64Array(3 * width * height).fill(-1);
    for (let cell = 0; cell < width * height; cell++) {
      if (reader.sample(field.address, new Vector3((cell % width) + 0.3, Math.floor(cell / width) + 0.8)))
        samples.set([reader.directionX, reader.directionY, reader.remaining], 3 * cell);
    }
    return Buffer.from(samples.buffer);
  }

  /** Follows the field to its end, and throws if it has none. */
  walk(field, from) {
    const [position, before] = [new Vector3(...from), new Vector3()];
    let reader = new FieldReader(this.store.view);
    let length = 0;
    for (let stride = 0; stride < 5000; stride++) {
      if (!reader.sample(field.address, position)) {
        if (!this.extend(field, [position.x, position.y])) break;
        reader = new FieldReader(this.store.view);
        continue;
      }
      const isThere = field.target.area ? reader.remaining === 0 : reader.remaining < STRIDE;
      if (isThere) return { length: length + reader.remaining, end: [position.x, position.y] };
      before.copy(position);
      this.terrain.slide(position, reader.directionX * STRIDE, reader.directionY * STRIDE, this.radius);
      length += before.distanceTo(position);
    }
    throw new Error(`the walk from ${from} ended at ${position.x},${position.y}`);
  }
}
