/** The part of JSON Schema that is written here. It is draft 7, which is what most generators of clients read. */
export interface JsonSchema {
  $schema?: string;
  $ref?: string;
  title?: string;
  description?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | false;
  items?: JsonSchema | JsonSchema[];
  minItems?: number;
  maxItems?: number;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  pattern?: string;
  contentEncoding?: string;
  definitions?: Definitions;
}

export type Definitions = Record<string, JsonSchema>;

const DEFINITIONS = '#/definitions/';

export function refTo(name: string): JsonSchema {
  return { $ref: DEFINITIONS + name };
}

export function nameIn($ref: string): string {
  return $ref.slice(DEFINITIONS.length);
}

/** `paths.find` and `params` give `PathsFindParams`. */
export function typeName(...words: string[]): string {
  return words.join('.').replace(/(?:^|\.)(.)/g, (_, first: string) => first.toUpperCase());
}

/** Draft 7 ignores whatever stands beside a `$ref`. */
export function annotated(schema: JsonSchema, notes: JsonSchema): JsonSchema {
  return schema.$ref ? { allOf: [schema], ...notes } : { ...schema, ...notes };
}

/** The definitions that a schema refers to, at any remove, in order of name. */
export function definitionsUsedBy(schema: object, all: Definitions): Definitions {
  const used = new Set<string>();
  const visit = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    const { $ref } = value as JsonSchema;
    if ($ref === undefined) Object.values(value).forEach(visit);
    else if (!used.has(nameIn($ref))) {
      used.add(nameIn($ref));
      visit(all[nameIn($ref)]);
    }
  };
  visit(schema);
  return Object.fromEntries([...used].sort().map((name) => [name, all[name]]));
}
