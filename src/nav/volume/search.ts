// Finds a path through a volume with nothing baked. A tree grows from each end, by sweeping the ball to the neighbouring
// cells of a lattice. There are lattices of many sizes, each twice the last, and they take turns: coarse ones get round
// a mountain in a few steps while fine ones, which keep near surfaces, find its doors.
import { clamp } from '../../core/geometry.js';
import { Heap } from '../../core/heap.js';
import type { SearchBudget } from '../search-budget.js';
import { Vector3 } from '../vector.js';
import { AXES, type Bounds, type Volume } from './volume.js';

/** The finest cell, in the ball's radii and at the least. A ball slides round a jamb, so it finds an opening of about that width. */
const FINEST_CELL = { radii: 2.5, min: 0.5 } as const;
const MAX_LATTICES = 16;
/** A node is on a lattice only within so many of its cells of a surface. */
const NEAR_CELLS = 2;
/** It gives up a little length for a far shorter search. */
const ESTIMATE_WEIGHT = 1.5;
/** A step that is turned aside is aimed at its cell again, so many times in all, while it gets this share of a cell nearer. */
const AIMS = { max: 3, gain: 0.05 } as const;
/** Once it has a path, it looks only for one of under this share of the length. */
const BETTER_SHARE = 0.9;
/** It does that for so many expansions for each time that the path is longer than the straight line, up to the most. */
const REFINING = { perDetour: 500, max: 2000 } as const;
/** With no path to the goal, it stops once it has got no nearer for so many expansions, or as many as it took to get there. */
const PATIENCE = 200;
/** The most expansions of one search. It makes fewer where it can hardly succeed, as when an end seems to be within rock. */
export const MAX_EXPANSIONS = 30_000;
const MAX_HOPELESS_EXPANSIONS = 3000;
/** The search reaches so many of the finest cells beyond the level. */
const MARGIN_CELLS = 2;
/** A queued step is its node's index, and its axis in these bits. */
const AXIS_BITS = 3;

interface Node {
  readonly at: Vector3;
  readonly parent: Node | undefined;
  /** From its tree's root. */
  readonly length: number;
}

class Tree {
  readonly root: Node;
  readonly nodes: Node[] = [];
  /** The first node to come into each cell, by the cell's hash. */
  readonly cells = new Map<number, Node>();
  /** By lattice, the steps that are still to be tried. */
  readonly open: Heap[] = [];
  turn = 0;
  /** The node that is nearest to the other root. */
  nearest: Node;

  constructor(at: Vector3) {
    this.root = { at: new Vector3().copy(at), parent: undefined, length: 0 };
    this.nearest = this.root;
  }
}

/** Each search takes these in turn, since a heap is slow to allocate. */
const heaps: Heap[] = [];
const [target, position, offset] = [new Vector3(), new Vector3(), new Vector3()];

export class VolumeSearch {
  private readonly volume: Volume;
  private readonly ball: number;
  private readonly forward: Tree;
  private readonly backward: Tree;
  private readonly finest: number;
  private readonly isHopeless: boolean;
  private readonly bounds: Bounds;
  private expansions = 0;
  private nearestSince = 0;
  /** The two nodes that the best path so far joins, and its length. */
  private meeting: [Node, Node] | undefined;
  private best = Infinity;

  constructor(volume: Volume, ball: number, from: Vector3, to: Vector3, isHopeless: boolean) {
    this.volume = volume;
    this.ball = ball;
    this.forward = new Tree(from);
    this.backward = new Tree(to);
    this.finest = Math.max(FINEST_CELL.radii * ball, FINEST_CELL.min);
    position.set(to.x, to.y, to.height + ball);
    const isUnderground = volume.depthUnderground(position) > 0;
    this.isHopeless = isHopeless || isUnderground;
    this.bounds = this.boundsFor(isUnderground);
    const extent = this.bounds.min.distanceTo(this.bounds.max);
    for (let lattice = 0; lattice < MAX_LATTICES && (lattice === 0 || 2 * this.sideOf(lattice) < extent); lattice++) {
      for (const [index, tree] of [this.forward, this.backward].entries()) {
        heaps[2 * lattice + index] ??= new Heap();
        heaps[2 * lattice + index].clear();
        tree.open.push(heaps[2 * lattice + index]);
      }
    }
  }

