// The lists that bulk reads answer with. Each is made as packed columns, and its plain form is written from those.
import type { FoundColumns } from '../../protocol/agent-queries.js';
import type { PoseColumns } from '../../protocol/agents.js';
import { PATH_STATUS_NAMES, RAY_STATUS_NAMES, type Unpacked } from '../../protocol/columns.js';
import { TIERS } from '../../protocol/frames.js';
import type { PathColumns, PointColumns, RayColumns, ReachableColumns, TraceColumns } from '../../protocol/queries.js';
import { type ListWriter, NUMBER_BYTES } from './list-writer.js';

/** The most that an item's keys and its numbers of fixed count take. */
const ITEM_BYTES = 256;
/** The most that a point takes with its cell, or a link. */
const POINT_BYTES = 5 * NUMBER_BYTES;

export interface ListShape<Columns = unknown> {
  /** Of the result, under which the plain list is. */
  readonly key: string;
  readonly bins: readonly string[];
  /** Writes the first `count` items. A point has `axes` numbers. */
  write(out: ListWriter, columns: Columns, count: number, axes: number): void;
}

export const PATHS: ListShape<Unpacked<PathColumns> & { hasCells: boolean }> = {
  key: 'paths',
  bins: ['status', 'length', 'cost', 'expanded', 'pointCount', 'points', 'cells', 'linkCount', 'link', 'linkPoint'],
  write(out, columns, count, axes) {
    const { status, length, cost, expanded, pointCount, points, linkCount, cells, hasCells } = columns;
    for (let row = 0, point = 0, link = 0; row < count; point += pointCount[row], link += linkCount[row++]) {
      out.reserve(ITEM_BYTES + POINT_BYTES * (pointCount[row] + linkCount[row]));
      out.beginMap(5 + Number(linkCount[row] > 0) + Number(hasCells));
      out.writeText('status');
      out.writeText(PATH_STATUS_NAMES[status[row]]);
      writeTuples(out, 'points', points, point, pointCount[row], axes);
      out.writeText('length');
      out.writeNumber(length[row]);
      out.writeText('cost');
      out.writeNumber(cost[row]);
      out.writeText('expanded');
      out.writeInteger(expanded[row]);
      if (linkCount[row] > 0) writeLinks(out, columns, link, linkCount[row]);
      if (hasCells) writeTuples(out, 'cells', cells, point, pointCount[row], 2);
    }
  },
};

function writeTuples(
  out: ListWriter,
  key: string,
  numbers: Float64Array | Uint32Array,
  first: number,
  count: number,
  size: number,
): void {
  out.writeText(key);
  out.beginList(count);
  for (let index = first; index < first + count; index++) out.writeTuple(numbers, index, size);
}

function writeLinks(out: ListWriter, { link, linkPoint }: Unpacked<PathColumns>, first: number, count: number): void {
  out.writeText('links');
  out.beginList(count);
  for (let index = first; index < first + count; index++) {
    out.beginMap(2);
    out.writeText('link');
    out.writeCounter(link[index]);
    out.writePair('point', linkPoint[index]);
  }
}

export const REACHABLE: ListShape<Unpacked<ReachableColumns>> = {
  key: 'reachable',
  bins: ['reachable'],
  write(out, { reachable }, count) {
    out.reserve(count);
    for (let row = 0; row < count; row++) out.writeValue(reachable[row] === 1);
  },
};

export const RAYS: ListShape<Unpacked<RayColumns>> = {
  key: 'rays',
  bins: ['status', 'at', 'fraction', 'normal'],
  write(out, columns, count, axes) {
    for (let row = 0; row < count; row++) {
      out.reserve(ITEM_BYTES);
      out.beginMap(4);
      writeRay(out, columns, row, axes);
    }
  },
};

export const TRACES: ListShape<Unpacked<TraceColumns>> = {
  key: 'rays',
  bins: [...RAYS.bins, 'obstacle', 'type'],
  write(out, columns, count, axes) {
    for (let row = 0; row < count; row++) {
      const type = Number.isNaN(columns.type[row]) ? null : columns.typeNames[columns.type[row]];
      out.reserve(ITEM_BYTES + 3 * (type?.length ?? 0));
      out.beginMap(6);
      writeRay(out, columns, row, axes);
      out.writeText('obstacle');
      out.writeNumber(columns.obstacle[row]);
      out.writePair('type', type);
    }
  },
};

function writeRay(out: ListWriter, columns: Unpacked<RayColumns>, row: number, axes: number): void {
  out.writeText('status');
  out.writeText(RAY_STATUS_NAMES[columns.status[row]]);
  out.writeText('at');
  out.writeTuple(columns.at, row, axes);
  out.writeText('fraction');
  out.writeNumber(columns.fraction[row]);
  out.writeText('normal');
  out.writeTuple(columns.normal, row, axes);
}

export const POINTS: ListShape<Unpacked<PointColumns>> = {
  key: 'points',
  bins: ['at'],
  write(out, { at }, count, axes) {
    out.reserve(POINT_BYTES * count);
    for (let row = 0; row < count; row++) out.writeTuple(at, row, axes);
  },
};

/** A query that was refused has no agents, and in the plain form is nil. */
export const FOUND: ListShape<Unpacked<FoundColumns> & { isRefused: Uint8Array }> = {
  key: 'results',
  bins: ['idCount', 'ids', 'distances', 'truncated'],
  write(out, { idCount, ids, distances, truncated, isRefused }, count) {
    for (let row = 0, first = 0; row < count; first += idCount[row++]) {
      const end = first + idCount[row];
      out.reserve(ITEM_BYTES + 2 * NUMBER_BYTES * idCount[row]);
      if (isRefused[row] === 1) {
        out.writeValue(null);
        continue;
      }
      out.beginMap(3);
      out.writeText('ids');
      out.beginList(idCount[row]);
      for (let at = first; at < end; at++) out.writeInteger(ids[at]);
      out.writeText('distances');
      out.beginList(idCount[row]);
      for (let at = first; at < end; at++) out.writeNumber(distances[at]);
      out.writePair('truncated', truncated[row] === 1);
    }
  },
};

export const POSES: ListShape<Unpacked<PoseColumns>> = {
  key: 'agents',
  bins: ['id', 'at', 'velocity', 'heading', 'tier', 'input'],
  write(out, { id, at, velocity, heading, tier, input }, count, axes) {
    for (let row = 0; row < count; row++) {
      const hasInput = !Number.isNaN(input[row]);
      out.reserve(ITEM_BYTES);
      out.beginMap(5 + Number(hasInput));
      out.writeText('id');
      out.writeInteger(id[row]);
      out.writeText('at');
      out.writeTuple(at, row, axes);
      out.writeText('velocity');
      out.writeTuple(velocity, row, axes);
      out.writeText('heading');
      out.writeTuple(heading, row, axes);
      out.writePair('tier', TIERS[tier[row]]);
      if (!hasInput) continue;
      out.writeText('input');
      out.writeCounter(input[row]);
    }
  },
};
