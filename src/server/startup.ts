import { messageOf } from '../core/errors.js';
import type { BatchResult } from '../protocol/fields.js';
import type { StartupCall } from './config.js';
import type { Service } from './service.js';
import { StartError } from './start-error.js';

/** Runs the config's calls one after another. Nobody reads their results, so a refused item is a failure too. */
export async function runStartupCalls(service: Service, calls: StartupCall[]): Promise<void> {
  for (const [index, { method, params }] of calls.entries()) {
    try {
      requireEveryItem((await service.call(method, params)) as Partial<BatchResult>);
    } catch (error) {
      throw new StartError(`startup[${index}] (${method}) failed: ${messageOf(error)}`);
    }
  }
}

export function requireEveryItem({ errors = [] }: Partial<BatchResult>): void {
  if (errors.length > 0) throw new Error(`item ${errors[0].index}: ${errors[0].error}`);
}
