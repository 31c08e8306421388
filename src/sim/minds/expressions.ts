// Compiles a mind's expressions: a constant, a name, or a list of an operator and its operands. Each is read as a
// test, a number or a point, according to where it stands.
import { quote, quoteAll } from '../../core/errors.js';
import { type Frame, pointFromSpot, spotFromPoint } from '../../nav/frame.js';
import { Spot } from '../../nav/spot.js';
import { point } from '../../protocol/fields.js';
import type { BoardValue, MindDefinition } from '../../protocol/mind-nodes.js';
import { placeOf } from '../lod/pose.js';
import { type Board, type OwnKey, readOwn, writeOwn, writeShared } from './blackboards.js';
import type { Thinker } from './node.js';
import { ARITHMETIC, COMPARISONS, degreeIn, weighRules } from './operators.js';
import { distanceBetween, drawLot, NEED_SIGHT, POINTS, TESTS, VALUES } from './readings.js';
import { lookUp, MindFault, type Path, parseAt } from './site.js';

export type Test = (thinker: Thinker) => boolean;
export type Value = (thinker: Thinker) => number;
/** Returns false if there is no such point now. */
export type Locator = (thinker: Thinker, out: Spot) => boolean;

type Reference =
  { readonly own: OwnKey } | { readonly key: string; readonly boardOf: (thinker: Thinker) => Board | undefined };

const BOARDS = {
  group: ({ world, slot, group }: Thinker): Board | undefined => (group ?? world.groups.of(world, slot))?.board,
  world: ({ world }: Thinker): Board => world.minds.board,
};
const TESTING = ['not', 'and', 'or', 'chance', ...Object.keys(COMPARISONS)];
const OTHER_OPERATORS = ['if', 'random', 'distance', 'is', 'rules'];
const spot = new Spot();

export class Expressions {
  needsSight = false;
  private readonly keys: Readonly<Record<string, OwnKey>>;
  private readonly terms: MindDefinition['terms'];
  private readonly frame: Frame;
  /** Told of each part, so that the whole mind can be held to its limits. */
  private readonly count: (path: Path) => void;

  constructor(
    keys: Readonly<Record<string, OwnKey>>,
    terms: MindDefinition['terms'],
    frame: Frame,
    count: (path: Path) => void,
  ) {
    this.keys = keys;
    this.terms = terms;
    this.frame = frame;
    this.count = count;
  }

