// A world on a map file, in an engine of the command's own. It answers just as a server's would.

import { basename } from 'node:path';
import { CallError, detailOf, quote } from '../core/errors.js';
import { tryDecodeText } from '../core/text.js';
import { Engine } from '../engine/engine.js';
import { readSnapshot } from '../engine/persistence/snapshots/format.js';
import type { Method, Params, Result } from '../protocol/calls.js';
import type { Point } from '../protocol/fields.js';
import type { PathInfo } from '../protocol/queries.js';
import type { WorldView } from '../sim/world/index.js';
import { withMapFile } from './open-map.js';
import type { QueryFlags } from './query-flags.js';
import { readInput } from './read-input.js';
import { stderrLog } from './stderr-log.js';

const WORLD = 'local';

export class LocalWorld {
  readonly flags: QueryFlags;
  private readonly engine: Engine;

  constructor(engine: Engine, flags: QueryFlags) {
    this.engine = engine;
    this.flags = flags;
  }

  get world(): WorldView {
    return this.engine.worldNamed(WORLD);
  }

  async call<Name extends Method>(method: Name, params: Omit<Params<Name>, 'world'>): Promise<Result<Name>> {
    return (await this.engine.call(method, { world: WORLD, ...params })) as Result<Name>;
  }

  async findPath(from: Point, to: Point): Promise<PathInfo> {
    const { body, snap, search } = this.flags;
    return (await this.call('paths.find', { queries: [{ from, to }], ...body, snap, ...search })).paths[0];
  }
}

export async function withLocalWorld<Value>(
  path: string,
  flags: QueryFlags,
  use: (local: LocalWorld) => Promise<Value>,
): Promise<Value> {
  const saved = flags.snapshot === undefined ? undefined : await readSaved(flags.snapshot);
  const name = saved?.map ?? 'map';
  const engine = await withMapFile(path, flags.map, async (params, settings) => {
    const engine = await Engine.start(settings, stderrLog('error'));
    const landmarks = saved && !flags.remap ? saved.landmarks : params.landmarks;
    try {
      const { warnings } = (await engine.call('map.load', { ...params, name, landmarks })) as Result<'map.load'>;
      for (const warning of warnings) process.stderr.write(`warning: ${warning}\n`);
      return engine;
    } catch (error) {
      await engine.stop();
      throw error;
    }
  });
  try {
    const local = new LocalWorld(engine, flags);
    if (saved) await local.call('world.restore', { data: saved.data, remap: flags.remap, clock: 'manual' });
    else await local.call('world.create', { map: name });
    return await use(local);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    throw new Error(inCommandWords(error.detail, name, path));
  } finally {
    await engine.stop();
  }
}

/** The user gave a file and flags, and never saw the map's name or the params. */
function inCommandWords(detail: string, name: string, path: string): string {
  return detail
    .replace(/^queries\[0\]\./, '')
    .replace(/^goals\[(\d+)\]/, (_, index: string) => `--field, goal ${Number(index) + 1}`)
    .replace('pass remap', 'pass --remap')
    .replace(`map ${quote(name)}`, () => `map ${quote(basename(path))}`);
}

/** A snapshot's own bytes, or the JSON in which `world.snapshot` gives them. */
async function readSaved(path: string): Promise<{ data: Buffer; map: string; landmarks: number }> {
  const bytes = await readInput(path);
  try {
    if (bytes.length === 0) throw new Error('it is empty');
    const text = tryDecodeText(bytes);
    const data = text?.trimStart().startsWith('{') ? dataIn(text) : bytes;
    const { map, landmarks } = readSnapshot(data).label;
    return { data, map, landmarks };
  } catch (error) {
    throw new Error(`${path === '-' ? 'stdin' : path}: ${detailOf(error)}`);
  }
}

function dataIn(json: string): Buffer {
  const { data } = JSON.parse(json) as { data?: unknown };
  if (typeof data === 'string') return Buffer.from(data, 'base64');
  throw new Error('it is JSON, but has no "data" as a result of world.snapshot has');
}
