// Builds the runtime node for each node type of a definition.

import { clamp } from '../../../core/geometry.js';
import type { NodeOf, NodeType } from '../../../protocol/mind-nodes.js';
import {
  askNode,
  conditionNode,
  forgetNode,
  orderNode,
  ownerOf,
  type SubjectMaker,
  signalNode,
  waitNode,
} from '../nodes/actions.js';
import {
  decisionNode,
  parallelNode,
  priorityNode,
  randomSelectorNode,
  selectorNode,
  sequenceNode,
  type UtilityOption,
  utilitySelectorNode,
} from '../nodes/composites.js';
import {
  cooldownNode,
  type Goal,
  goalGrowthNode,
  guardNode,
  invertNode,
  repeatNode,
  timeoutNode,
} from '../nodes/decorators.js';
import { FAILURE, type Node, SUCCESS } from '../nodes/node.js';
import { stateMachineNode, type Transition } from '../nodes/state-machine.js';
import { useOfferNode } from '../nodes/use-offer.js';
import { PointFinder } from '../positions/find-point.js';
import type { Compiler } from './compiler.js';
import type { Test, Value } from './expressions.js';
import { lookUp, MindError, type Path } from './mind-error.js';
import { compileOrder } from './order-specs.js';
import { buildPlan } from './plans.js';
import { compileSetKey } from './set-key.js';

export type Builder<Type extends NodeType = NodeType> = (compiler: Compiler, input: NodeOf<Type>, path: Path) => Node;

const STATUS_BY_NAME = { success: SUCCESS, failure: FAILURE } as const;

export const BUILDERS: { [Type in NodeType]: Builder<Type> } = {
  sequence: (compiler, input, path) => sequenceNode(compiler.layout, compiler.children(input, path)),
  selector: (compiler, input, path) => selectorNode(compiler.layout, compiler.children(input, path)),
  priority: (compiler, input, path) => priorityNode(compiler.layout, compiler.children(input, path)),
  parallel: (compiler, input, path) =>
    parallelNode(compiler.layout, compiler.children(input, path), input.succeed === 'all' ? FAILURE : SUCCESS),
  random(compiler, input, path) {
    const { children, weights = children.map(() => 1) } = input;
    if (weights.length !== children.length)
      throw new MindError([...path, 'weights'], `there are ${children.length} children`);
    return randomSelectorNode(compiler.layout, compiler.children(input, path), weights);
  },

  guard: (compiler, input, path) =>
    guardNode(compiler.layout, testOf(compiler, input, path), compiler.child(input, path)),
  invert: (compiler, input, path) => invertNode(compiler.layout, compiler.child(input, path)),
  repeat: (compiler, input, path) =>
    repeatNode(
      compiler.layout,
      compiler.child(input, path),
      input.times ?? Infinity,
      input.until && STATUS_BY_NAME[input.until],
    ),
  cooldown: (compiler, input, path) => cooldownNode(compiler.layout, compiler.child(input, path), input.seconds),
  timeout(compiler, input, path) {
    const fallback = input.fallback === undefined ? undefined : compiler.node(input.fallback, [...path, 'fallback']);
    return timeoutNode(compiler.layout, compiler.child(input, path), input.seconds, fallback);
  },
  subtree: (compiler, input, path) => sequenceNode(compiler.layout, [compiler.subtree(input, path)]),

  machine: buildMachine,
  decision(compiler, input, path) {
    const test = testOf(compiler, input, path);
    const [yes, no] = (['yes', 'no'] as const).map((key) => compiler.node(input[key], [...path, key]));
    return decisionNode(compiler.layout, test, yes, no);
  },
  utility(compiler, { options, inertia }, path) {
    const compiled = options.map((option, index) => {
      const within = [...path, 'options', index];
      const score = compiler.expressions.value(option.score, [...within, 'score']);
      return optionOf(compiler, option, within, score, compiler.node(option.do, [...within, 'do']));
    });
    return utilitySelectorNode(compiler.layout, compiled, inertia);
  },
  goals: buildGoals,
  plan: buildPlan,

  condition: (compiler, input, path) => conditionNode(compiler.layout, testOf(compiler, input, path)),
  wait: ({ layout, expressions }, { seconds }, path) =>
    waitNode(layout, seconds === undefined ? undefined : expressions.value(seconds, [...path, 'seconds'])),
  set: ({ layout, expressions }, { key, value }, path) =>
    conditionNode(layout, compileSetKey(expressions, key, value, path)),
  order({ layout, expressions, transform, weightedTypes }, { order }, path) {
    const node = orderNode(layout, compileOrder(order, [...path, 'order'], expressions, transform));
    for (const type of Object.keys(order.terrainWeights ?? {})) weightedTypes.add(type);
    for (const layer of Object.keys(order.avoid ?? {}))
      expressions.influenceLayers.set(layer, [...path, 'order', 'avoid', layer]);
    return node;
  },
  forget: ({ layout }, { what }) => forgetNode(layout, what),
  signal: (compiler, input, path) => signalNode(compiler.layout, input.signal, subjectOf(compiler, input, path)),
  ask: (compiler, input, path) => askNode(compiler.layout, input.action, subjectOf(compiler, input, path)),
  findPoint: (compiler, input, path) => new PointFinder(compiler, input, path).node,
  use: ({ layout }, { action, within }) => useOfferNode(layout, action, within),
};

