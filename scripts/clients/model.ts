// The calls and their types in no language's terms, from the call table by way of its JSON Schema.

import { wholeSchema } from '../../src/cli/schema/document.js';
import { type Definitions, type JsonSchema, nameIn, typeName } from '../../src/cli/schema/json-schema.js';
import { CALLS, type Method } from '../../src/protocol/calls.js';

export type Type =
  | { kind: 'string' | 'integer' | 'number' | 'boolean' | 'bin' | 'nil' | 'any' }
  | { kind: 'literal'; values: (string | number | boolean)[] }
  | { kind: 'list'; item: Type }
  | { kind: 'tuple'; items: Type[] }
  /** Its keys are strings. */
  | { kind: 'map'; value: Type }
  /** Flat, with any `nil` last. */
  | { kind: 'union'; choices: Type[] }
  | { kind: 'named'; name: string };

export interface Field {
  readonly key: string;
  readonly type: Type;
  readonly isRequired: boolean;
  readonly description?: string;
  readonly default?: unknown;
}

/** A map of known keys, or another name for a type. A map that has no name in the schema is named after its place. */
export type Definition = {
  readonly name: string;
  readonly description?: string;
  /** Whether the params of some call hold it. */
  readonly isInput: boolean;
} & ({ readonly fields: Field[] } | { readonly alias: Type });

export interface CallModel {
  readonly method: Method;
  /** `world.step` is the verb `step` of the group `world`. `hello` has no group. */
  readonly group: string | undefined;
  readonly verb: string;
  readonly summary: string;
  readonly changes: boolean;
  /** Names of definitions. */
  readonly params: string;
  readonly result: string;
}

export interface ClientModel {
  readonly calls: CallModel[];
  /** Each comes after those that it refers to. */
  readonly types: Definition[];
}

export function clientModel(): ClientModel {
  const calls = (Object.keys(CALLS) as Method[]).map((method): CallModel => {
    const { summary, changes } = CALLS[method];
    const [verb, group] = method.split('.').reverse();
    const [params, result] = [typeName(method, 'params'), typeName(method, 'result')];
    return { method, group, verb, summary, changes, params, result };
  });
  const types = new TypeCollector(wholeSchema().definitions ?? {});
  // Params first, so that a type that goes both ways counts as an input.
  for (const { params } of calls) types.collect(params, true);
  for (const { result } of calls) types.collect(result, false);
  return { calls, types: [...types.byName.values()] };
}

class TypeCollector {
  readonly byName = new Map<string, Definition>();
  readonly #schemas: Definitions;

  constructor(schemas: Definitions) {
    this.#schemas = schemas;
  }

  collect(name: string, isInput: boolean): Type {
    const schema = this.#schemas[name];
    if (this.byName.has(name)) return { kind: 'named', name };
    if (isRecord(schema)) return this.#record(name, schema, isInput);
    const alias = this.#typeOf(schema, name, isInput);
    this.byName.set(name, { name, description: schema.description, isInput, alias });
    return { kind: 'named', name };
  }

  #record(name: string, { properties = {}, required = [], description }: JsonSchema, isInput: boolean): Type {
    const fields = Object.entries(properties).map(([key, part]) => ({
      key,
      type: this.#typeOf(part, typeName(name.replace(/Params$/, ''), key), isInput),
      isRequired: required.includes(key),
      description: part.description,
      default: part.default,
    }));
    this.byName.set(name, { name, description, isInput, fields });
    return { kind: 'named', name };
  }

  /** `place` is the name that a map here would get. */
  #typeOf(schema: JsonSchema, place: string, isInput: boolean): Type {
    const { $ref, type, items, additionalProperties: values } = schema;
    const within = (part: JsonSchema, name = place): Type => this.#typeOf(part, name, isInput);
    const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
    if ($ref) return this.collect(nameIn($ref), isInput);
    if (choices) return unionOf(choices.map((choice) => within(choice, typeName(place, ...tagOf(choice)))));
    if (schema.enum || 'const' in schema) return unionOf((schema.enum ?? [schema.const]).map(literalOf));
    if (Array.isArray(type)) return unionOf(type.map((each) => within({ ...schema, type: each })));
    if (Array.isArray(items)) return { kind: 'tuple', items: items.map((item) => within(item)) };
    if (type === 'array') return { kind: 'list', item: within(items ?? {}, singular(place)) };
    if (isRecord(schema)) return this.#record(this.#freeName(place), schema, isInput);
    if (type === 'object') return { kind: 'map', value: within(values || {}, typeName(place, 'entry')) };
    if (schema.contentEncoding) return { kind: 'bin' };
    return { kind: type === 'null' ? 'nil' : ((type ?? 'any') as 'string' | 'integer' | 'number' | 'boolean' | 'any') };
  }

  #freeName(place: string): string {
    let name = place;
    for (let number = 2; name in this.#schemas || this.byName.has(name); number++) name = place + number;
    return name;
  }
}

function isRecord({ properties }: JsonSchema): boolean {
  return properties !== undefined;
}

function tagOf({ properties }: JsonSchema): string[] {
  const tag = properties?.type?.const;
  return typeof tag === 'string' ? [tag] : [];
}

function singular(name: string): string {
  return name.replace(/ies$/, 'y').replace(/(?<=ch)es$|(?<!s)s$/, '');
}

function literalOf(value: unknown): Type {
  return value === null ? { kind: 'nil' } : { kind: 'literal', values: [value as string | number | boolean] };
}

function unionOf(given: Type[]): Type {
  const flat = given.flatMap((type) => (type.kind === 'union' ? type.choices : [type]));
  const values = flat.flatMap((type) => (type.kind === 'literal' ? type.values : []));
  const choices = flat.filter(({ kind }) => kind !== 'literal' && kind !== 'nil');
  if (values.length > 0) choices.push({ kind: 'literal', values });
  if (flat.some(({ kind }) => kind === 'nil')) choices.push({ kind: 'nil' });
  return choices.length === 1 ? choices[0] : { kind: 'union', choices };
}
