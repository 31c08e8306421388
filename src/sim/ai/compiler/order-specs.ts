// Compiles the order of an `order` node. Its points and targets may be expressions, which are read when it begins.

import { CallError } from '../../../core/errors.js';
import type { MapTransform } from '../../../nav/map-transform.js';
import { POINT_KEYS, type TaskSpec, taskSpec } from '../../../protocol/tasks.js';
import { checkOrder } from '../../orders/moves.js';
import type { SpecMaker } from '../nodes/actions.js';
import type { ThinkContext } from '../nodes/node.js';
import type { Expressions } from './expressions.js';
import { MindError, type Path, parseAt } from './mind-error.js';

type Fields = Record<string, unknown>;

/** A field of the order, or of one of its behaviours, that is filled in later. */
interface Blank {
  readonly behaviour: number | undefined;
  readonly key: string;
  readonly read: (thinker: ThinkContext) => unknown;
}

export function compileOrder(given: Fields, path: Path, expressions: Expressions, transform: MapTransform): SpecMaker {
  const blanks: Blank[] = [];
  const withStandIns = (fields: unknown, within: Path, behaviour?: number): unknown => {
    if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) return fields;
    // Sorted, since blanks may draw lots, and a snapshot does not keep the order of keys.
    const entries = Object.keys(fields)
      .sort()
      .map((key) => {
        const value = (fields as Fields)[key];
        const isPoint = POINT_KEYS.includes(key);
        if (!(isPoint || key === 'target') || typeof (Array.isArray(value) ? value[0] : value) !== 'string')
          return [key, value];
        const read = isPoint
          ? expressions.gamePoint(value, [...within, key])
          : expressions.agent(value, [...within, key]);
        blanks.push({ behaviour, key, read });
        return [key, isPoint ? new Array(transform.origin.length).fill(0) : 0];
      });
    return Object.fromEntries(entries);
  };
  const fields = withStandIns(given, path) as Fields;
  if (Array.isArray(fields.behaviours))
    fields.behaviours = fields.behaviours.map((each, index) =>
      withStandIns(each, [...path, 'behaviours', index], index),
    );
  // A mind knows where its enemy is only by seeing it.
  if (fields.type === 'chase' && (given.target === 'enemy' || given.target === 'enemyId')) fields.bySight ??= true;
  const spec = parseAt(taskSpec, fields, path);
  try {
    checkOrder(transform, spec, () => '');
  } catch (error) {
    throw error instanceof CallError ? new MindError(path, error.detail) : error;
  }
  return blanks.length === 0 ? () => spec : (thinker) => fillIn(spec, blanks, thinker);
}

function fillIn(spec: TaskSpec, blanks: readonly Blank[], thinker: ThinkContext): TaskSpec | undefined {
  const behaviours: Fields[] = spec.type === 'steer' ? spec.behaviours.map((each) => ({ ...each })) : [];
  const filled: Fields = spec.type === 'steer' ? { ...spec, behaviours } : { ...spec };
  for (const { behaviour, key, read } of blanks) {
    const value = read(thinker);
    if (value === undefined) return undefined;
    (behaviour === undefined ? filled : behaviours[behaviour])[key] = value;
  }
  return filled as TaskSpec;
}
