// Each fed layer is worked out afresh a few times a second, from where its sources then are.

import { grown, sharedArray, sharedGrown } from '../../core/arrays.js';
import { bitsOf } from '../../core/bits.js';
import { clamp } from '../../core/geometry.js';
import { toMapSpace } from '../../nav/map-transform.js';
import { Vector3 } from '../../nav/vector.js';
import type { FedLayerSpec } from '../../protocol/influence.js';
import { currentPosition } from '../body/pose.js';
import { RIDING } from '../state/columns.js';
import { shareWorld } from '../state/frozen-world.js';
import { type FedLayer, latticeFor } from './layers.js';
import { type Lattice, resample } from './raster.js';
import { bandCountOf, INFLUENCE_KERNELS, SOURCE_ROW, spreadInfluence } from './spread.js';
import type { InfluenceContext } from './system.js';
import type { Passages } from './walking.js';

/** Updates a second. */
const DEFAULT_RATE = 2;
/** In cells. A smaller source could fall between their centres. */
const MIN_RADIUS = 1;

/** It names passages for the threads' caches, and never affects a result. */
let lastSerial = 0;

const position = new Vector3();
/** Scratch, which one update at a time owns. */
let sources = sharedArray(Float64Array, 0);
/** By cell, one more than the index of the source that gathers its agents. All 0 between two uses. */
let sourceOfCell = new Int32Array(0);
let cellOfSource = new Int32Array(0);

/** It has its values at once. One that decays goes on from those of the layer that it replaces. */
export function setFedLayer(world: InfluenceContext, name: string, spec: FedLayerSpec): void {
  const { influence } = world;
  const old = influence.fed.get(name);
  const lattice = latticeFor(world.dynamicMap.staticMap, spec);
  const layer = { ...old, spec, raster: old?.raster ?? emptyRaster(lattice), tick: old?.tick ?? world.tick };
  influence.sums.delete(name);
  influence.fed.set(name, layer);
  fitToLattice(layer, lattice);
  updateLayer(world, layer);
}

/** Its parts must be fed layers. */
export function setSumLayer({ influence }: InfluenceContext, name: string, parts: Record<string, number>): void {
  influence.fed.delete(name);
  // In order of name, since the order of a map's keys depends on the encoding.
  influence.sums.set(
    name,
    Object.keys(parts)
      .sort()
      .map((part) => [part, parts[part] + 0]),
  );
}

/** The layers take turns, so that no tick has them all. */
export function updateInfluence(world: InfluenceContext): void {
  if (world.influence.fed.size === 0) return;
  let turn = world.tick;
  for (const layer of world.influence.fed.values()) {
    const period = Math.max(1, Math.round(world.settings.tickRate / (layer.spec.rate ?? DEFAULT_RATE)));
    if (turn++ % period === 0) updateLayer(world, layer);
  }
}

/** Carries its values over to other cells. */
export function fitToLattice(layer: FedLayer, lattice: Lattice): void {
  const { raster } = layer;
  if (Object.entries(lattice).every(([key, value]) => raster[key as keyof Lattice] === value)) return;
  layer.raster = resample([{ raster, weight: 1 }], emptyRaster(lattice));
  layer.spare = undefined;
  layer.passages = undefined;
}

function emptyRaster(lattice: Lattice): FedLayer['raster'] {
  return { ...lattice, values: sharedArray(Float32Array, lattice.width * lattice.height) };
}

function updateLayer(world: InfluenceContext, layer: FedLayer): void {
  const { spec, raster: old } = layer;
  const seconds = (world.tick - layer.tick) / world.settings.tickRate;
  const sourceCount = listSources(world, layer);
  const work = {
    old,
    values: layer.spare ?? sharedArray(Float32Array, old.values.length),
    sources,
    sourceCount,
    fallsOff: spec.falloff !== 'none',
    kept: spec.decaySeconds ? spec.decaySeconds / (spec.decaySeconds + seconds) : 0,
    passages: spec.spread === 'walking' ? currentPassages(world, layer) : undefined,
  };
  const view = { set: INFLUENCE_KERNELS, input: { world, work }, share: () => ({ ...shareWorld(world), work }) };
  world.parallel.parallelFor(spreadInfluence, view, bandCountOf(old));
  layer.raster = { ...old, values: work.values };
  layer.spare = old.values;
  layer.tick = world.tick;
}

