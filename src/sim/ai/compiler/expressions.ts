// Compiles a mind's expressions: a constant, a name, or a list of an operator and its operands. Each is read as a
// test, a number, a point or an agent, according to where it stands.
import { quote, quoteAll } from '../../../core/errors.js';
import { type MapTransform, toGamePoint, toMapSpace } from '../../../nav/map-transform.js';
import { Vector3 } from '../../../nav/vector.js';
import { id, point } from '../../../protocol/fields.js';
import type { MindDefinition } from '../../../protocol/mind-nodes.js';
import { currentPosition } from '../../body/pose.js';
import type { OwnKey } from '../blackboards.js';
import type { ThinkContext } from '../nodes/node.js';
import { distanceBetween, drawLot, NEED_SIGHT, POINTS, TESTS, VALUES } from './built-ins.js';
import { isKey, type Reference, referenceTo } from './key-references.js';
import { lookUp, MindError, type Path, parseAt } from './mind-error.js';
import { ARITHMETIC, COMPARISONS, degreeIn, TESTING, weighRules } from './operators.js';

export type Test = (thinker: ThinkContext) => boolean;
export type Value = (thinker: ThinkContext) => number;
/** Returns false if there is no such point now. */
export type Locator = (thinker: ThinkContext, out: Vector3) => boolean;
/** Returns undefined for what is no id. */
export type AgentReader = (thinker: ThinkContext) => number | undefined;

const OPERATORS = new Set([...Object.keys(ARITHMETIC), ...TESTING, 'if', 'random', 'distance', 'is', 'rules']);
/** A degree of truth holds as a test from here. */
const MIN_TRUTH = 0.5;
const vector = new Vector3();

export class Expressions {
  needsSight = false;
  private readonly keys: Readonly<Record<string, OwnKey>>;
  private readonly terms: MindDefinition['terms'];
  private readonly transform: MapTransform;
  /** Told of each part, so that the whole mind can be held to its limits. */
  private readonly count: (path: Path) => void;

  constructor(
    keys: Readonly<Record<string, OwnKey>>,
    terms: MindDefinition['terms'],
    transform: MapTransform,
    count: (path: Path) => void,
  ) {
    this.keys = keys;
    this.terms = terms;
    this.transform = transform;
    this.count = count;
  }

  test(given: unknown, path: Path): Test {
    if (typeof given === 'string') return this.namedTest(given, path);
    const operator = Array.isArray(given) ? given[0] : undefined;
    if (Array.isArray(given) && TESTING.includes(operator)) return this.operatorTest(given, path);
    const value = this.value(given, path);
    return operator === 'is' ? (thinker) => value(thinker) >= MIN_TRUTH : (thinker) => value(thinker) !== 0;
  }

  value(given: unknown, path: Path): Value {
    this.count(path);
    if (typeof given === 'boolean' || typeof given === 'number') {
      const constant = Number(given);
      return () => constant;
    }
    if (typeof given === 'string') return this.namedValue(given, path);
    if (!Array.isArray(given) || typeof given[0] !== 'string')
      throw new MindError(path, 'expected a number, a name, or a list that begins with an operator');
    const [operator] = given;
    if (Object.hasOwn(ARITHMETIC, operator)) {
      const { least, most, make } = ARITHMETIC[operator];
      return make(this.operands(given, path, least, most, 'value'));
    }
    if (!TESTING.includes(operator)) return this.otherValue(given, path);
    const test = this.operatorTest(given, path);
    return (thinker) => Number(test(thinker));
  }

  point(given: unknown, path: Path): Locator {
    this.count(path);
    const { transform } = this;
    if (typeof given === 'string' && !isKey(given)) return this.reading(POINTS, given, 'point', path);
    if (Array.isArray(given) && given[0] === 'agent') {
      const [readId] = this.operands(given, path, 1, 1, 'agent');
      return (thinker, out) => {
        const wanted = readId(thinker);
        const slot = wanted === undefined ? undefined : thinker.world.agents.slotOf(wanted);
        return slot !== undefined && Boolean(currentPosition(thinker.world, slot, out));
      };
    }
    const read = isKey(given) ? this.typedReference(given, path, true).read : this.constantPoint(given, path);
    return (thinker, out) => {
      const value = read(thinker);
      return (
        Array.isArray(value) && value.length === transform.origin.length && Boolean(toMapSpace(transform, value, out))
      );
    };
  }

  /** The same as the game's point. */
  gamePoint(given: unknown, path: Path): (thinker: ThinkContext) => number[] | undefined {
    if (Array.isArray(given) && typeof given[0] === 'number') return this.constantPoint(given, path);
    const locate = this.point(given, path);
    return (thinker) => (locate(thinker, vector) ? toGamePoint(this.transform, vector.toTuple(), 0) : undefined);
  }

  agent(given: unknown, path: Path): AgentReader {
    if (typeof given !== 'string' && !Array.isArray(given)) parseAt(id, given, path);
    // As a number, a key that is not set would be agent 0.
    const read = isKey(given) ? this.typedReference(given, path, false).read : this.value(given, path);
    return (thinker) => {
      const value = read(thinker);
      return typeof value === 'number' && value === value >>> 0 ? value + 0 : undefined;
    };
  }

  reference(name: string, path: Path): Reference {
    return referenceTo(this.keys, name, path);
  }

  ownNumber(key: string, path: Path): OwnKey {
    const own = lookUp(this.keys, key, 'blackboard key', path);
    if (typeof own.initial !== 'number') throw new MindError(path, `the blackboard key ${quote(key)} is not a number`);
    return own;
  }

