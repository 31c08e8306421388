import type { z } from 'zod';

export interface Call<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  readonly summary: string;
  readonly params: Schema;
  /** Whether the call alters a map or a world, as opposed to reading one. */
  readonly changes: boolean;
  /** Carries the result's type; it has no value. */
  readonly result: Result;
}

export function returns<Result>(): Result {
  return undefined as Result;
}