  test(given: unknown, path: Path): Test {
    if (typeof given === 'string' && Object.hasOwn(TESTS, given)) return this.reading(TESTS, given, path);
    const operator = Array.isArray(given) ? given[0] : undefined;
    if (!Array.isArray(given) || !TESTING.includes(operator)) {
      const value = this.value(given, path);
      // A degree of truth holds from a half.
      const isFuzzy = operator === 'is';
      return (thinker) => (isFuzzy ? value(thinker) >= 0.5 : value(thinker) !== 0);
    }
    this.count(path);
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

  value(given: unknown, path: Path): Value {
    this.count(path);
    if (typeof given === 'boolean' || (typeof given === 'number' && Number.isFinite(given))) {
      const constant = Number(given);
      return () => constant;
    }
    if (typeof given === 'string') return this.namedValue(given, path);
    if (!Array.isArray(given) || typeof given[0] !== 'string')
      throw new MindFault(path, 'expected a number, a name, or a list that begins with an operator');
    const [operator] = given;
    if (Object.hasOwn(ARITHMETIC, operator)) {
      const { least, most, make } = ARITHMETIC[operator];
      return make(this.operands(given, path, least, most, 'value'));
    }
    if (!TESTING.includes(operator)) return this.otherValue(given, path);
    const test = this.test(given, path);
    return (thinker) => Number(test(thinker));
  }

  point(given: unknown, path: Path): Locator {
    this.count(path);
    const { frame } = this;
    if (typeof given === 'string' && !given.includes('.')) return this.reading(POINTS, given, path);
    if (Array.isArray(given) && given[0] === 'agent') {
      const [id] = this.operands(given, path, 1, 1, 'value');
      return (thinker, out) => {
        const wanted = id(thinker);
        const slot = wanted === wanted >>> 0 ? thinker.world.agents.slotOf(wanted) : undefined;
        return slot !== undefined && Boolean(placeOf(thinker.world, slot, out));
      };
    }
    const read =
      typeof given === 'string' ? this.reader(this.reference(given, path, true)) : this.constantPoint(given, path);
    return (thinker, out) => {
      const value = read(thinker);
      return Array.isArray(value) && value.length === frame.origin.length && Boolean(spotFromPoint(frame, value, out));
    };
  }

  /** The same as the game's point. */
  gamePoint(given: unknown, path: Path): (thinker: Thinker) => number[] | undefined {
    if (Array.isArray(given) && typeof given[0] === 'number') return this.constantPoint(given, path);
    const locate = this.point(given, path);
    return (thinker) => (locate(thinker, spot) ? pointFromSpot(this.frame, spot.toTuple(), 0) : undefined);
  }

  /** Writes a key. The function returns false if there is no such point, no group, or no room. */
  assignment(key: string, given: unknown, path: Path): Test {
    const reference = this.reference(key, [...path, 'key'], undefined);
    const read = this.typedAs('own' in reference ? reference.own.initial : this.sampleOf(given), given, [
      ...path,
      'value',
    ]);
    return (thinker) => {
      const value = read(thinker);
      if (value === undefined) return false;
      if ('own' in reference) writeOwn(thinker, reference.own, value);
      const board = 'own' in reference ? undefined : reference.boardOf(thinker);
      return 'own' in reference || (board !== undefined && writeShared(board, reference.key, value));
    };
  }

  ownNumber(key: string, path: Path): OwnKey {
    const own = lookUp(this.keys, key, 'blackboard key', path);
    if (typeof own.initial !== 'number') throw new MindFault(path, `the blackboard key ${quote(key)} is not a number`);
    return own;
  }

  private typedAs(sample: BoardValue, given: unknown, path: Path): (thinker: Thinker) => BoardValue | undefined {
    if (Array.isArray(sample)) return this.gamePoint(given, path);
    return typeof sample === 'boolean' ? this.test(given, path) : this.value(given, path);
  }

  /** A value of the type that an expression has by its looks. */
  private sampleOf(given: unknown): BoardValue {
    const head = Array.isArray(given) ? given[0] : given;
    if (Array.isArray(given) ? typeof head === 'number' || head === 'agent' : Object.hasOwn(POINTS, String(head)))
      return [];
    if (typeof given === 'string' && given.startsWith('self.')) return this.keys[given.slice(5)]?.initial ?? 0;
    return typeof given === 'boolean' || TESTING.includes(head) || Object.hasOwn(TESTS, String(head)) ? false : 0;
  }

  private namedValue(name: string, path: Path): Value {
    if (!name.includes('.')) {
      const read = this.reading<Value | Test>({ ...VALUES, ...TESTS }, name, path);
      return Object.hasOwn(VALUES, name) ? (read as Value) : (thinker) => Number(read(thinker));
    }
    const reference = this.reference(name, path, false);
    if ('own' in reference) {
      const { cell } = reference.own;
      return ({ memory, base }) => memory[base + cell];
    }
    const read = this.reader(reference);
    return (thinker) => Number(read(thinker)) || 0;
  }

  private otherValue(given: readonly unknown[], path: Path): Value {
    const [operator] = given;
    if (operator === 'distance') {
      const [first, second] = this.operands(given, path, 2, 2, 'point');
      return (thinker) => distanceBetween(thinker, first, second);
    }
    if (operator === 'random') {
      const [least, most] = this.operands(given, path, 2, 2, 'value');
      return (thinker) => least(thinker) + (most(thinker) - least(thinker)) * drawLot(thinker);
    }
    if (operator === 'if') {
      const [, yes, no] = this.operands(given, path, 3, 3, 'value');
      const test = this.test(given[1], [...path, 1]);
      return (thinker) => (test(thinker) ? yes(thinker) : no(thinker));
    }
    if (operator === 'is') {
      const [value] = this.operands(given.slice(0, -1), path, 1, 1, 'value');
      return degreeIn(value, lookUp(this.terms, given[2], 'term', [...path, 2]));
    }
    if (operator === 'rules')
      return weighRules(given.slice(1).map((rule, index) => this.rule(rule, [...path, index + 1])));
    const known = new Set([...Object.keys(ARITHMETIC), ...TESTING, ...OTHER_OPERATORS]);
    throw new MindFault([...path, 0], `there is no operator ${quote(String(operator))}; there are ${quoteAll(known)}`);
  }

  private rule(given: unknown, path: Path): [Value, Value] {
    if (!Array.isArray(given) || given.length !== 2)
      throw new MindFault(path, 'a rule is a list of a degree and a score');
    return [this.value(given[0], [...path, 0]), this.value(given[1], [...path, 1])];
  }

  private operands<Kind extends 'test' | 'value' | 'point'>(
    given: readonly unknown[],
    path: Path,
    least: number,
    most: number,
    kind: Kind,
  ): ReturnType<Expressions[Kind]>[] {
    const count = given.length - 1;
    if (count < least || count > most)
      throw new MindFault(
        path,
        `${quote(String(given[0]))} takes ${least}${most > least ? ' or more' : ''} here, and has ${count}`,
      );
    return given.slice(1).map((each, index) => this[kind](each, [...path, index + 1]) as ReturnType<Expressions[Kind]>);
  }

  private reading<Reading>(table: Readonly<Record<string, Reading>>, name: string, path: Path): Reading {
    this.needsSight ||= NEED_SIGHT.has(name);
    return lookUp(table, name, table === POINTS ? 'point' : 'reading', path);
  }

  private constantPoint(given: unknown, path: Path): () => number[] {
    const value = parseAt(point, given, path);
    const { length } = this.frame.origin;
    if (value.length !== length)
      throw new MindFault(path, `a point on this map has ${length} numbers, not ${value.length}`);
    return () => value;
  }

  private reference(name: string, path: Path, isPoint: boolean | undefined): Reference {
    const [scope, key] = [name.slice(0, name.indexOf('.')), name.slice(name.indexOf('.') + 1)];
    if (scope === 'group' || scope === 'world') return { key, boardOf: BOARDS[scope] };
    if (scope !== 'self')
      throw new MindFault(
        path,
        `a blackboard key begins with "self.", "group." or "world.", and ${quote(name)} does not`,
      );
    const own = lookUp(this.keys, key, 'blackboard key', path);
    if (isPoint !== undefined && isPoint !== Array.isArray(own.initial))
      throw new MindFault(path, `${quote(name)} is ${isPoint ? 'not ' : ''}a point`);
    return { own };
  }

  private reader(reference: Reference): (thinker: Thinker) => BoardValue | undefined {
    if ('own' in reference) return (thinker) => readOwn(thinker, reference.own);
    return (thinker) => reference.boardOf(thinker)?.get(reference.key);
  }
}