function currentPassages({ dynamicMap }: InfluenceContext, layer: FedLayer): Passages {
  const terrain = dynamicMap.terrain(0);
  if (layer.passages?.terrain !== terrain) {
    const bits = layer.passages?.known.bits.fill(0) ?? sharedArray(Uint8Array, layer.raster.values.length);
    layer.passages = { terrain, known: { serial: ++lastSerial, bits } };
  }
  return layer.passages.known;
}

/** Fills `sources`, and returns how many there are. */
function listSources(world: InfluenceContext, { spec: { agents = [], points = [] }, raster }: FedLayer): number {
  const { transform } = world.dynamicMap.staticMap;
  const radiusOf = (radius: number): number => Math.max(radius / transform.scale / raster.cellSize, MIN_RADIUS);
  let count = 0;
  reserveSources(points.length);
  for (const { at, weight, radius } of points) {
    const { x, y } = toCells(raster, toMapSpace(transform, at, position));
    sources.set([x, y, weight, radiusOf(radius)], SOURCE_ROW.size * count++);
  }
  for (const rule of agents) count = listAgents(world, raster, rule, radiusOf(rule.radius), count);
  return count;
}

/** The agents in one cell are one source at their mean position, so a packed army costs little. Returns the new count. */
function listAgents(
  world: InfluenceContext,
  lattice: Lattice,
  { teams, kinds, weight }: NonNullable<FedLayerSpec['agents']>[number],
  radius: number,
  first: number,
): number {
  const { slotCount, columns } = world.agents;
  const { alive, team, kind, riding } = columns;
  const { width, height } = lattice;
  const kindBits = kinds ? bitsOf(kinds) : -1;
  reserveSources(first + world.agents.count);
  if (sourceOfCell.length < width * height) sourceOfCell = new Int32Array(width * height);
  let count = first;
  for (let slot = 0; slot < slotCount; slot++) {
    if (alive[slot] === 0 || ((kindBits >> kind[slot]) & 1) === 0 || riding[slot] === RIDING.inside) continue;
    if (teams !== undefined && !teams.includes(team[slot])) continue;
    const { x, y } = toCells(lattice, currentPosition(world, slot, position));
    const cell = (clamp(y, 0, height - 1) | 0) * width + (clamp(x, 0, width - 1) | 0);
    if (sourceOfCell[cell] === 0) {
      const at = count * SOURCE_ROW.size;
      sources[at + SOURCE_ROW.x] = sources[at + SOURCE_ROW.y] = sources[at + SOURCE_ROW.weight] = 0;
      cellOfSource[count] = cell;
      sourceOfCell[cell] = ++count;
    }
    const at = (sourceOfCell[cell] - 1) * SOURCE_ROW.size;
    sources[at + SOURCE_ROW.x] += x;
    sources[at + SOURCE_ROW.y] += y;
    sources[at + SOURCE_ROW.weight]++;
  }
  for (let source = first, at = first * SOURCE_ROW.size; source < count; source++, at += SOURCE_ROW.size) {
    sourceOfCell[cellOfSource[source]] = 0;
    sources[at + SOURCE_ROW.x] /= sources[at + SOURCE_ROW.weight];
    sources[at + SOURCE_ROW.y] /= sources[at + SOURCE_ROW.weight];
    sources[at + SOURCE_ROW.weight] *= weight;
    sources[at + SOURCE_ROW.radius] = radius;
  }
  return count;
}

function reserveSources(count: number): void {
  if (cellOfSource.length >= count) return;
  cellOfSource = grown(cellOfSource, count);
  sources = sharedGrown(sources, cellOfSource.length * SOURCE_ROW.size);
}

function toCells({ left, top, cellSize }: Lattice, point: Vector3): Vector3 {
  return point.set((point.x - left) / cellSize, (point.y - top) / cellSize, 0);
}
