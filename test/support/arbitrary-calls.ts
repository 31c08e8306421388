// Params for any call, derived from its schema, so that a new call or key is covered as soon as it is in the table.
import fc from 'fast-check';
import { CALLS } from '../../src/protocol/calls.js';
import { coordinate, id, point } from '../../src/protocol/fields.js';
import { MIND_NODES, mindDefinition } from '../../src/protocol/mind-nodes.js';

const SOAK_FACTOR = 15;

/** Options for `fc.assert`. MARCHFIELD_SOAK makes more runs, and picks their seeds if it is a whole number. */
export function runs(count, salt = 0) {
  const soak = process.env.MARCHFIELD_SOAK;
  return {
    seed: 1000 * (/^\d+$/.test(soak ?? '') ? Number(soak) : 1) + salt,
    numRuns: soak ? count * SOAK_FACTOR : count,
  };
}

/** What the calls are aimed at. `words` gives the texts that are likely to mean something, by the key they go under. */
export interface Stage {
  world: string;
  dimensions: 2 | 3;
  /** The ground lies within so many cells of the origin. */
  side: number;
  cellSize?: number;
  words: Record<string, string[]>;
}

const ODD_TEXTS = ['__proto__', 'constructor', 'toString', '../up', 'a\0b', 'a\nb', '"', '\ud800', 'é'.repeat(200)];
const JUNK = [
  null,
  true,
  '',
  'x',
  -1,
  0,
  -0,
  0.5,
  2 ** 32,
  2 ** 53,
  1e300,
  NaN,
  Infinity,
  [],
  [[]],
  [null],
  {},
  { a: 1 },
];
/** Their cost is in proportion to what is asked, by design. */
const MOST = { ticks: 12 };
const NODE_KEYS = ['root', 'child', 'children', 'fallback', 'do', 'yes', 'no', 'states'];
const EXPRESSIONS = [true, 1, 'enemy', 'self', 'heardNoise', 'enemyDistance', 'a', ['not', 'heardNoise'], ['/', 1, 0]];

const mostly = (weight, usual, ...rare) =>
  fc.oneof({ weight: weight * rare.length, arbitrary: usual }, ...rare.map((arbitrary) => ({ weight: 1, arbitrary })));
const oneOf = (values) => fc.constantFrom(...values);

/** Values that the schema accepts, but for its refinements. They lean to those that mean something on the stage. */
export function arbitraryOf(schema, stage: Stage, key = '', depth = 0) {
  const { def } = schema._zod;
  const inner = (part, partKey = key) => arbitraryOf(part, stage, partKey, depth);
  if (schema === point) return pointOn(stage);
  if (key === 'box' && def.type === 'array') return boxOn(stage);
  if (schema === id) return mostly(20, fc.nat(7), oneOf([255, 256, 2 ** 31, 2 ** 32 - 1]));
  switch (def.type) {
    case 'object':
      return objectOf(def.shape, inner);
    case 'optional':
    case 'nullable':
    case 'default':
    case 'prefault':
    case 'readonly':
      return inner(def.innerType);
    case 'pipe':
      return inner(def.out.type === 'map' ? def.out : def.in);
    case 'union':
      return fc.oneof(...def.options.map((option) => inner(option)));
    case 'tuple':
      return fc.tuple(...def.items.map((item) => inner(item)));
    case 'array':
      return arrayOf(def, inner(def.element));
    case 'record':
    case 'map':
      return fc.array(fc.tuple(inner(def.keyType), inner(def.valueType)), { maxLength: 2 }).map(Object.fromEntries);
    case 'enum':
      return oneOf(schema.options);
    case 'literal':
      return oneOf(def.values);
    case 'boolean':
      return fc.boolean();
    case 'number':
      return numberOf(schema, stage, key);
    case 'string':
      return textOf(schema, stage, key);
    case 'custom':
      return fc.uint8Array({ maxLength: 16 });
    case 'unknown':
      return unknownOf(stage, key, depth);
    default:
      throw new Error(`there is no generator yet for the ${def.type} under "${key}"`);
  }
}

/** Optional lists and objects are often alternatives, of which just one is wanted. Of the other keys it takes a few. */
function objectOf(shape, inner) {
  const keys = Object.keys(shape);
  const optional = keys.filter((key) => shape[key].safeParse(undefined).success);
  const shaped = optional.filter((key) => ['array', 'object'].includes(shape[key].def.innerType?.def.type));
  const plain = optional.filter((key) => !shaped.includes(key));
  const few = (list, most) => fc.subarray(list, { maxLength: Math.min(list.length, most) });
  // The first ones are the alternatives, where the later ones qualify them.
  const one = shaped.length > 0 ? mostly(3, oneOf(shaped.slice(0, 3)), oneOf(shaped)) : fc.constant([]);
  const given = mostly(4, fc.tuple(one, few(plain, 2)), few(optional, 1), few(optional, 6)).map((some) => some.flat());
  const whole = fc.record(Object.fromEntries(keys.map((key) => [key, inner(shape[key], key)])));
  return fc
    .tuple(whole, given)
    .map(([all, some]) =>
      Object.fromEntries(Object.entries(all).filter(([key]) => some.includes(key) || !optional.includes(key))),
    );
}

