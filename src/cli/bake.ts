import { accessSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { CallError, quote } from '../core/errors.js';
import { MEBIBYTE } from '../core/limits.js';
import { collectGarbage } from '../engine/jobs/garbage.js';
import { RELEASE } from '../engine/release.js';
import { type BakeOptions, checkBake, checkBakedBytes } from '../maps/baking/bake.js';
import { TILE_REVISION } from '../maps/baking/bake-tile.js';
import {
  BAKED_EXTENSION,
  type Baked,
  partsOfBakedFile,
  type SurfaceInFile,
  storeSurface,
} from '../maps/baking/file/baked-file.js';
import { occluderBytes, sizesOf } from '../maps/baking/file/stored-occluders.js';
import { TileCacheFile } from '../maps/baking/file/tile-cache.js';
import { measureIslands } from '../maps/baking/small-islands.js';
import { checkUnits, levelOf } from '../maps/loading/level-units.js';
import { isGridSource } from '../maps/loading/load-options.js';
import { withFormat } from '../maps/loading/map-format.js';
import { surfaceFor } from '../maps/loading/mesh-source.js';
import { type LoadParams, type ReadMap, readMap } from '../maps/loading/read-map.js';
import { SURFACE_LINK, type Surface } from '../nav/mesh/surface.js';
import { BUILT_IN_CLASSES, typeCostsOf } from '../nav/movement-class.js';
import { bakeSettings } from '../protocol/bake.js';
import { checkerFor } from '../protocol/check.js';
import type { MapFlags } from './map-flags.js';
import { withMapFile } from './open-map.js';
import { Progress } from './progress.js';

export type BakeFlags = MapFlags & { threads: number; cache: boolean };

const CACHE_EXTENSION = '.tiles';
/** A collection takes some tens of milliseconds. */
const BYTES_WORTH_COLLECTING = 8 * MEBIBYTE;

/** Throws an error of one line if it cannot, and then leaves `output` as it was. */
export function bake(input: string, output: string, { threads, cache: isCached, ...flags }: BakeFlags): Promise<void> {
  const pick = (isSetting: boolean): MapFlags =>
    Object.fromEntries(Object.entries(flags).filter(([key]) => key in bakeSettings.shape === isSetting));
  return withMapFile(input, pick(false), async (params, settings) => {
    checkOutput(input, output);
    const read = await readMap(withSettings(withFormat(params, settings), pick(true)), settings);
    const notice = checkUnits(read, params);
    const level = levelOf(read);
    if (level) await checkBake(level.level, level.radii, read.occluders && occluderBytes(sizesOf(read.occluders)));
    if (notice) process.stderr.write(`warning: ${notice}\n`);
    const cache = level && isCached ? openCache(`${output}${CACHE_EXTENSION}`) : undefined;
    try {
      const { parts, summaries, warnings } = await bakeClasses(read, { threads, cache });
      const bytes = parts.reduce((sum, { length }) => sum + length, 0);
      checkBakedBytes(bytes, 'in all');
      writeAtomically(output, parts);
      cache?.prune();
      for (const warning of warnings) process.stderr.write(`warning: ${warning}\n`);
      const { reused = 0, baked = 0 } = cache?.counts ?? {};
      const reuse = reused > 0 ? [`baked ${baked} tiles, and kept ${reused} that had not changed`] : [];
      process.stdout.write(`${[...summaries, ...reuse, `wrote ${output}, ${bytes} bytes`].join('\n')}\n`);
    } finally {
      cache?.close();
    }
  });
}

function openCache(path: string): TileCacheFile {
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw new Error(`${quote(path)} is not a file; move it, or give --no-cache`);
  return new TileCacheFile(path, `${RELEASE.version} ${TILE_REVISION}`);
}

/** Before the bake, which may take minutes. */
function checkOutput(input: string, output: string): void {
  const [source, target] = [statSync(input), statSync(output, { throwIfNoEntry: false })];
  if (target?.dev === source.dev && target.ino === source.ino) throw new Error(`${quote(output)} is the input itself`);
  if (target && !target.isFile()) throw new Error(`${quote(output)} is not a file`);
  if (extname(output).toLowerCase() !== BAKED_EXTENSION) {
    throw new Error(`${quote(output)} must end in ${BAKED_EXTENSION}, by which map.load knows it`);
  }
  try {
    accessSync(dirname(output), constants.W_OK);
  } catch {
    throw new Error(`the folder ${quote(dirname(output))} is missing, or cannot be written to`);
  }
}

function withSettings(params: LoadParams, given: MapFlags): LoadParams {
  const isGrid = isGridSource(params);
  const { cellSize, ...others } = given;
  const settings = isGrid ? others : given;
  const [firstSetting] = Object.keys(settings);
  if (firstSetting && params.bake === false)
    throw new CallError('badParams', `${firstSetting}: it does not apply with --no-bake`);
  return checkerFor('map.load')({
    ...params,
    ...(isGrid && { as: 'mesh', cellSize }),
    ...(firstSetting && { bake: settings }),
  });
}

/** Each class is put in the file's form before the next is baked, so that only one is whole in memory. */
async function bakeClasses(
  read: ReadMap,
  options: BakeOptions,
): Promise<{ parts: Uint8Array[]; summaries: string[]; warnings: string[] }> {
  if (read.source.kind !== 'mesh') throw new Error('a grid was read for baking without as: "mesh"');
  const { transform, typeNames, occluders, opaque } = read;
  const { mesh: source, radii } = read.source;
  const typeCosts = typeCostsOf(BUILT_IN_CLASSES[0], typeNames);
  const stored: SurfaceInFile[] = [];
  const summaries: string[] = [];
  const warnings = new Set(read.warnings);
  for (let sizeClass = 0; sizeClass < (radii?.length ?? 1); sizeClass++) {
    // Shared memory does not count toward a collection, so the class before would stay.
    if (sizeClass > 0 && stored[0].byteLength > BYTES_WORTH_COLLECTING) collectGarbage();
    const name = nameClass({ radii, transform }, sizeClass);
    const progress = new Progress(process.stderr, `baking ${name}`);
    const onProgress = (done: number, total: number): void => progress.show(done, total);
    const built = await surfaceFor(source, sizeClass, typeCosts, { ...options, onProgress }).finally(() =>
      progress.end(),
    );
    for (const warning of built.warnings) warnings.add(warning);
    if (sizeClass === 0 && built.surface.costs.length === 0) throw new CallError('badMap', [...warnings].join('; '));
    stored.push(storeSurface(built.surface));
    summaries.push(`${name}: ${summarize(built.surface, transform.scale)}`);
  }
  const baked = { transform, typeNames, radii, occluders, opaque, warnings: [...warnings] };
  return { parts: partsOfBakedFile(baked, stored), summaries, warnings: baked.warnings };
}

function nameClass({ radii, transform }: Pick<Baked, 'radii' | 'transform'>, sizeClass: number): string {
  return radii ? `radius ${Number((radii[sizeClass] * transform.scale).toPrecision(6))}` : 'any radius';
}

function summarize(surface: Surface, scale: number): string {
  const { areas } = measureIslands(surface);
  const area = areas.reduce((sum, island) => sum + island, 0) * scale ** 2;
  const links = surface.links ? `, links ${surface.links.length / SURFACE_LINK.size}` : '';
  return `polygons ${surface.costs.length}, islands ${areas.length}, area ${area.toFixed(1)}${links}`;
}

/** A server that loads the file meanwhile finds the old one or the new one, and never half of either. */
function writeAtomically(file: string, parts: readonly Uint8Array[]): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    for (const [at, part] of parts.entries())
      writeFileSync(draft, part, { flag: at === 0 ? 'w' : 'a', flush: at === parts.length - 1 });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new Error(`${quote(file)} cannot be written (${(error as NodeJS.ErrnoException).code})`);
  }
}
