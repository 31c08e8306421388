// The generated modules of the Python client: a TypedDict for each map, and a method for each call.

import { typeName } from '../../src/cli/schema/json-schema.js';
import { PATH_STATUS_NAMES, RAY_STATUS_NAMES, typeOfColumn } from '../../src/protocol/columns.js';
import { type Files, GENERATED } from './files.js';
import type { CallModel, ClientModel, Definition, Field, Type } from './model.js';

const PACKAGE = 'clients/python/src/marchfield';

/** The keys of the protocol that Python does not take as a name. */
const KEYWORDS = new Set('and as class for from global if in is lambda not or pass return while with'.split(' '));
const SCALARS = { string: 'str', integer: 'int', number: 'float', boolean: 'bool', nil: 'None', any: 'Any' };
/** The client adds to these groups: `client.frames(…)` opens a stream, beside `client.frames.pull(…)`. */
const CALLABLE_GROUPS = ['frames', 'events'];

/** As in Python's module `array`, by the name of the typed array. */
const TYPE_CODES: Record<string, string> = { Uint8Array: 'B', Uint32Array: 'I', Float64Array: 'd' };

export function pythonFiles(model: ClientModel): Files {
  return { [`${PACKAGE}/types.py`]: typesModule(model), [`${PACKAGE}/_calls.py`]: callsModule(model) };
}

/** The bins within a `columns`, which the client packs and unpacks. */
function columnsIn(types: Definition[]): Field[] {
  const fields = types.flatMap((type) => ('fields' in type ? type.fields : []));
  const names = fields.flatMap(({ key, type }) => (key === 'columns' && type.kind === 'named' ? type.name : []));
  return types
    .flatMap((type) => (names.includes(type.name) && 'fields' in type ? type.fields : []))
    .filter(({ type }) => type.kind === 'named' && type.name === 'Bin');
}

function typeCodeOf({ key }: Field): string {
  return TYPE_CODES[typeOfColumn(key).from([]).constructor.name];
}

function moduleOf(doc: string, imports: string, blocks: string[]): string {
  return `# ${GENERATED}\n"""${doc}"""\n\n${[imports, ...blocks].join('\n\n\n')}\n`;
}

function typesModule({ calls, types }: ClientModel): string {
  const params = new Set(calls.map((call) => call.params));
  const imports = `from array import array
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, Union

Buffer: TypeAlias = Union[bytes, bytearray, memoryview, "array[Any]"]
"""What a call takes as bin."""`;
  // A result's bin is always `bytes`, so the schema's one name for both ways is left out.
  const columns = columnsIn(types);
  const blocks = types
    .filter(({ name }) => name !== 'Bin')
    .map((type) => definitionOf(type, params.has(type.name), columns));
  return moduleOf('The params and the result of every call. At run time they are plain dicts.', imports, blocks);
}

function definitionOf(definition: Definition, isKeywordArguments: boolean, columns: Field[]): string {
  const { name, description, isInput } = definition;
  if ('alias' in definition)
    return [`${name}: TypeAlias = ${hintOf(definition.alias, isInput)}`, ...docstring(description)].join('\n');
  const fields = definition.fields.map((field) =>
    isKeywordArguments && KEYWORDS.has(field.key) ? { ...field, key: `${field.key}_` } : field,
  );
  const hint = (field: Field): string => {
    const value = columns.includes(field) ? columnHintOf(field, isInput) : hintOf(field.type, isInput);
    return field.isRequired ? value : `NotRequired[${value}]`;
  };
  if (fields.some(({ key }) => KEYWORDS.has(key) || !/^[a-z]\w*$/i.test(key))) {
    const entries = fields.map((field) => `"${field.key}": ${hint(field)},`);
    return [`${name} = TypedDict("${name}", {`, ...indented(entries), '})', ...docstring(description)].join('\n');
  }
  const members = fields.flatMap((field) => [`${field.key}: ${hint(field)}`, ...docstring(noteOf(field))]);
  const body = [...docstring(description), ...members];
  return [`class ${name}(TypedDict):`, ...indented(body.length > 0 ? body : ['pass'])].join('\n');
}

