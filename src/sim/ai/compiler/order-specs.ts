// Compiles the order of an `order` node. Its points and targets may be expressions, evaluated when the node starts.

import { CallError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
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
        const field = dynamicFieldOf(key, value, [...within, key], expressions, transform);
        if (field) dynamicFields.push({ behaviour, key, read: field.read });
        return [key, field ? field.placeholder : value];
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

/** The placeholder stands for the value while the order is checked. Undefined for a field that is constant. */
function dynamicFieldOf(
  key: string,
  value: unknown,
  path: Path,
  expressions: Expressions,
  { origin }: MapTransform,
): { read: DynamicField['read']; placeholder: unknown } | undefined {
  const anyPoint = origin.map(() => 0);
  if (key === 'points' && (typeof value === 'string' || (Array.isArray(value) && value.some(isExpression)))) {
    const readPoints = expressions.gamePoints(value, path);
    const read = (context: ThinkContext): unknown => {
      const points = readPoints(context);
      return points?.length ? points : undefined;
    };
    return { read, placeholder: new Array(Array.isArray(value) ? value.length : LIMITS.orderPoints).fill(anyPoint) };
  }
  if (!isExpression(value)) return undefined;
  if (key === 'target') return { read: expressions.agent(value, path), placeholder: 0 };
  return POINT_KEYS.includes(key) ? { read: expressions.gamePoint(value, path), placeholder: anyPoint } : undefined;
}

function isExpression(value: unknown): boolean {
  return typeof (Array.isArray(value) ? value[0] : value) === 'string';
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