function arrayOf({ checks = [] }, item) {
  const { minimum = 0, length, maximum = Infinity } = Object.assign({}, ...checks.map((check) => check._zod.def));
  const [least, most] = [length ?? minimum, length ?? Math.min(maximum, minimum + 3)];
  const sized = (minLength, maxLength) => fc.array(item, { minLength, maxLength });
  return mostly(10, sized(Math.min(most, Math.max(least, 1)), most), sized(least, least));
}

function numberOf(schema, { side, cellSize = 1 }, key) {
  const [least, most] = [schema.minValue, Math.min(schema.maxValue, MOST[key] ?? Infinity)];
  const fitting = (values) => values.filter((value) => value <= most && schema.safeParse(value).success);
  const edges = fitting([least, most, 0, -1, Number.MIN_VALUE, 1e-9, 1e6]);
  const usual = fitting([0, 0.1, 0.4, 0.5, 0.9, 1, 2, 3, 5, 10]);
  if (schema === coordinate)
    return mostly(
      20,
      halfSteps(side).map((cells) => cells * cellSize),
      oneOf(edges),
    );
  return mostly(6, oneOf([...usual, edges[0]]), oneOf(edges));
}

/** Cell centres, edges and corners, where ties are. */
function halfSteps(side) {
  return fc.integer({ min: -1, max: 2 * side + 1 }).map((half) => half / 2);
}

function pointOn(stage) {
  const along = fc.oneof(
    arbitraryOf(coordinate, stage),
    fc.nat(1000 * stage.side).map((part) => (part / 1000) * (stage.cellSize ?? 1)),
  );
  const [flat, raised] = [fc.tuple(along, along), fc.tuple(along, mostly(4, fc.constant(0), along), along)];
  return stage.dimensions === 2 ? mostly(60, flat, raised) : mostly(60, raised, flat);
}

function boxOn(stage) {
  const corners = fc.tuple(pointOn(stage), pointOn(stage));
  const sorted = corners.map(([a, b]) =>
    [Math.min, Math.max].map((pick) => a.map((part, axis) => pick(part, b[axis]))),
  );
  return mostly(10, sorted, corners);
}

function textOf(schema, { world, words }, key) {
  if (schema.format === 'base64') return fc.base64String({ maxLength: 16 });
  const known = key === 'world' ? [...Array(9).fill(world), ...(words.world ?? [])] : (words[key] ?? ['a', 'b']);
  return mostly(12, oneOf(known), oneOf(ODD_TEXTS));
}

/** Minds are checked node by node once they are read, so the table knows their parts only as unknown. */
function unknownOf(stage, key, depth) {
  if (key === 'minds') return arbitraryOf(mindDefinition, stage);
  if (!NODE_KEYS.includes(key)) return mostly(8, oneOf(EXPRESSIONS), fc.jsonValue({ maxDepth: 2 }));
  const kinds = depth < 2 ? Object.values(MIND_NODES) : [MIND_NODES.wait, MIND_NODES.condition, MIND_NODES.ask];
  return oneOf(kinds).chain((kind) => arbitraryOf(kind, stage, key, depth + 1));
}

/** The same with one part, at any depth, replaced by junk, left out, or given a key too many. */
export function spoilt(arbitrary) {
  const way = fc.array(fc.nat(), { minLength: 1, maxLength: 5 });
  const junk = oneOf([...JUNK, undefined, Uint8Array.of(1)]);
  return fc.tuple(arbitrary, way, junk).map(([value, steps, part]) => spoil(value, steps, part));
}

function spoil(value, [step, ...further], junk) {
  if (step === undefined || typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return junk;
  const keys = [...Object.keys(value), Array.isArray(value) ? value.length : 'extra'];
  const key = keys[step % keys.length];
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.defineProperty(copy, key, {
    value: spoil(value[key], further, junk),
    enumerable: true,
    writable: true,
  });
}

/** `{method, params}`: mostly well formed, some nearly so, and a few anything at all. */
export function arbitraryCall(method, stage: Stage) {
  const valid = arbitraryOf(CALLS[method].params, stage);
  const anything = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3, noNullPrototype: true });
  return mostly(5, valid, spoilt(valid), spoilt(valid), anything).map((params) => ({ method, params }));
}