function testOf({ expressions }: Compiler, input: { if?: unknown }, path: Path): Test {
  return expressions.test(input.if, [...path, 'if']);
}

function optionOf(compiler: Compiler, input: { if?: unknown }, path: Path, score: Value, node: Node): UtilityOption {
  if (input.if === undefined) return { score, node };
  const test = testOf(compiler, input, path);
  return { score: (context) => (test(context) ? score(context) : 0), node };
}

function subjectOf({ expressions }: Compiler, input: { target?: unknown; at?: unknown }, path: Path): SubjectMaker {
  const readTarget = input.target === undefined ? undefined : expressions.agent(input.target, [...path, 'target']);
  const readPoint = input.at === undefined ? undefined : expressions.gamePoint(input.at, [...path, 'at']);
  return (context) => {
    const [target, at] = [readTarget?.(context), readPoint?.(context)];
    if ((readTarget && target === undefined) || (readPoint && at === undefined)) return undefined;
    return { ...ownerOf(context), ...(readTarget && { target }), ...(readPoint && { at }) };
  };
}

/** A transition with no `from` is shared by all the other states. */
function buildMachine(compiler: Compiler, input: NodeOf<'machine'>, path: Path): Node {
  // A restore compiles the definition again, and a snapshot does not keep the order of keys, so rows are laid out by name.
  const names = Object.keys(input.states).sort();
  const indexes = Object.fromEntries(names.map((name, index) => [name, index]));
  const states = names.map((name) => compiler.node(input.states[name], [...path, 'states', name]));
  const byState = names.map((): Transition[] => []);
  for (const [index, each] of input.transitions.entries()) {
    const within = [...path, 'transitions', index];
    const { from, end, on, after } = each;
    compiler.count(within);
    if ((each.to === undefined) === (end === undefined)) throw new MindError(within, 'give one of to and end');
    if (each.if === undefined && on === undefined && after === undefined)
      throw new MindError(within, 'give if, on or after');
    const transition: Transition = {
      to: each.to === undefined ? undefined : lookUp(indexes, each.to, 'state', [...within, 'to']),
      end: STATUS_BY_NAME[end ?? 'success'],
      on: on === 'done' ? [SUCCESS, FAILURE] : on ? [STATUS_BY_NAME[on]] : [],
      test: each.if === undefined ? undefined : testOf(compiler, each, within),
      afterSeconds: after,
    };
    for (const name of from === undefined ? names.filter((other) => other !== each.to) : [from].flat())
      byState[lookUp(indexes, name, 'state', [...within, 'from'])].push(transition);
  }
  return stateMachineNode(
    compiler.layout,
    states,
    lookUp(indexes, input.initial, 'state', [...path, 'initial']),
    byState,
  );
}

/** Goal-oriented behaviour: an option scores by how much it would lower the sum of the squared insistences. */
function buildGoals(compiler: Compiler, input: NodeOf<'goals'>, path: Path): Node {
  const { layout, expressions } = compiler;
  const goals: Record<string, Goal> = Object.fromEntries(
    Object.entries(input.goals).map(([key, goal]) => [
      key,
      { ...goal, offset: expressions.localNumber(key, [...path, 'goals', key]).offset },
    ]),
  );
  const options = input.options.map((option, index) => {
    const within = [...path, 'options', index];
    const effects = Object.keys(option.effects)
      .sort()
      .map((key) => ({ ...lookUp(goals, key, 'goal', [...within, 'effects', key]), change: option.effects[key] }));
    const score: Value = ({ memory, base }) =>
      effects.reduce((sum, { offset, change, most }) => {
        const before = memory[base + offset];
        const after = clamp(before + change, 0, most);
        return sum + before * before - after * after;
      }, 0);
    const apply: Test = ({ memory, base }) => {
      for (const { offset, change, most } of effects)
        memory[base + offset] = clamp(memory[base + offset] + change, 0, most);
      return true;
    };
    const node = sequenceNode(layout, [compiler.node(option.do, [...within, 'do']), conditionNode(layout, apply)]);
    return optionOf(compiler, option, within, score, node);
  });
  return goalGrowthNode(layout, Object.values(goals), utilitySelectorNode(layout, options, input.inertia));
}
