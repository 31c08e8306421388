import type { Checked, Method, Result } from '../../protocol/calls.js';
import type { Turn } from '../lanes.js';
import type { Context } from '../registry.js';
import type { Reader } from '../streams/reader.js';

export type Handlers<Names extends Method = Method> = {
  readonly [Name in Names]: (context: Context, params: Checked<Name>, reader?: Reader) => Turn<Result<Name>>;
};