  private namedTest(name: string, path: Path): Test {
    this.count(path);
    // `enemy` is -1 for nobody and 0 for agent 0, so it would hold just when it should not.
    if (!isKey(name)) return this.reading(TESTS, name, 'test', path);
    const { read } = this.typedReference(name, path, false);
    return (thinker) => Boolean(read(thinker));
  }

  private operatorTest(given: readonly unknown[], path: Path): Test {
    this.count(path);
    const operator = given[0] as string;
    if (operator === 'chance') {
      const [share] = this.operands(given, path, 1, 1, 'value');
      return (thinker) => drawLot(thinker) < share(thinker);
    }
    if (Object.hasOwn(COMPARISONS, operator)) {
      const [first, second] = this.operands(given, path, 2, 2, 'value');
      return COMPARISONS[operator](first, second);
    }
    const tests = this.operands(given, path, 1, operator === 'not' ? 1 : Infinity, 'test');
    if (operator === 'not') return (thinker) => !tests[0](thinker);
    return tests.reduce((first, second) =>
      operator === 'and'
        ? (thinker) => first(thinker) && second(thinker)
        : (thinker) => first(thinker) || second(thinker),
    );
  }

  private namedValue(name: string, path: Path): Value {
    if (!isKey(name)) {
      const read = this.reading<Value | Test>({ ...VALUES, ...TESTS }, name, 'reading', path);
      return Object.hasOwn(VALUES, name) ? (read as Value) : (thinker) => Number(read(thinker));
    }
    const { own, read } = this.typedReference(name, path, false);
    if (own === undefined) return (thinker) => Number(read(thinker)) || 0;
    const { cell } = own;
    return ({ memory, base }) => memory[base + cell];
  }

  /** Each operand is compiled once and read at most once, or nesting would double the cost at every level. */
  private otherValue(given: readonly unknown[], path: Path): Value {
    const operator = given[0] as string;
    switch (operator) {
      case 'distance': {
        const [first, second] = this.operands(given, path, 2, 2, 'point');
        return (thinker) => distanceBetween(thinker, first, second);
      }
      case 'random': {
        const [readLeast, readMost] = this.operands(given, path, 2, 2, 'value');
        return (thinker) => {
          const least = readLeast(thinker);
          return least + (readMost(thinker) - least) * drawLot(thinker);
        };
      }
      case 'if': {
        checkOperandCount(given, path, 3, 3);
        const test = this.test(given[1], [...path, 1]);
        const [yes, no] = [2, 3].map((index) => this.value(given[index], [...path, index]));
        return (thinker) => (test(thinker) ? yes(thinker) : no(thinker));
      }
      case 'is':
        checkOperandCount(given, path, 2, 2);
        return degreeIn(this.value(given[1], [...path, 1]), lookUp(this.terms, given[2], 'term', [...path, 2]));
      case 'rules':
        checkOperandCount(given, path, 1, Infinity);
        return weighRules(given.slice(1).map((rule, index) => this.rule(rule, [...path, index + 1])));
      default:
        throw new MindError([...path, 0], `there is no operator ${quote(operator)}; there are ${quoteAll(OPERATORS)}`);
    }
  }

  private rule(given: unknown, path: Path): [Value, Value] {
    if (!Array.isArray(given) || given.length !== 2)
      throw new MindError(path, 'a rule is a list of a degree and a score');
    return [this.value(given[0], [...path, 0]), this.value(given[1], [...path, 1])];
  }

  private operands<Kind extends 'test' | 'value' | 'point' | 'agent'>(
    given: readonly unknown[],
    path: Path,
    least: number,
    most: number,
    kind: Kind,
  ): ReturnType<Expressions[Kind]>[] {
    checkOperandCount(given, path, least, most);
    return given.slice(1).map((each, index) => this[kind](each, [...path, index + 1]) as ReturnType<Expressions[Kind]>);
  }

  private reading<Reading>(table: Readonly<Record<string, Reading>>, name: string, what: string, path: Path): Reading {
    this.needsSight ||= NEED_SIGHT.has(name);
    if (Object.hasOwn(this.keys, name) && !Object.hasOwn(table, name))
      throw new MindError(path, `write ${quote(`self.${name}`)} for that blackboard key`);
    return lookUp(table, name, what, path);
  }

  private constantPoint(given: unknown, path: Path): () => number[] {
    const value = checkedPoint(given, this.transform, path);
    return () => value;
  }

  private typedReference(name: string, path: Path, isPoint: boolean): Reference {
    const reference = this.reference(name, path);
    if (reference.own && isPoint !== Array.isArray(reference.own.initial))
      throw new MindError(path, `${quote(name)} is ${isPoint ? 'not ' : ''}a point`);
    return reference;
  }
}

export function checkedPoint(given: unknown, { origin: { length } }: MapTransform, path: Path): number[] {
  const value = parseAt(point, given, path);
  if (value.length !== length)
    throw new MindError(path, `a point on this map has ${length} numbers, not ${value.length}`);
  return value;
}

function checkOperandCount([operator, ...operands]: readonly unknown[], path: Path, least: number, most: number): void {
  if (operands.length >= least && operands.length <= most) return;
  const wanted = `${least} operand${least === 1 ? '' : 's'}${most > least ? ' or more' : ''}`;
  throw new MindError(path, `${quote(String(operator))} takes ${wanted}, and has ${operands.length}`);
}
