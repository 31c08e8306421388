import type { Checked, Method, Result } from '../../protocol/calls.js';
import type { Caller } from '../caller.js';
import type { Turn } from '../lanes.js';
import type { Context } from '../registry.js';

export type Handlers<Names extends Method = Method> = {
  readonly [Name in Names]: (context: Context, params: Checked<Name>, caller: Caller) => Turn<Result<Name>>;
};