  /** Returns the points of the path. If it falls short of the goal, `budget` says why. */
  run(budget: SearchBudget): Vector3[] {
    const { forward, backward } = this;
    let isGoalOpen = this.volume.holds(backward.root.at, this.ball);
    this.reach(forward, forward.root, isGoalOpen);
    if (isGoalOpen) this.reach(backward, backward.root, true);
    let foundAfter = 0;
    while (!this.givesUp() && budget.spend()) {
      if (this.meeting === undefined) foundAfter = this.expansions;
      else if (this.expansions - foundAfter >= this.refiningTurns()) break;
      const tree = isGoalOpen && this.expansions % 2 === 1 ? backward : forward;
      if (!this.expand(tree, isGoalOpen)) {
        if (tree === forward || this.meeting) break;
        isGoalOpen = false;
      }
      this.expansions++;
      if (!isGoalOpen && this.expansions - this.nearestSince > Math.max(PATIENCE, this.nearestSince)) break;
    }
    if (this.meeting) {
      budget.shortfall = undefined;
      return [...pointsTo(this.meeting[0]), ...pointsTo(this.meeting[1]).reverse()];
    }
    budget.shortfall ??= this.expansions === MAX_EXPANSIONS ? 'capped' : 'cutOff';
    return pointsTo(this.glideToward(forward.nearest, backward.root.at, 0));
  }

  private givesUp(): boolean {
    if (this.expansions !== MAX_HOPELESS_EXPANSIONS) return this.expansions === MAX_EXPANSIONS;
    return this.isHopeless || this.volume.seemsToPart(this.forward.root.at, this.backward.root.at, this.ball);
  }

  private refiningTurns(): number {
    const detour = this.best / this.forward.root.at.distanceTo(this.backward.root.at) - 1;
    return Math.min(REFINING.perDetour * detour, REFINING.max);
  }

  /** A path keeps within the level's outline, so that it never goes round the edge of the world, unless an end is out there. */
  private boundsFor(isGoalUnderground: boolean): Bounds {
    const { min, max } = this.volume.bounds();
    const [from, to] = [this.forward.root.at, this.backward.root.at];
    const margin = MARGIN_CELLS * this.finest;
    const isBeside = ({ x, y }: Vector3): boolean => x < min.x || y < min.y || x > max.x || y > max.y;
    const isBeneath = ({ height }: Vector3): boolean => height + this.ball < min.height;
    const isOutside = isBeside(from) || isBeside(to) || isBeneath(from) || (isBeneath(to) && !isGoalUnderground);
    const aside = isOutside ? margin : 0;
    const least = (axis: 'x' | 'y' | 'height'): number => Math.min(min[axis], from[axis], to[axis]);
    const most = (axis: 'x' | 'y' | 'height'): number => Math.max(max[axis], from[axis], to[axis]);
    return {
      min: new Vector3(least('x') - aside, least('y') - aside, least('height') - margin),
      max: new Vector3(most('x') + aside, most('y') + aside, most('height') + margin),
    };
  }

  /** Tries the best step of the lattice whose turn it is. False if the tree has none left. */
  private expand(tree: Tree, isGoalOpen: boolean): boolean {
    const goal = this.otherThan(tree).root.at;
    for (let tried = 0; tried < tree.open.length; tried++) {
      const lattice = tree.turn++ % tree.open.length;
      const open = tree.open[lattice];
      while (open.size > 0) {
        const step = open.pop();
        open.forgetLatest();
        const node = tree.nodes[step >> AXIS_BITS];
        if (!this.aimStep(tree, node, lattice, step & ((1 << AXIS_BITS) - 1))) continue;
        if (lengthVia(node, target) + target.distanceTo(goal) >= BETTER_SHARE * this.best) continue;
        const next = this.glideToward(node, target, AIMS.gain * this.sideOf(lattice));
        if (next !== node) this.reach(tree, next, isGoalOpen);
        return true;
      }
    }
    return false;
  }

  /** Leaves in `target` the middle of the next cell along an axis. False if the tree has been there. */
  private aimStep(tree: Tree, { at }: Node, lattice: number, axis: number): boolean {
    const [side, origin, { min, max }] = [this.sideOf(lattice), this.forward.root.at, this.bounds];
    const { x, y, height } = AXES[axis];
    target.set(
      origin.x + side * (Math.round((at.x - origin.x) / side) + x),
      origin.y + side * (Math.round((at.y - origin.y) / side) + y),
      origin.height + side * (Math.round((at.height - origin.height) / side) + height),
    );
    if (tree.cells.has(this.cellOf(target, lattice))) return false;
    target.set(
      clamp(target.x, min.x, max.x),
      clamp(target.y, min.y, max.y),
      clamp(target.height, min.height, max.height),
    );
    return true;
  }

  /** Returns the node at which the ball comes to rest, with one before it for each bounce. */
  private glideToward(from: Node, to: Vector3, minGain: number): Node {
    let [node, hasLeft] = [from, false];
    const note = (at: Vector3): void => {
      hasLeft ||= !this.isWithinBounds(at);
      if (!hasLeft && at.distanceTo(node.at) > 0) node = childOf(node, at);
    };
    for (let aim = 0; aim < AIMS.max && !hasLeft; aim++) {
      const before = position.copy(node.at).distanceTo(to);
      offset.set(to.x - position.x, to.y - position.y, to.height - position.height);
      this.volume.glide(position, offset, this.ball, note);
      note(position);
      const left = position.distanceTo(to);
      if (left <= minGain || before - left <= minGain) break;
    }
    return node;
  }

