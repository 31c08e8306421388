// Compiles the order of an `order` node. Its points and targets may be expressions, evaluated when the node starts.

import { CallError } from '../../../core/errors.js';
import type { MapTransform } from '../../../nav/map-transform.js';
import { POINT_KEYS, type TaskSpec, taskSpec } from '../../../protocol/tasks.js';
import { checkOrder } from '../../orders/moves.js';
import type { SpecMaker } from '../nodes/actions.js';
import type { ThinkContext } from '../nodes/node.js';
import type { Expressions } from './expressions.js';
import { MindError, type Path, parseAt } from './mind-error.js';

type Fields = Record<string, unknown>;

/** A field of the order, or of one of its behaviours, whose value comes from an expression. */
interface DynamicField {
  readonly behaviour: number | undefined;
  readonly key: string;
  readonly read: (context: ThinkContext) => unknown;
}

export function compileOrder(input: Fields, path: Path, expressions: Expressions, transform: MapTransform): SpecMaker {
  const dynamicFields: DynamicField[] = [];
  const withPlaceholders = (fields: unknown, within: Path, behaviour?: number): unknown => {
    if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) return fields;
    // Sorted, because expressions may draw random numbers, and a snapshot does not keep the order of keys.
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
        dynamicFields.push({ behaviour, key, read });
        return [key, isPoint ? new Array(transform.origin.length).fill(0) : 0];
      });
    return Object.fromEntries(entries);
  };
  const fields = withPlaceholders(input, path) as Fields;
  if (Array.isArray(fields.behaviours))
    fields.behaviours = fields.behaviours.map((each, index) =>
      withPlaceholders(each, [...path, 'behaviours', index], index),
    );
  // A mind knows where its enemy is only by seeing it.
  if (fields.type === 'chase' && (input.target === 'enemy' || input.target === 'enemyId')) fields.bySight ??= true;
  const spec = parseAt(taskSpec, fields, path);
  try {
    checkOrder(transform, spec, () => '');
  } catch (error) {
    throw error instanceof CallError ? new MindError(path, error.detail) : error;
  }
  return dynamicFields.length === 0 ? () => spec : (context) => fillIn(spec, dynamicFields, context);
}

function fillIn(spec: TaskSpec, dynamicFields: readonly DynamicField[], context: ThinkContext): TaskSpec | undefined {
  const behaviours: Fields[] = spec.type === 'steer' ? spec.behaviours.map((each) => ({ ...each })) : [];
  const filled: Fields = spec.type === 'steer' ? { ...spec, behaviours } : { ...spec };
  for (const { behaviour, key, read } of dynamicFields) {
    const value = read(context);
    if (value === undefined) return undefined;
    (behaviour === undefined ? filled : behaviours[behaviour])[key] = value;
  }
  return filled as TaskSpec;
}
