// docs/reference/calls.md, from the call table by way of its JSON Schema.

import { wholeSchema } from '../src/cli/schema/document.js';
import { definitionsUsedBy, type JsonSchema, nameIn, refTo, typeName } from '../src/cli/schema/json-schema.js';
import { LIMITS } from '../src/core/limits.js';
import { CALLS, isMethod, type Method } from '../src/protocol/calls.js';
import { id } from '../src/protocol/fields.js';

const HEAD = `# Reference

Every call, with its params and its result. \`npm run reference\` writes this page from the call table, and
[\`marchfield schema\`](commands.md#schema) prints the same as JSON Schema. [protocol.md](protocol.md) has the messages,
errors and limits.

A key with \`?\` may be left out. Where it has no default here, the page that its call links to says what then happens.
\`agents[].id\` is a key of each item of \`agents\`. A call that changes something also takes
[\`requestKey\`](operations.md#request-keys). Bounds that are only the general [limits](protocol.md#limits) are not shown.`;

/** Where a call is explained, by the first pattern that its method fits. */
const PAGES: [RegExp, string][] = [
  [/^(hello$|map\.)/, 'protocol.md#server-and-maps'],
  [/^(cluster\.|world\.migrate$)/, 'cluster.md#calls'],
  [/^(world|events)\./, 'protocol.md#worlds'],
  [/^(observers\.|triggers\.|agents\.find$)/, 'level-of-detail.md'],
  [/^(agents\.(force|transfer)|obstacles\.check)$/, 'orders.md'],
  [/^(minds\.|blackboard\.|groups\.|offers\.|agents\.explain$)/, 'minds.md'],
  [/^agents\./, 'protocol.md#agents'],
  [/^orders\./, 'protocol.md#orders'],
  [/^avatars\./, 'players.md'],
  [/^(teams|noises)\./, 'perception.md'],
  [/^(obstacles|doors|links)\./, 'protocol.md#obstacles-doors-and-links'],
  [/^(paths|rays|points)\./, 'protocol.md#queries'],
  [/^influence\./, 'influence-maps.md#calls'],
  [/^fog\./, 'fog-of-war.md#cells'],
  [/^graphs\./, 'waypoint-graphs.md'],
  [/^fields\./, 'protocol.md#fields'],
  [/^(frames\.|(un)?subscribe$)/, 'streams.md'],
];

const GENERAL_BOUNDS = new Set<number | undefined>([LIMITS.coordinate, Number.MAX_SAFE_INTEGER]);

export function reference(): string {
  const { definitions = {} } = wholeSchema();
  const methods = Object.keys(CALLS) as Method[];
  const sides = methods.flatMap((method) => [typeName(method, 'params'), typeName(method, 'result')]);
  const types = Object.entries(definitionsUsedBy(sides.map(refTo), definitions)).filter(
    ([name]) => !sides.includes(name),
  );
  const index = methods.map((method) => [link(`\`${method}\``, method), CALLS[method].summary]);
  const calls = methods.flatMap((method) => {
    const { summary, changes } = CALLS[method];
    const page = PAGES.find(([pattern]) => pattern.test(method))?.[1];
    const notes = [summary, !changes && 'It changes no map or world.', page && `See [${page.split('#')[0]}](${page}).`];
    return [
      `### ${method}`,
      notes.filter(Boolean).join(' '),
      body('Param', definitions[typeName(method, 'params')], 'It takes no params.'),
      body('Result', definitions[typeName(method, 'result')], 'The result is an empty map.'),
    ];
  });
  const described = types.flatMap(([name, type]) => [
    `### ${name}`,
    type.description,
    body('Key', type, 'An empty map.'),
  ]);
  const blocks = [HEAD, table(['Call', 'What it does'], index), '## Calls', ...calls, '## Types', ...described];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function body(heading: string, schema: JsonSchema, whenEmpty: string): string {
  if (schema.properties === undefined) return `${heading === 'Key' ? 'Type' : heading}: ${typeOf(schema)}.`;
  const rows = rowsOf(schema, '').filter(([key]) => key !== '`requestKey?`');
  rows.sort(([first], [second]) => Number(second === '`type`') - Number(first === '`type`'));
  return rows.length > 0 ? table([heading, 'Type', 'Default', 'Meaning'], rows) : whenEmpty;
}

/** The keys of a map, and those of the maps within it that have no name of their own. */
function rowsOf(schema: JsonSchema, path: string): string[][] {
  const { properties = {}, required = [], items, additionalProperties: values, anyOf = [], oneOf = [] } = schema;
  return [
    ...Object.entries(properties).flatMap(([name, part]) => {
      const key = path ? `${path}.${name}` : name;
      const usual = part.default === undefined ? '' : code(part.default);
      const row = [`\`${key}${required.includes(name) ? '' : '?'}\``, typeOf(part), usual, part.description ?? ''];
      return [row, ...rowsOf(part, key)];
    }),
    ...[items ?? []].flat().flatMap((item) => rowsOf(item, `${path}[]`)),
    ...(values ? rowsOf(values, `${path}.*`) : []),
    ...[...anyOf, ...oneOf].flatMap((choice) => rowsOf(choice, path)),
  ];
}

function typeOf(schema: JsonSchema): string {
  const { $ref, type, items, minItems = 0, maxItems, additionalProperties: values } = schema;
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if ($ref) return link(nameIn($ref), nameIn($ref));
  if (choices) return choices.map(typeOf).join(' or ');
  if (schema.enum || 'const' in schema) return (schema.enum ?? [schema.const]).map(code).join(' or ');
  if (Array.isArray(type)) return type.map((each) => typeOf({ ...schema, type: each })).join(' or ');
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

/** It leaves out the columns that are empty. */
function table(headings: string[], rows: string[][]): string {
  const isUsed = (_: string, column: number): boolean => rows.some((row) => row[column] !== '');
  const line = (cells: string[]): string =>
    `| ${cells
      .filter(isUsed)
      .map((cell) => cell.replaceAll('|', '\\|'))
      .join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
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