  /** Adds a node that a step has come to, and then one for as far as it gets straight toward the other root. */
  private reach(tree: Tree, found: Node, isGoalOpen: boolean): void {
    const node = this.enter(tree, found);
    if (node === undefined) return;
    const { root } = this.otherThan(tree);
    if (node.length + node.at.distanceTo(root.at) >= this.best) return;
    if (this.volume.sweep(node.at, root.at, this.ball, position) && isGoalOpen) this.meet(tree, node, root);
    else if (position.distanceTo(root.at) < tree.nearest.at.distanceTo(root.at))
      this.enter(tree, childOf(node, position));
  }

  /** Queues the node's steps on each lattice where it is the first in its cell. If there is one, returns the node as it is kept. */
  private enter(tree: Tree, found: Node): Node | undefined {
    const other = this.otherThan(tree);
    const { at } = found;
    const left = at.distanceTo(other.root.at);
    const gain = tree.nearest.at.distanceTo(other.root.at) - left;
    if (gain > 0) tree.nearest = found;
    if (tree === this.forward && gain > AIMS.gain * this.finest) this.nearestSince = this.expansions;
    let node: Node | undefined;
    let hasMet = false;
    for (let lattice = 0, isNear = found === tree.root; lattice < tree.open.length; lattice++) {
      const cell = this.cellOf(at, lattice);
      if (tree.cells.has(cell)) continue;
      isNear ||= this.volume.isNearSurface(at, this.ball, NEAR_CELLS * this.sideOf(lattice));
      if (!isNear) continue;
      node ??= this.straightened(found);
      if (tree.nodes.at(-1) !== node) tree.nodes.push(node);
      tree.cells.set(cell, node);
      this.queueSteps(tree, node, lattice);
      const met = hasMet ? undefined : other.cells.get(cell);
      if (met === undefined) continue;
      hasMet = true;
      if (node.length + at.distanceTo(met.at) + met.length < this.best && this.volume.isClear(at, met.at, this.ball))
        this.meet(tree, node, met);
    }
    return node;
  }

  /** As in Theta*, a node hangs from its furthest ancestor in a row that sees it, which keeps lengths true. */
  private straightened(node: Node): Node {
    let { parent } = node;
    while (parent?.parent && this.volume.isClear(parent.parent.at, node.at, this.ball)) parent = parent.parent;
    return parent === node.parent ? node : childOf(parent as Node, node.at);
  }

  /** For the tree's latest node. */
  private queueSteps(tree: Tree, node: Node, lattice: number): void {
    const goal = this.otherThan(tree).root.at;
    for (let axis = 0; axis < AXES.length; axis++) {
      if (!this.aimStep(tree, node, lattice, axis)) continue;
      const step = ((tree.nodes.length - 1) << AXIS_BITS) | axis;
      tree.open[lattice].push(step, lengthVia(node, target) + ESTIMATE_WEIGHT * target.distanceTo(goal));
    }
  }

  private meet(tree: Tree, own: Node, others: Node): void {
    this.best = own.length + own.at.distanceTo(others.at) + others.length;
    this.meeting = tree === this.forward ? [own, others] : [others, own];
  }

  /** Two cells may share a hash. That is too rare to matter, and the same on any machine. */
  private cellOf({ x, y, height }: Vector3, lattice: number): number {
    const [side, origin] = [this.sideOf(lattice), this.forward.root.at];
    let hash = mix(lattice, Math.round((x - origin.x) / side));
    hash = mix(hash, Math.round((y - origin.y) / side));
    return mix(hash, Math.round((height - origin.height) / side)) >> 1;
  }

  private sideOf(lattice: number): number {
    return this.finest * (1 << lattice);
  }

  private isWithinBounds({ x, y }: Vector3): boolean {
    const {
      bounds: { min, max },
      ball,
    } = this;
    return x > min.x - ball / 2 && y > min.y - ball / 2 && x < max.x + ball / 2 && y < max.y + ball / 2;
  }

  private otherThan(tree: Tree): Tree {
    return tree === this.forward ? this.backward : this.forward;
  }
}

function mix(hash: number, value: number): number {
  const mixed = Math.imul(Math.imul(hash + 1, 0x85eb_ca6b) ^ value, 0x9e37_79b1);
  return mixed ^ (mixed >>> 15);
}

function childOf(parent: Node, at: Vector3): Node {
  return { at: new Vector3().copy(at), parent, length: parent.length + parent.at.distanceTo(at) };
}

/** At best, since the node's parent may see the point too. */
function lengthVia(node: Node, point: Vector3): number {
  const { at, length } = node.parent ?? node;
  return length + at.distanceTo(point);
}

function pointsTo(last: Node): Vector3[] {
  const points: Vector3[] = [];
  for (let node: Node | undefined = last; node; node = node.parent) points.push(node.at);
  return points.reverse();
}