function columnHintOf(field: Field, isInput: boolean): string {
  return `${isInput ? 'Buffer | ' : ''}Sequence[${typeCodeOf(field) === 'd' ? 'float' : 'int'}]`;
}

function noteOf({ description, default: defaultValue }: Field): string {
  return [description, defaultValue !== undefined && `The default is ${literalOf(defaultValue)}.`]
    .filter(Boolean)
    .join(' ');
}

/** A caller may give any sequence or mapping, and gets lists and dicts. */
function hintOf(type: Type, isInput: boolean): string {
  const hint = (part: Type): string => hintOf(part, isInput);
  switch (type.kind) {
    case 'named':
      return type.name === 'Bin' ? hint({ kind: 'bin' }) : type.name;
    case 'bin':
      return isInput ? 'Buffer' : 'bytes';
    case 'literal':
      return `Literal[${type.values.map(literalOf).join(', ')}]`;
    case 'list':
      return `${isInput ? 'Sequence' : 'list'}[${hint(type.item)}]`;
    case 'tuple':
      return hint({ kind: 'list', item: { kind: 'union', choices: type.items } });
    case 'map':
      return `${isInput ? 'Mapping' : 'dict'}[str, ${hint(type.value)}]`;
    case 'union':
      return [...new Set(type.choices.map(hint))].join(' | ');
    default:
      return SCALARS[type.kind];
  }
}

function literalOf(value: unknown): string {
  return typeof value === 'boolean' ? (value ? 'True' : 'False') : JSON.stringify(value);
}

function callsModule({ calls, types }: ClientModel): string {
  const groups = [...new Set(calls.flatMap(({ group }) => group ?? []))];
  const methodsOf = (group: string | undefined): string[] =>
    calls.filter((call) => call.group === group).flatMap((call) => ['', ...methodOf(call)]);
  const codes = new Set(columnsIn(types).map((field) => `"${field.key}": "${typeCodeOf(field)}",`));
  const imports = `from __future__ import annotations

from asyncio import Future
from collections.abc import Callable, Mapping
from typing import Any, Literal, Unpack

from . import types

CHANGING = frozenset({
${indented(calls.filter(({ changes }) => changes).map(({ method }) => `"${method}",`)).join('\n')}
})
"""The calls that change something, and so take a request key."""

TYPE_CODES: dict[str, Literal["B", "I", "d"]] = {
${indented([...codes]).join('\n')}
}
"""Of the packed columns, by name."""

PATH_STATUS_NAMES = (${PATH_STATUS_NAMES.map(literalOf).join(', ')})
RAY_STATUS_NAMES = (${RAY_STATUS_NAMES.map(literalOf).join(', ')})
"""By their number in a result's column of that status."""`;
  const base = `class Group:
    def __init__(self, call: Callable[[str, Mapping[str, Any]], Future[Any]]) -> None:
        self._call = call`;
  const classes = groups.map((group) =>
    [`class ${typeName(group, 'calls')}(Group):`, ...indented(methodsOf(group).slice(1))].join('\n'),
  );
  const attributes = groups
    .filter((group) => !CALLABLE_GROUPS.includes(group))
    .map((group) => `self.${group} = ${typeName(group, 'calls')}(call)`);
  const root = [
    'def __init__(self, call: Callable[[str, Mapping[str, Any]], Future[Any]]) -> None:',
    ...indented(['super().__init__(call)', ...attributes]),
    ...methodsOf(undefined),
  ];
  const all = ['class Calls(Group):', ...indented(root)].join('\n');
  return moduleOf('Every call as a method.', imports, [base, ...classes, all]);
}

function methodOf({ method, verb, summary, params, result }: CallModel): string[] {
  return [
    `def ${verb}(self, **params: Unpack[types.${params}]) -> Future[types.${result}]:`,
    ...indented([...docstring(summary), `return self._call("${method}", params)`]),
  ];
}

function docstring(text: string | undefined): string[] {
  return text ? [`"""${text.replace(/\s+/g, ' ').replace(/\\|"(?="|$)/g, '\\$&')}"""`] : [];
}

function indented(lines: string[]): string[] {
  return lines.map((line) => line && `    ${line}`);
}
