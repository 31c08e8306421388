// docs/reference/calls.md, from the call table by way of its JSON Schema.

import { basename } from 'node:path';
import { wholeSchema } from '../src/cli/schema/document.js';
import { definitionsUsedBy, type JsonSchema, nameIn, refTo, typeName } from '../src/cli/schema/json-schema.js';
import { LIMITS } from '../src/core/limits.js';
import { CALLS, isMethod, type Method } from '../src/protocol/calls.js';
import { id } from '../src/protocol/fields.js';

const HEAD = `# Calls

This page lists every call with its params and its result, and then the types that they share. \`npm run reference\` writes it
from the table of calls. [The protocol](protocol.md) has the messages, errors and limits.

A key with \`?\` may be left out. Its default stands after \`=\`, or on the page that its call links to. A call that is not marked
as read-only also takes [\`requestKey\`](../operations/recovery.md#request-keys).`;

/** Where a call is explained, by the first pattern that its method fits. */
const PAGES: [RegExp, string][] = [
  [/^map\./, 'concepts/ground/representations.md'],
  [/^(cluster\.|world\.migrate$)/, 'operations/cluster.md'],
  [/^(world|events)\./, 'concepts/worlds.md'],
  [/^observers\./, 'concepts/movement/level-of-detail.md'],
  [/^points\.find$/, 'concepts/ai/position-queries.md'],
  [/^rays\.trace$/, 'concepts/senses/sight.md'],
  [/^((paths|rays|points)\.|agents\.find$)/, 'concepts/ground/queries.md'],
  [/^(minds\.|blackboard\.|groups\.|offers\.|agents\.explain$)/, 'concepts/ai/minds.md'],
  [/^agents\.(force|mount|dismount)$/, 'concepts/movement/forces.md'],
  [/^agents\./, 'concepts/movement/agents.md'],
  [/^orders\./, 'concepts/movement/orders.md'],
  [/^avatars\./, 'concepts/movement/players.md'],
  [/^(teams|noises)\./, 'concepts/senses/perception.md'],
  [/^triggers\./, 'concepts/senses/triggers.md'],
  [/^(obstacles|doors|links)\./, 'concepts/ground/obstacles.md'],
  [/^(cells|geometry)\./, 'concepts/ground/changing-ground.md'],
  [/^influence\./, 'concepts/ai/influence-maps.md'],
  [/^fog\./, 'concepts/senses/fog-of-war.md'],
  [/^graphs\./, 'concepts/ground/waypoint-graphs.md'],
  [/^fields\./, 'concepts/ground/flow-fields.md'],
  [/^(frames\.|(un)?subscribe$)/, 'concepts/senses/streams.md'],
];

/** Keys that are listed once, under a name of their own: those that these types have in common. */
const COMMON_KEYS: Record<string, string[]> = {
  EventKeys: ['DoneEvent', 'NoiseEvent', 'RangeEvent', 'TriggerEvent'],
  FrameKeys: ['PlainFrame', 'PackedFrame', 'CompactFrame'],
  QueryKeys: [typeName('paths.find', 'params'), typeName('points.nearest', 'params'), typeName('fields.get', 'params')],
  TravelKeys: ['MoveOrder', 'ChaseOrder', 'PatrolOrder', 'WanderOrder', 'FleeOrder'],
};
/** Fewer are quicker to read than to look up. */
const MIN_SHARED_KEYS = 3;

type Key = { name: string; schema: JsonSchema };
/** A key's line, with those of the keys within it. */
type Line = string;
/** By name, the lines of each type that others may include. */
type Parts = [name: string, lines: Line[]][];

const GENERAL_BOUNDS = new Set<number | undefined>([LIMITS.coordinate, Number.MAX_SAFE_INTEGER]);

