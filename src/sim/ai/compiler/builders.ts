// How each node of a definition becomes one of the few that run.
import { clamp } from '../../../core/geometry.js';
import type { NodeOf, NodeType } from '../../../protocol/mind-nodes.js';
import {
  asking,
  forgetting,
  ordering,
  ownerOf,
  type SubjectMaker,
  signalling,
  testing,
  waiting,
} from '../nodes/actions.js';
import { atOnce, byLot, byPriority, byScore, inTurn, type Option } from '../nodes/composites.js';
import { cooled, type Goal, growing, guarded, inverted, repeated, timed } from '../nodes/decorators.js';
import { FAILURE, Node, type Status, SUCCESS, type ThinkContext } from '../nodes/node.js';
import { machine, type Transition } from '../nodes/state-machine.js';
import { using } from '../nodes/use-offer.js';
import type { Compiler } from './compiler.js';
import type { Test, Value } from './expressions.js';
import { lookUp, MindError, type Path } from './mind-error.js';
import { compileOrder } from './order-specs.js';
import { compileSetting } from './set-key.js';

export type Builder<Type extends NodeType = NodeType> = (compiler: Compiler, given: NodeOf<Type>, path: Path) => Node;

const ENDINGS = { success: SUCCESS, failure: FAILURE } as const;

export const BUILDERS: { [Type in NodeType]: Builder<Type> } = {
  sequence: (compiler, given, path) => inTurn(compiler.layout, compiler.children(given, path), SUCCESS),
  selector: (compiler, given, path) => inTurn(compiler.layout, compiler.children(given, path), FAILURE),
  priority: (compiler, given, path) => byPriority(compiler.layout, compiler.children(given, path)),
  parallel: (compiler, given, path) =>
    atOnce(compiler.layout, compiler.children(given, path), given.succeed === 'all' ? FAILURE : SUCCESS),
  random(compiler, given, path) {
    const { children, weights = children.map(() => 1) } = given;
    if (weights.length !== children.length)
      throw new MindError([...path, 'weights'], `there are ${children.length} children`);
    return byLot(compiler.layout, compiler.children(given, path), weights);
  },

  guard: (compiler, given, path) =>
    guarded(compiler.layout, testOf(compiler, given, path), compiler.child(given, path)),
  invert: (compiler, given, path) => inverted(compiler.layout, compiler.child(given, path)),
  repeat: (compiler, given, path) =>
    repeated(
      compiler.layout,
      compiler.child(given, path),
      given.times ?? Infinity,
      given.until && ENDINGS[given.until],
    ),
  cooldown: (compiler, given, path) => cooled(compiler.layout, compiler.child(given, path), given.seconds),
  timeout(compiler, given, path) {
    const fallback = given.fallback === undefined ? undefined : compiler.node(given.fallback, [...path, 'fallback']);
    return timed(compiler.layout, compiler.child(given, path), given.seconds, fallback);
  },
  subtree: (compiler, given, path) => inTurn(compiler.layout, [compiler.subtree(given, path)], SUCCESS),

  machine: buildMachine,
  decision(compiler, given, path) {
    const test = testOf(compiler, given, path);
    const [yes, no] = (['yes', 'no'] as const).map((key) => compiler.node(given[key], [...path, key]));
    const step = (thinker: ThinkContext): Status => {
      const holds = test(thinker);
      (holds ? no : yes).interrupt(thinker);
      return (holds ? yes : no).run(thinker);
    };
    return new Node(compiler.layout.take(), step, [yes, no]);
  },
  utility(compiler, { options, inertia }, path) {
    const compiled = options.map((option, index) => {
      const within = [...path, 'options', index];
      const score = compiler.expressions.value(option.score, [...within, 'score']);
      return optionOf(compiler, option, within, score, compiler.node(option.do, [...within, 'do']));
    });
    return byScore(compiler.layout, compiled, inertia);
  },
  goals: buildGoals,

  condition: (compiler, given, path) => testing(compiler.layout, testOf(compiler, given, path)),
  wait: ({ layout, expressions }, { seconds }, path) =>
    waiting(layout, seconds === undefined ? undefined : expressions.value(seconds, [...path, 'seconds'])),
  set: ({ layout, expressions }, { key, value }, path) =>
    testing(layout, compileSetting(expressions, key, value, path)),
  order: ({ layout, expressions, transform }, { order }, path) =>
    ordering(layout, compileOrder(order, [...path, 'order'], expressions, transform)),
  forget: ({ layout }, { what }) => forgetting(layout, what),
  signal: (compiler, given, path) => signalling(compiler.layout, given.signal, subjectOf(compiler, given, path)),
  ask: (compiler, given, path) => asking(compiler.layout, given.action, subjectOf(compiler, given, path)),
  use: ({ layout }, { action, within }) => using(layout, action, within),
};

