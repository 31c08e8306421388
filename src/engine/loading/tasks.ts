import { CallError, type ErrorCode } from '../../core/errors.js';
import { generateGraph } from '../../nav/graph/generate.js';
import { buildLayer } from './build-layer.js';
import { type LoadParams, type LoadSettings, type ReadMap, readMap } from './read-map.js';

/** An error loses its code on the way between threads, so a refusal travels as a value. */
export type Reply<Value> = { value: Value } | { code: ErrorCode; detail: string };

export type ReadWithFiles = { read: ReadMap } & Pick<LoadSettings, 'files'>;

/** A thread fills its own copy of `files`, so that has to travel back. */
async function readWithFiles(params: LoadParams, settings: LoadSettings): Promise<ReadWithFiles> {
  return { read: await readMap(params, settings), files: settings.files };
}

function replying<Given extends unknown[], Value>(
  task: (...given: Given) => Value | Promise<Value>,
): (...given: Given) => Promise<Reply<Value>> {
  return async (...given) => {
    try {
      return { value: await task(...given) };
    } catch (error) {
      if (error instanceof CallError) return { code: error.code, detail: error.detail };
      throw error;
    }
  };
}

/** The work that takes seconds, and so has a thread of its own. */
export const loadingTasks = {
  readMap: replying(readWithFiles),
  buildLayer: replying(buildLayer),
  generateGraph: replying(generateGraph),
};