export function reference(): string {
  const { definitions = {} } = wholeSchema();
  const methods = Object.keys(CALLS) as Method[];
  const sides = methods.flatMap((method) => [typeName(method, 'params'), typeName(method, 'result')]);
  const types = Object.entries(definitionsUsedBy(sides.map(refTo), definitions)).filter(
    ([name]) => !sides.includes(name),
  );
  const linesOfType = (name: string): Line[] => keysOf(definitions[name]).map((key) => lineOf(key, []));
  const common: Parts = Object.entries(COMMON_KEYS).map(([name, [first, ...others]]) => [
    name,
    linesOfType(first).filter((line) => others.every((other) => linesOfType(other).includes(line))),
  ]);
  const parts = [...types.map(([name]): Parts[number] => [name, linesOfType(name)]), ...common]
    .filter(([, lines]) => lines.length >= MIN_SHARED_KEYS)
    .sort(([, first], [, second]) => second.length - first.length);

  const calls = methods.flatMap((method) => {
    const { summary, changes } = CALLS[method];
    const page = PAGES.find(([pattern]) => pattern.test(method))?.[1];
    const notes = [summary, !changes && 'Read-only.', page && `See [${basename(page)}](../${page}).`];
    return [
      `### ${method}`,
      notes.filter(Boolean).join(' '),
      body('Params', definitions[typeName(method, 'params')], parts),
      body('Result', definitions[typeName(method, 'result')], parts),
    ];
  });
  const described = types.flatMap(([name, type]) => {
    const smaller = parts.filter(([, lines]) => lines.length < linesOfType(name).length);
    return [`### ${name}`, type.description, type.properties ? linesOf(type, smaller).join('\n') : `${typeOf(type)}.`];
  });
  const shared = common.flatMap(([name, lines]) => [`### ${name}`, merged(lines).join('\n')]);
  const blocks = [HEAD, indexOf(methods), '## Calls', ...calls, '## Common keys', ...shared, '## Types', ...described];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** A line for each prefix. */
function indexOf(methods: Method[]): string {
  const prefixOf = (method: string): string => (method.includes('.') ? method.split('.')[0] : '');
  return [...new Set(methods.map(prefixOf))]
    .map((prefix) => methods.filter((method) => prefixOf(method) === prefix))
    .map((group) => `- ${group.map((method) => link(method, method)).join(', ')}`)
    .join('\n');
}

function body(heading: string, schema: JsonSchema, parts: Parts): string {
  if (schema.properties === undefined) return `${heading}: ${typeOf(schema)}.`;
  const lines = linesOf(schema, parts);
  return lines.length > 0 ? `${heading}:\n\n${lines.join('\n')}` : `${heading}: none.`;
}

/** The keys of a map that has no name of its own. If it has all the keys of a part, it refers to that for them. */
function linesOf(schema: JsonSchema, parts: Parts): Line[] {
  const { properties, items, additionalProperties: values, anyOf, oneOf } = schema;
  if (properties === undefined) {
    const choices = [...[items ?? []].flat(), values || {}, ...(anyOf ?? oneOf ?? [])].filter(
      (choice) => Object.keys(choice).length > 0,
    );
    const lists = [...new Set(choices.map((choice) => linesOf(choice, parts).join('\n')).filter(Boolean))];
    return lists.length > 1 ? lists.map((list, at) => `- ${at > 0 ? 'or' : 'either'}\n${indented(list)}`) : lists;
  }
  let keys = keysOf(schema);
  const included: string[] = [];
  for (const [name, lines] of parts) {
    const others = keys.filter((key) => !lines.includes(lineOf(key, [])));
    if (keys.length - others.length < lines.length) continue;
    included.push(link(name, name));
    keys = others;
  }
  const own = merged(keys.map((key) => lineOf(key, parts)));
  return included.length > 0 ? [...own, `- the keys of ${included.join(' and ')}`] : own;
}

function keysOf({ properties = {}, required = [] }: JsonSchema): Key[] {
  return Object.entries(properties)
    .filter(([name]) => name !== 'requestKey')
    .sort(([first], [second]) => Number(second === 'type') - Number(first === 'type'))
    .map(([name, schema]) => ({ name: required.includes(name) ? name : `${name}?`, schema }));
}

function lineOf({ name, schema }: Key, parts: Parts): Line {
  const byDefault = schema.default === undefined ? '' : ` = ${code(schema.default)}`;
  const meaning = schema.description ? `. ${schema.description}` : '';
  return [`- \`${name}\`: ${typeOf(schema)}${byDefault}${meaning}`, ...linesOf(schema, parts).map(indented)].join('\n');
}

/** Neighbours of which the same is said share a line. */
function merged(lines: Line[]): Line[] {
  const result: Line[] = [];
  const split = (line = ''): [string, string] => [line.slice(0, line.indexOf(':')), line.slice(line.indexOf(':'))];
  for (const line of lines) {
    const [[earlierKeys, earlierText], [key, text]] = [split(result.at(-1)), split(line)];
    if (text === earlierText) result[result.length - 1] = `${earlierKeys},${key.slice(1)}${text}`;
    else result.push(line);
  }
  return result;
}

function indented(text: string): string {
  return text.replace(/^/gm, '  ');
}

function typeOf(schema: JsonSchema): string {
  const { $ref, type, items, minItems = 0, maxItems, additionalProperties: values } = schema;
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if ($ref) return link(nameIn($ref), nameIn($ref));
  if (choices) return either(choices.map(typeOf));
  if (schema.enum || 'const' in schema) return either((schema.enum ?? [schema.const]).map(code));
  if (Array.isArray(type)) return either(type.map((each) => typeOf({ ...schema, type: each })));
  if (Array.isArray(items)) return `\\[${items.map(typeOf).join(', ')}\\]`;
  if (items)
    return `list${rangeOf(minItems || undefined, maxItems === LIMITS.batchItems ? undefined : maxItems)} of ${grouped(items)}`;
  if (type === 'object') return values && Object.keys(values).length > 0 ? `map of ${grouped(values)}` : 'map';
  if (type === 'number' || type === 'integer') return numberOf(schema);
  return type === 'null' ? 'nil' : schema.contentEncoding ? 'bin' : (type ?? 'anything');
}

function grouped(schema: JsonSchema): string {
  const text = typeOf(schema);
  return text.includes(' or ') ? `(${text})` : text;
}

function numberOf({ type, minimum, exclusiveMinimum, maximum }: JsonSchema): string {
  if (minimum === id.minValue && maximum === id.maxValue) return 'uint32';
  const [least, most] = [minimum, maximum].map((bound) =>
    GENERAL_BOUNDS.has(Math.abs(bound ?? 0)) ? undefined : bound,
  );
  if (exclusiveMinimum === undefined) return `${type}${rangeOf(least, most)}`;
  return `${type} (over ${exclusiveMinimum}${most === undefined ? '' : `, to ${most}`})`;
}

function rangeOf(least: number | undefined, most: number | undefined): string {
  if (least === undefined) return most === undefined ? '' : ` (up to ${most})`;
  return ` (${most === undefined ? `from ${least}` : least === most ? most : `${least} to ${most}`})`;
}

function either(given: string[]): string {
  const choices = [...new Set(given)];
  return choices.length > 1 ? `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}` : choices[0];
}

function link(text: string, heading: string): string {
  // Of two headings with one anchor, as `world.stats` and `WorldStats` have, the later gets a number.
  const isSecond = !isMethod(heading) && Object.keys(CALLS).some((method) => anchorOf(method) === anchorOf(heading));
  return `[${text}](#${anchorOf(heading)}${isSecond ? '-1' : ''})`;
}

function anchorOf(heading: string): string {
  return heading.toLowerCase().replaceAll('.', '');
}

function code(value: unknown): string {
  return `\`${JSON.stringify(value)}\``;
}
