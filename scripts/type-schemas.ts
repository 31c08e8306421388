// JSON Schema for types as the compiler has resolved them. A generator that reads declarations could not follow the
// call table, whose results are inferred.
import ts from 'typescript';
import { annotated, type Definitions, type JsonSchema, refTo, typeName } from '../src/cli/schema/json-schema.js';

const { TypeFlags } = ts;

export class TypeSchemas {
  /** The named types that have been met. */
  readonly definitions: Definitions = {};
  private readonly checker: ts.TypeChecker;
  private readonly owners = new Map<string, ts.Type>();

  constructor(checker: ts.TypeChecker) {
    this.checker = checker;
  }

  schemaOf(type: ts.Type, name = nameOf(type)): JsonSchema {
    if (isInteger(type)) return { type: 'integer' };
    if (type.symbol?.name === 'Uint8Array') return refTo('Bin');
    if (name === undefined || name === 'Nothing') return this.describe(type);
    const owner = this.owners.get(name);
    if (owner !== undefined && owner !== type) throw new Error(`two types in results are named ${name}`);
    if (owner === undefined) {
      this.owners.set(name, type);
      this.definitions[name] = this.documented(this.describe(type), type.aliasSymbol ?? type.symbol);
    }
    return refTo(name);
  }

  private describe(type: ts.Type): JsonSchema {
    const { checker } = this;
    if (type.flags & TypeFlags.Unknown) return {};
    if (type.flags & TypeFlags.Null) return { type: 'null' };
    if (type.flags & TypeFlags.BooleanLike) return { type: 'boolean' };
    if (type.flags & TypeFlags.NumberLike) return { type: 'number' };
    if (type.flags & TypeFlags.String) return { type: 'string' };
    if (type.isStringLiteral()) return { type: 'string', const: type.value };
    if (type.isUnion()) return this.describeUnion(type);
    if (checker.isArrayType(type) || checker.isTupleType(type)) {
      const items = checker.getTypeArguments(type as ts.TypeReference).map((item) => this.schemaOf(item));
      if (checker.isArrayType(type)) return { type: 'array', items: items[0] };
      const isUniform = items.every((item) => JSON.stringify(item) === JSON.stringify(items[0]));
      return { type: 'array', items: isUniform ? items[0] : items, minItems: items.length, maxItems: items.length };
    }
    if (type.flags & (TypeFlags.Object | TypeFlags.Intersection) && type.getCallSignatures().length === 0)
      return this.describeObject(type);
    throw new Error(`a result has the type ${checker.typeToString(type)}, which JSON Schema cannot describe`);
  }

  private describeUnion(union: ts.UnionType): JsonSchema {
    const members = union.types.filter(({ flags }) => !(flags & TypeFlags.Undefined));
    // The compiler's own order is that in which it first met each word, anywhere.
    const words = members.flatMap((member) => (member.isStringLiteral() ? [member.value] : [])).sort();
    const others = members
      .filter((member) => !member.isStringLiteral())
      .sort((first, second) => (first.flags & TypeFlags.Null) - (second.flags & TypeFlags.Null))
      .map((member) => this.schemaOf(member, nameOf(member) ?? this.variantName(member, union)));
    const all = [...(words.length > 0 ? [{ type: 'string', enum: words }] : []), ...others];
    // To the compiler a boolean is two members.
    const anyOf = [...new Map(all.map((schema) => [JSON.stringify(schema), schema])).values()];
    return anyOf.length === 1 ? anyOf[0] : { anyOf };
  }

  /** The member of `WorldEvent` whose `type` is `signal` is `SignalEvent`. */
  private variantName(member: ts.Type, union: ts.Type): string | undefined {
    const tag = member.getProperty('type');
    const kind = tag && this.checker.getTypeOfSymbol(tag);
    const lastWord = nameOf(union)?.match(/[A-Z][a-z]*$/)?.[0];
    return kind?.isStringLiteral() && lastWord ? typeName(kind.value, lastWord) : undefined;
  }

  /** It allows further keys, because results may gain some. */
  private describeObject(type: ts.Type): JsonSchema {
    const keys = type.getProperties().map((symbol) => ({ symbol, type: this.checker.getTypeOfSymbol(symbol) }));
    const values = type.getStringIndexType();
    if (values && !(values.flags & TypeFlags.Never))
      return { type: 'object', additionalProperties: this.schemaOf(values) };
    // A table of constants, as the limits are, is this release's values and no part of the protocol.
    if (keys.length > 0 && keys.every((key) => key.type.flags & TypeFlags.NumberLike && isConstant(key.symbol)))
      return { type: 'object', additionalProperties: { type: 'number' } };
    const properties = keys.map(({ symbol, type }) => [symbol.name, this.documented(this.schemaOf(type), symbol)]);
    const required = keys
      .filter(({ symbol }) => !(symbol.flags & ts.SymbolFlags.Optional))
      .map(({ symbol }) => symbol.name);
    return { type: 'object', properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
  }

  private documented(schema: JsonSchema, symbol: ts.Symbol | undefined): JsonSchema {
    const description = ts.displayPartsToString(symbol?.getDocumentationComment(this.checker)).replace(/\s+/g, ' ');
    return description ? annotated(schema, { description }) : schema;
  }
}

/** `Integer` is the one intersection that has a number in it. */
function isInteger(type: ts.Type): boolean {
  return type.isIntersection() && type.types.some(({ flags }) => flags & TypeFlags.Number);
}

function isConstant({ valueDeclaration }: ts.Symbol): boolean {
  return valueDeclaration !== undefined && ts.isPropertyAssignment(valueDeclaration);
}

/** That of an interface or an alias, unless it is generic, as `Record` and `Array` are. */
function nameOf(type: ts.Type): string | undefined {
  if (type.aliasSymbol) return type.aliasTypeArguments ? undefined : type.aliasSymbol.name;
  return type.isClassOrInterface() ? type.symbol.name : undefined;
}
