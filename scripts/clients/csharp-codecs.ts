// The C# type of each type of the model, and the code that reads and writes it.

import { typeOfColumn } from '../../src/protocol/columns.js';
import { type CsharpNames, wordsOf } from './csharp-names.js';
import type { Field, Type } from './model.js';

export interface Codec {
  /** Without a `?`. */
  readonly type: string;
  readonly isStruct?: boolean;
  /** Whether it may be nil on the wire. */
  readonly isNullable?: boolean;
  /** An expression that reads from `r`. */
  readonly read: string;
  /** A method call on a writer. */
  readonly write: (value: string) => string;
  /** What the type does not say. */
  readonly note?: string;
}

/** Where a type stands. */
export interface Usage {
  readonly owner: string;
  readonly isInput: boolean;
  readonly field?: Field;
}

const ELEMENTS: Record<string, string> = { uint8: 'byte', uint32: 'uint', float32: 'float', float64: 'double' };

function plain(type: string, method: string, isStruct = true): Codec {
  return { type, isStruct, read: `r.${method}()`, write: (value) => `${method}(${value})` };
}

const ANY: Codec = { ...plain('object', 'Any', false), isNullable: true };
const SCALARS = {
  string: plain('string', 'String', false),
  // An id goes up to 2^32 - 1 and a tick to 2^53, and one type for all spares the casts.
  integer: plain('long', 'Long'),
  number: plain('double', 'Double'),
  boolean: plain('bool', 'Bool'),
  nil: ANY,
  any: ANY,
};

export function codecOf(type: Type, usage: Usage, names: CsharpNames): Codec {
  const within = (part: Type): Codec => codecOf(part, usage, names);
  switch (type.kind) {
    case 'named':
      return namedCodec(type.name, usage, names);
    case 'bin':
      return binCodec(usage);
    case 'literal': {
      const words = wordsOf(type);
      if (words) return enumCodec(names.enumOf(words));
      return {
        ...(typeof type.values[0] === 'number' ? SCALARS.number : ANY),
        note: `It is ${type.values.join(' or ')}.`,
      };
    }
    case 'list':
      return holderOf('List', (item) => `List<${item}>`, within(type.item));
    case 'map':
      return holderOf('Map', (item) => `Dictionary<string, ${item}>`, within(type.value));
    case 'tuple': {
      const items = type.items.map(within);
      if (items.length !== 2 || items[0].type !== items[1].type) return ANY;
      return { ...holderOf('Pair', (item) => `(${item}, ${item})`, items[0]), isStruct: true };
    }
    case 'union': {
      const choices = type.choices.filter(({ kind }) => kind !== 'nil');
      const isNullable = choices.length < type.choices.length;
      if (choices.length === 1) return { ...within(choices[0]), isNullable };
      const family = choices[0].kind === 'named' ? names.familyOf(choices[0].name) : undefined;
      if (family) return { ...classCodec(family.name, `${family.name}.ReadOne(r)`), isNullable };
      return { ...ANY, note: `It is ${choices.map((choice) => phraseOf(choice, within)).join(', or ')}.` };
    }
    default:
      return SCALARS[type.kind];
  }
}

function namedCodec(name: string, usage: Usage, names: CsharpNames): Codec {
  if (name === 'Point') return plain('Point', 'Point');
  const definition = names.definitions.get(name);
  if (definition && 'alias' in definition) return codecOf(definition.alias, usage, names);
  return classCodec(name, `r.Message(new ${name}())`);
}

function classCodec(type: string, read: string): Codec {
  return { type, read, write: (value) => `Message(${value})` };
}

function enumCodec(type: string): Codec {
  const words = `Words.${type}`;
  return { type, isStruct: true, read: `(${type})r.Word(${words})`, write: (value) => `Word((int)${value}, ${words})` };
}

/** A caller may give part of an array that it reuses, and gets arrays, which an async method can hold. */
function binCodec({ owner, isInput, field }: Usage): Codec {
  const column = field && owner.endsWith('Columns') ? typeOfColumn(field.key).name : '';
  const stated = /^(uint|float)\d+/.exec(field?.description ?? '')?.[0];
  const element = ELEMENTS[stated ?? column.replace('Array', '').toLowerCase()] ?? 'byte';
  const type = isInput ? `ReadOnlyMemory<${element}>` : `${element}[]`;
  const read = isInput ? `new ${type}(r.Bin<${element}>())` : `r.Bin<${element}>()`;
  return { type, isStruct: isInput, read, write: (value) => `Bin<${element}>(${value})` };
}

function holderOf(method: string, typeOf: (item: string) => string, item: Codec): Codec {
  const type = item.isNullable ? `${item.type}?` : item.type;
  const read = item.isNullable && item.type !== 'object' ? `r.Nil() ? default(${type}) : ${item.read}` : item.read;
  return {
    type: typeOf(type),
    read: `r.${method}(r => ${read})`,
    write: (value) => `${method}(${value}, (w, item) => w.${writeOf(item, 'item')})`,
    note: item.note?.replace(/^It is/, 'Each is'),
  };
}

/** It writes nil for null. */
export function writeOf({ isNullable, isStruct, write }: Codec, value: string): string {
  return isNullable && isStruct ? `Optional(${value}, (w, value) => w.${write('value')})` : write(value);
}

function phraseOf(type: Type, codec: (type: Type) => Codec): string {
  const bare = (part: Type): string =>
    part.kind === 'literal' ? part.values.map((value) => JSON.stringify(value)).join(' or ') : codec(part).type;
  return type.kind === 'tuple' ? `(${type.items.map(bare).join(', ')})` : bare(type);
}
