// JSON Schema for what a server is given, from the zod schemas that it checks that with.
import { z } from 'zod';
import { bakeSettings } from '../../protocol/bake.js';
import { CALLS, type Method, schemaOf } from '../../protocol/calls.js';
import { binary, point, profile } from '../../protocol/fields.js';
import { boardValue } from '../../protocol/mind-nodes.js';
import { lod } from '../../protocol/observers.js';
import { behaviour } from '../../protocol/steering.js';
import { serverConfig } from '../../server/config/config.js';
import { type Definitions, type JsonSchema, refTo, typeName } from './json-schema.js';

type Variant = z.ZodObject<{ type: z.ZodLiteral<string> }>;

const METHODS = Object.keys(CALLS) as Method[];

const BIN: JsonSchema = {
  description: 'Bytes: bin in MessagePack, and base64 in JSON.',
  type: 'string',
  contentEncoding: 'base64',
  pattern: '^[A-Za-z0-9+/]*={0,2}$',
};

/** What gets a name of its own, and so one type in a generated client. */
const NAMES = new Map<z.core.$ZodType, string>([
  [binary, 'Bin'],
  [point, 'Point'],
  [profile, 'Profile'],
  [lod, 'LevelOfDetail'],
  [bakeSettings, 'BakeSettings'],
  [boardValue, 'BoardValue'],
  ...withVariants(CALLS['orders.submit'].params.shape.orders.element, 'Order'),
  ...withVariants(CALLS['agents.force'].params.shape.forces.element, 'Force'),
  ...withVariants(behaviour, 'Behaviour'),
  // Cloned, because some calls share one schema.
  ...METHODS.map((method) => [schemaOf(method).clone(), typeName(method, 'params')] as const),
  [serverConfig, 'Config'],
]);

/** Their defaults are those of the machine that prints the schema, and not of the one that it is read for. */
const { workers, minds, memoryMegabytes, startup } = serverConfig.shape;
const LOCAL_DEFAULTS = new Set<z.core.$ZodType>([workers, minds, memoryMegabytes]);

export function inputDefinitions(): Definitions {
  return { ...Object.fromEntries(Array.from(NAMES, ([schema, name]) => [name, convert(schema)])), Bin: BIN };
}

function withVariants(union: z.ZodType & { options: readonly z.ZodType[] }, name: string): [z.ZodType, string][] {
  const nameOf = (variant: z.ZodType): string =>
    typeName([...(variant as Variant).shape.type.values].join('.or.'), name);
  return [[union, name], ...union.options.map((variant): [z.ZodType, string] => [variant, nameOf(variant)])];
}

function convert(root: z.core.$ZodType): JsonSchema {
  const { $schema: _, ...converted } = z.toJSONSchema(root, {
    target: 'draft-07',
    io: 'input',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => adjust(zodSchema, jsonSchema as JsonSchema, zodSchema === root),
  });
  return converted as JsonSchema;
}

/** zod wants its schema changed in place. */
function adjust(source: z.core.$ZodTypes, schema: JsonSchema, isRoot: boolean): void {
  const { def } = source._zod;
  const name = isRoot ? undefined : NAMES.get(source);
  if (name) replace(schema, refTo(name));
  else if (schema.allOf?.length === 1 && Object.keys(schema).length === 1) replace(schema, schema.allOf[0]);
  else if (LOCAL_DEFAULTS.has(source)) delete schema.default;
  else if (source === startup.unwrap().element.shape.method) schema.enum = METHODS;
  else if (def.type === 'pipe' && def.out instanceof z.ZodMap) replace(schema, ofDictionary(def.out.def));
}

/** A dictionary is checked as a `Map`, for which zod writes no schema. */
function ofDictionary({ keyType, valueType }: z.core.$ZodMapDef): JsonSchema {
  const schema = convert(z.record(keyType as z.ZodString, valueType));
  // Here nil is no absent key, but one to remove.
  if (valueType instanceof z.ZodOptional)
    schema.additionalProperties = { anyOf: [schema.additionalProperties as JsonSchema, { type: 'null' }] };
  return schema;
}

function replace(schema: JsonSchema, content: JsonSchema): void {
  for (const key of Object.keys(schema)) delete schema[key as keyof JsonSchema];
  Object.assign(schema, content);
}