function testOf({ expressions }: Compiler, given: { if?: unknown }, path: Path): Test {
  return expressions.test(given.if, [...path, 'if']);
}

function optionOf(compiler: Compiler, given: { if?: unknown }, path: Path, score: Value, node: Node): Option {
  if (given.if === undefined) return { score, node };
  const test = testOf(compiler, given, path);
  return { score: (thinker) => (test(thinker) ? score(thinker) : 0), node };
}

function subjectOf({ expressions }: Compiler, given: { target?: unknown; at?: unknown }, path: Path): SubjectMaker {
  const readTarget = given.target === undefined ? undefined : expressions.agent(given.target, [...path, 'target']);
  const readPoint = given.at === undefined ? undefined : expressions.gamePoint(given.at, [...path, 'at']);
  return (thinker) => {
    const [target, at] = [readTarget?.(thinker), readPoint?.(thinker)];
    if ((readTarget && target === undefined) || (readPoint && at === undefined)) return undefined;
    return { ...ownerOf(thinker), ...(readTarget && { target }), ...(readPoint && { at }) };
  };
}

/** A transition with no `from` is shared by all the other states. */
function buildMachine(compiler: Compiler, given: NodeOf<'machine'>, path: Path): Node {
  const names = Object.keys(given.states).sort();
  const indexes = Object.fromEntries(names.map((name, index) => [name, index]));
  const states = names.map((name) => compiler.node(given.states[name], [...path, 'states', name]));
  const byState = names.map((): Transition[] => []);
  for (const [index, each] of given.transitions.entries()) {
    const within = [...path, 'transitions', index];
    const { from, end, on, after } = each;
    compiler.count(within);
    if ((each.to === undefined) === (end === undefined)) throw new MindError(within, 'give one of to and end');
    if (each.if === undefined && on === undefined && after === undefined)
      throw new MindError(within, 'give if, on or after');
    const transition: Transition = {
      to: each.to === undefined ? undefined : lookUp(indexes, each.to, 'state', [...within, 'to']),
      end: ENDINGS[end ?? 'success'],
      on: on === 'done' ? [SUCCESS, FAILURE] : on ? [ENDINGS[on]] : [],
      test: each.if === undefined ? undefined : testOf(compiler, each, within),
      afterSeconds: after,
    };
    for (const name of from === undefined ? names.filter((other) => other !== each.to) : [from].flat())
      byState[lookUp(indexes, name, 'state', [...within, 'from'])].push(transition);
  }
  return machine(compiler.layout, states, lookUp(indexes, given.initial, 'state', [...path, 'initial']), byState);
}

/** An option scores by how much it would lower the sum of the squares of all insistences. Its effects apply when it succeeds. */
function buildGoals(compiler: Compiler, given: NodeOf<'goals'>, path: Path): Node {
  const { layout, expressions } = compiler;
  const goals: Record<string, Goal> = Object.fromEntries(
    Object.entries(given.goals).map(([key, goal]) => [
      key,
      { ...goal, cell: expressions.ownNumber(key, [...path, 'goals', key]).cell },
    ]),
  );
  const options = given.options.map((option, index) => {
    const within = [...path, 'options', index];
    const effects = Object.keys(option.effects)
      .sort()
      .map((key) => ({ ...lookUp(goals, key, 'goal', [...within, 'effects', key]), change: option.effects[key] }));
    const score: Value = ({ memory, base }) =>
      effects.reduce((sum, { cell, change, most }) => {
        const before = memory[base + cell];
        const after = clamp(before + change, 0, most);
        return sum + before * before - after * after;
      }, 0);
    const apply: Test = ({ memory, base }) => {
      for (const { cell, change, most } of effects) memory[base + cell] = clamp(memory[base + cell] + change, 0, most);
      return true;
    };
    const node = inTurn(layout, [compiler.node(option.do, [...within, 'do']), testing(layout, apply)], SUCCESS);
    return optionOf(compiler, option, within, score, node);
  });
  return growing(layout, Object.values(goals), byScore(layout, options, given.inertia));
}
