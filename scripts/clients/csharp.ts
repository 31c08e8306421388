// The generated files of the C# client: a class for each map, an enum for each set of words, and a method for each call.

import { typeName } from '../../src/cli/schema/json-schema.js';
import { codecOf, type Usage, writeOf } from './csharp-codecs.js';
import { CsharpNames, type Family, type Shape, tagsOf } from './csharp-names.js';
import { type Files, GENERATED } from './files.js';
import type { CallModel, ClientModel, Field } from './model.js';

const FOLDER = 'clients/csharp/Marchfield/Generated';

export function csharpFiles(model: ClientModel): Files {
  const names = new CsharpNames(model);
  const shapes = model.types.filter((definition) => 'fields' in definition);
  const classes = (isInput: boolean): string[][] => [
    ...names.families.filter(({ members }) => members[0].isInput === isInput).map((each) => baseClassOf(each, names)),
    ...shapes.filter((shape) => shape.isInput === isInput).map((shape) => classOf(shape, model.calls, names)),
  ];
  const collections = ['System', 'System.Collections.Generic'];
  return {
    [`${FOLDER}/Params.cs`]: fileOf(collections, classes(true)),
    [`${FOLDER}/Results.cs`]: fileOf(collections, classes(false)),
    [`${FOLDER}/Enums.cs`]: fileOf([], enumsOf(names)),
    [`${FOLDER}/Calls.cs`]: fileOf(['System.Threading', 'System.Threading.Tasks'], callsOf(model.calls, names)),
  };
}

function fileOf(usings: string[], declarations: string[][]): string {
  const head = [`// ${GENERATED}`, '#nullable enable', ...usings.map((name) => `using ${name};`), ''];
  return `${[...head, ...block('namespace Marchfield', ...declarations)].join('\n')}\n`;
}

/** Its parts stand an empty line apart. */
function block(head: string, ...parts: string[][]): string[] {
  const lines = parts.filter((part) => part.length > 0).flatMap((part, index) => (index > 0 ? ['', ...part] : part));
  return [head, '{', ...lines.map((line) => line && `    ${line}`), '}'];
}

