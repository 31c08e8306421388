import { CallError, type ErrorCode } from '../../core/errors.js';
import { buildLayer } from './build-layer.js';
import { readMap } from './read-map.js';

/** An error loses its code on the way between threads, so a refusal travels as a value. */
export type Reply<Value> = { value: Value } | { code: ErrorCode; detail: string };

function replying<Given extends unknown[], Value>(
  task: (...given: Given) => Promise<Value>,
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
export const loadingTasks = { readMap: replying(readMap), buildLayer: replying(buildLayer) };
