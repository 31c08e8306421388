// What C# needs that the model lacks: a name for each set of words, and a base class for each union of maps.

import { typeName } from '../../src/cli/schema/json-schema.js';
import { PATH_STATUS_NAMES, RAY_STATUS_NAMES } from '../../src/protocol/columns.js';
import { TIERS } from '../../src/protocol/frames.js';
import type { ClientModel, Definition, Field, Type } from './model.js';

export type Shape = Definition & { readonly fields: Field[] };

/** A union of maps. Its base class has the fields that all of them have. */
export interface Family {
  readonly name: string;
  readonly description?: string;
  readonly members: Shape[];
  /** The key whose word says which member a map is, if there is one. */
  readonly tag: string | undefined;
  readonly common: Field[];
}

/** Packed columns give these by number, so an enum keeps their order and a cast is enough. */
const NUMBERED: readonly (readonly string[])[] = [TIERS, PATH_STATUS_NAMES, RAY_STATUS_NAMES];
const TAGS = ['type', 'kind'];

export function wordsOf(type: Type | undefined): string[] | undefined {
  const isWords = type?.kind === 'literal' && type.values.every((value) => typeof value === 'string');
  return isWords ? (type.values as string[]) : undefined;
}

export function tagsOf({ fields }: Shape, tag: string): string[] {
  return wordsOf(fields.find(({ key }) => key === tag)?.type) ?? [];
}

const idOf = (words: readonly string[]): string => words.toSorted().join();

export class CsharpNames {
  readonly definitions: Map<string, Definition>;
  readonly families: Family[] = [];
  /** The words of each enum, by its name. */
  readonly enums = new Map<string, readonly string[]>();
  readonly #enumNames = new Map<string, string>();

  constructor({ types }: ClientModel) {
    this.definitions = new Map(types.map((definition) => [definition.name, definition]));
    for (const definition of types) {
      if ('alias' in definition) this.#findFamily(definition.alias, definition.name, definition.description);
      else for (const { type } of definition.fields) this.#findFamily(type);
    }
    this.#nameEnums(types.filter((definition) => 'fields' in definition));
  }

  familyOf(name: string): Family | undefined {
    return this.families.find(({ members }) => members.some((member) => member.name === name));
  }

  enumOf(words: string[]): string {
    return this.#enumNames.get(idOf(words)) as string;
  }

  /** Those that its class declares, and does not inherit. */
  ownFields({ name, fields }: Shape): Field[] {
    const inherited = this.familyOf(name)?.common ?? [];
    return fields.filter(({ key }) => !inherited.some((field) => field.key === key));
  }

  #findFamily(type: Type, name?: string, description?: string): void {
    const found = type.kind === 'list' ? type.item : type;
    if (found.kind !== 'union') return;
    const choices = found.choices.map((choice) =>
      choice.kind === 'named' ? this.definitions.get(choice.name) : undefined,
    );
    if (!choices.every((choice) => choice !== undefined && 'fields' in choice)) return;
    const [first] = choices;
    if (this.familyOf(first.name)) return;
    const tag = TAGS.find((key) => choices.every((member) => tagsOf(member, key).length > 0));
    const text = ({ key, type, isRequired }: Field): string => JSON.stringify([key, type, isRequired]);
    const common = first.fields.filter((field) =>
      choices.every(({ fields }) => fields.map(text).includes(text(field))),
    );
    if (tag) {
      const values = choices.flatMap((member) => tagsOf(member, tag));
      common.unshift({ key: tag, type: { kind: 'literal', values }, isRequired: true });
    }
    // A union with no name of its own has members that are named after its place and their tag.
    name ??= first.name.slice(0, -typeName(...tagsOf(first, tag ?? '')).length);
    this.families.push({ name: name.replace(/Result$/, ''), description, members: choices, tag, common });
  }

  /** Words that several maps share under one key are named after the key, and others after their map too. */
  #nameEnums(shapes: Shape[]): void {
    const owners = [
      ...this.families.map(({ name, common }) => ({ name, fields: common })),
      ...shapes.map((shape) => ({ name: shape.name, fields: this.ownFields(shape) })),
    ];
    const uses = owners.flatMap(({ name, fields }) =>
      fields.flatMap(({ key, type }) => wordsWithin(type).map((words) => ({ name, key, words, id: idOf(words) }))),
    );
    for (const { name, key, words, id } of uses) {
      if (this.#enumNames.has(id)) continue;
      const keys = uses.filter((use) => use.id === id).map((use) => use.key);
      const shared = keys.find((each, index) => keys.indexOf(each) < index);
      const isClear = shared && uses.every((use) => use.key !== shared || use.id === id);
      const stem = name.replace(/(Params|Info|Result)$/, '');
      const wanted = isClear ? typeName(shared) : typeName(stem, key);
      const chosen = this.definitions.has(wanted) || this.enums.has(wanted) ? typeName(name, key, 'value') : wanted;
      this.#enumNames.set(id, chosen);
      this.enums.set(chosen, NUMBERED.find((known) => idOf(known) === id) ?? words);
    }
  }
}

function wordsWithin(type: Type): string[][] {
  if (type.kind === 'list') return wordsWithin(type.item);
  if (type.kind === 'map') return wordsWithin(type.value);
  if (type.kind === 'union') return type.choices.flatMap(wordsWithin);
  const words = wordsOf(type);
  return words ? [words] : [];
}