function comment(...sentences: (string | false | undefined)[]): string[] {
  const text = sentences.filter(Boolean).join(' ').replace(/\s+/g, ' ');
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return text ? [`/// <summary>${escaped.replace(/`([^`]*)`/g, '<c>$1</c>')}</summary>`] : [];
}

function enumsOf({ enums }: CsharpNames): string[][] {
  const tables = [...enums].map(
    ([name, words]) => `public static readonly string[] ${name} = { ${words.map((word) => `"${word}"`).join(', ')} };`,
  );
  return [
    ...[...enums].map(([name, words]) => [
      `public enum ${name} : byte { ${words.map((word) => typeName(word)).join(', ')}, Unknown = 255 }`,
    ]),
    [
      ...comment('What each enum is on the wire. A word of a later release is `Unknown`.'),
      ...block('internal static class Words', tables),
    ],
  ];
}

/** A kind that this release does not know is read as the base class. */
function baseClassOf({ name, description, members, tag, common }: Family, names: CsharpNames): string[] {
  const cases = members.map((member) => {
    const words = tagsOf(member, tag ?? '').map((word) => `"${word}"`);
    return `    ${words.join(' or ')} => new ${member.name}(),`;
  });
  const readOne = [
    `internal static ${name} ReadOne(Reader r) => r.Message<${name}>(r.Tag("${tag}") switch`,
    ...['{', ...cases, `    _ => new ${name}(),`, '});'],
  ];
  const unset = tag
    ? `=> ${typeName(tag)} = ${names.enumOf(members.flatMap((member) => tagsOf(member, tag)))}.Unknown;`
    : '{ }';
  const parts = membersOf(common, { owner: name, isInput: members[0].isInput }, names);
  const kinds = `It is one of ${members.map((member) => `\`${member.name}\``).join(', ')}.`;
  const head = `public partial class ${name} : Message`;
  return [
    ...comment(description, kinds),
    ...block(head, [`internal ${name}() ${unset}`], ...parts, tag ? readOne : []),
  ];
}

function classOf(shape: Shape, calls: CallModel[], names: CsharpNames): string[] {
  const { name, description, isInput, fields } = shape;
  const call = calls.find(({ params }) => params === name);
  const family = names.familyOf(name);
  const parts = membersOf(names.ownFields(shape), { owner: name, isInput }, names);
  const bases = [call ? `Request<${resultOf(call, names).type}>` : (family?.name ?? 'Message')];
  if (call && fields.some(({ key }) => key === 'subscription')) bases.push('IOnSubscription');
  const own = call ? requestMembers(call, shape, names) : family?.tag ? [constructorOf(shape, family, names)] : [];
  return [
    ...comment(description ?? call?.summary),
    ...block(`public sealed class ${name} : ${bases.join(', ')}`, own, ...parts),
  ];
}

/** A caller must choose the tag of a class that has several. */
function constructorOf(shape: Shape, { tag = '', members }: Family, names: CsharpNames): string {
  const [words, property] = [tagsOf(shape, tag), typeName(tag)];
  const tags = names.enumOf(members.flatMap((member) => tagsOf(member, tag)));
  if (words.length === 1) return `public ${shape.name}() => ${property} = ${tags}.${typeName(words[0])};`;
  return `public ${shape.name}(${tags} ${tag} = ${tags}.Unknown) => ${property} = ${tag};`;
}

function resultOf({ result }: CallModel, names: CsharpNames) {
  return codecOf({ kind: 'named', name: result }, { owner: result, isInput: false }, names);
}

function requestMembers(call: CallModel, { fields }: Shape, names: CsharpNames): string[] {
  const worlds = ['world', 'toWorld'].map((name) => (fields.some(({ key }) => key === name) ? typeName(name) : 'null'));
  return [
    `internal override string Method => "${call.method}";`,
    ...(call.changes ? ['internal override bool LacksKey => RequestKey == null;'] : []),
    ...(worlds[0] === 'null'
      ? []
      : [`internal override (string? World, string? ToWorld) WorldNames => (${worlds.join(', ')});`]),
    `internal override object ReadResult(Reader r) => ${resultOf(call, names).read};`,
  ];
}

/** The properties, and the methods that write and read them. */
function membersOf(fields: Field[], usage: Usage, names: CsharpNames): string[][] {
  if (fields.length === 0) return [];
  const all = fields.map((field) => memberOf({ ...usage, field }, names));
  const cases = [...all.map(({ read }) => read), 'default: base.Read(r, key); break;'];
  const isDerived = names.familyOf(usage.owner) !== undefined;
  return [
    all.flatMap(({ property }) => property),
    block('internal override void Write(Writer w)', [
      ...(isDerived ? ['base.Write(w);'] : []),
      ...all.map(({ write }) => write),
    ]),
    block('internal override void Read(Reader r, string key)', block('switch (key)', cases)),
  ];
}

function memberOf(usage: Usage & { field: Field }, names: CsharpNames) {
  const { key, type, isRequired, description, default: defaultValue } = usage.field;
  const codec = codecOf(type, usage, names);
  const name = typeName(key) === usage.owner ? typeName(key, 'value') : typeName(key);
  const mayBeNull = !isRequired || codec.isNullable;
  const isCollection = usage.isInput && /^(List|Dictionary)</.test(codec.type);
  const initial = mayBeNull || codec.isStruct ? '' : isCollection ? ' = new();' : ' = null!;';
  const notes = [
    description?.replace(/(?<![.?])$/, '.'),
    codec.note,
    usage.isInput && isRequired && 'Required.',
    defaultValue !== undefined && `The default is ${JSON.stringify(defaultValue)}.`,
  ];
  const writer = `w.Key("${key}")`;
  return {
    property: [...comment(...notes), `public ${codec.type}${mayBeNull ? '?' : ''} ${name} { get; set; }${initial}`],
    write: isRequired
      ? `${writer}.${writeOf(codec, name)};`
      : `if (${name} != null) ${writer}.${codec.write(codec.isStruct ? `${name}.Value` : name)};`,
    read: `case "${key}": ${name} = ${codec.read}; break;`,
  };
}

function callsOf(calls: CallModel[], names: CsharpNames): string[][] {
  const groups = [...new Set(calls.flatMap(({ group }) => group ?? []))];
  const methodsOf = (group: string | undefined): string[][] =>
    calls.filter((call) => call.group === group).map((call) => methodOf(call, names));
  const properties = groups.map((group) => `public ${typeName(group, 'calls')} ${typeName(group)} => new(this);`);
  const structs = groups.map((group) => {
    const name = typeName(group, 'calls');
    const state = ['private readonly Client client;', '', `internal ${name}(Client client) => this.client = client;`];
    return block(`public readonly struct ${name}`, state, ...methodsOf(group));
  });
  return [block('public sealed partial class Client', properties, ...methodsOf(undefined)), ...structs];
}

function methodOf(call: CallModel, names: CsharpNames): string[] {
  const { group, verb, summary, params } = call;
  const needsNone = (names.definitions.get(params) as Shape).fields.every(({ isRequired }) => !isRequired);
  const [parameter, argument] = needsNone
    ? [`${params}? request = null`, `request ?? new ${params}()`]
    : [`${params} request`, 'request'];
  return [
    ...comment(summary),
    `public Task<${resultOf(call, names).type}> ${typeName(verb)}Async(${parameter}, CancellationToken cancellation = default) =>`,
    `    ${group ? 'client.' : ''}CallAsync(${argument}, cancellation);`,
  ];
}
