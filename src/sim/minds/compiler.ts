// Checks a definition and turns it into nodes. Nothing in it is ever run as code.
import { z } from 'zod';
import { quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Frame } from '../../nav/frame.js';
import {
  MIND_NODES,
  type MindDefinition,
  mindDefinition,
  type NodeOf,
  type NodeType,
} from '../../protocol/mind-nodes.js';
import { layOutKeys, type OwnKey } from './blackboards.js';
import { BUILDERS, type Builder } from './builders.js';
import { Expressions } from './expressions.js';
import { Mind } from './mind.js';
import { type Node, RowLayout } from './node.js';
import { lookUp, MindFault, type Path, parseAt } from './site.js';

/** Throws a `MindFault`. */
export function compileMind(given: unknown, frame: Frame): Mind {
  const definition = parseAt(mindDefinition, copyOf(given, [], undefined, { left: LIMITS.mindBytes }), []);
  for (const [key, value] of Object.entries(definition.blackboard)) {
    if (Array.isArray(value) && value.length !== frame.origin.length)
      throw new MindFault(
        ['blackboard', key],
        `a point on this map has ${frame.origin.length} numbers, not ${value.length}`,
      );
  }
  const compiler = new Compiler(definition, frame);
  const root = compiler.node(definition.root, ['root']);
  const { keys, layout, expressions, nodeCount } = compiler;
  return new Mind({ definition, root, keys, rowSize: layout.size, needsSight: expressions.needsSight, nodeCount });
}

export class Compiler {
  readonly layout = new RowLayout();
  readonly keys: Record<string, OwnKey>;
  readonly expressions: Expressions;
  readonly frame: Frame;
  nodeCount = 0;
  private readonly definition: MindDefinition;
  private readonly budget = { left: LIMITS.mindBytes };
  private partCount = 0;
  private depth = 0;
  /** The subtrees that are being filled in, outermost first. */
  private readonly within: string[] = [];

  constructor(definition: MindDefinition, frame: Frame) {
    this.definition = definition;
    this.frame = frame;
    if (Object.keys(definition.blackboard).length > LIMITS.blackboardKeys)
      throw new MindFault(['blackboard'], `it is over the limit blackboardKeys of ${LIMITS.blackboardKeys}`);
    this.keys = layOutKeys(this.layout, definition.blackboard);
    this.expressions = new Expressions(this.keys, definition.terms, frame, (path) => this.count(path));
  }

  node(given: unknown, path: Path): Node {
    this.count(path);
    if (this.depth === LIMITS.mindDepth)
      throw new MindFault(path, `it is nested beyond the limit mindDepth of ${LIMITS.mindDepth}`);
    const { type } = parseAt(z.looseObject({ type: z.unknown() }), given, path);
    const checked = parseAt(
      lookUp<z.ZodType<NodeOf<NodeType>>>(MIND_NODES, type, 'node type', [...path, 'type']),
      given,
      path,
    );
    this.nodeCount++;
    this.depth++;
    const node = (BUILDERS[checked.type] as Builder)(this, checked, path);
    this.depth--;
    node.label = { path: z.core.toDotPath(path), type: checked.type, name: checked.name };
    return node;
  }

  child(given: { child?: unknown }, path: Path): Node {
    return this.node(given.child, [...path, 'child']);
  }

  children(given: { children: readonly unknown[] }, path: Path): Node[] {
    return given.children.map((child, index) => this.node(child, [...path, 'children', index]));
  }

  /** Each use is a copy with state of its own. */
  subtree({ use, with: given }: NodeOf<'subtree'>, path: Path): Node {
    const { params, defaults, root } = lookUp(this.definition.subtrees, use, 'subtree', [...path, 'use']);
    if (this.within.includes(use)) throw new MindFault([...path, 'use'], `the subtree ${quote(use)} uses itself`);
    const known = Object.fromEntries([...params, ...Object.keys(defaults)].map((name) => [name, name]));
    for (const name of Object.keys(given)) lookUp(known, name, 'parameter', [...path, 'with', name]);
    const values = { ...defaults, ...given };
    const missing = params.find((name) => !Object.hasOwn(values, name));
    if (missing !== undefined) throw new MindFault([...path, 'with'], `the parameter ${quote(missing)} is missing`);
    const rootPath = ['subtrees', use, 'root'];
    this.within.push(use);
    const node = this.node(copyOf(root, rootPath, values, this.budget), rootPath);
    this.within.pop();
    return node;
  }

  private count(path: Path): void {
    if (++this.partCount > LIMITS.mindNodes)
      throw new MindFault(path, `the mind has more nodes and operands than the limit mindNodes of ${LIMITS.mindNodes}`);
  }
}

/** A plain copy with no nil, and of bounded size. Given `values`, each `{param: name}` is replaced by that value. */
function copyOf(
  given: unknown,
  path: Path,
  values: Record<string, unknown> | undefined,
  budget: { left: number },
): unknown {
  if (--budget.left < 0 || path.length > 4 * LIMITS.mindDepth)
    throw new MindFault(path, 'the mind is too large, or nested too deeply');
  if (typeof given === 'number') return given + 0;
  if (typeof given !== 'object' || given === null) return given;
  if (Array.isArray(given)) return given.map((each, index) => copyOf(each, [...path, index], values, budget));
  if (ArrayBuffer.isView(given)) throw new MindFault(path, 'a mind holds no bin');
  if (values && 'param' in given)
    return copyOf(lookUp(values, given.param, 'parameter', [...path, 'param']), path, undefined, budget);
  const entries = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  if (Object.hasOwn(given, '__proto__')) throw new MindFault([...path, '__proto__'], 'that name is reserved');
  return Object.fromEntries(entries.map(([key, value]) => [key, copyOf(value, [...path, key], values, budget)]));
}
