import { powerOfTwoFrom } from '../../../core/bits.js';
import { BoxTree } from '../../../core/box-tree.js';
import { type Box, boxesTouch } from '../../../core/geometry.js';
import { addToList } from '../../../core/lists.js';
import type { Steps } from '../../../core/steps.js';
import { boundsOf, type Obstacle } from '../../obstacles/obstacle.js';
import { Overlay } from '../../obstacles/overlay.js';
import { nextSerial } from '../../obstacles/versions.js';
import {
  EDGE_LINES,
  EDGE_PART,
  EDGE_WORDS,
  EDGES_BEGIN,
  EDGES_END,
  FIRST_HALF,
  HALVED,
  HALVES_AXIS,
  HALVES_MIDDLE,
  HALVES_WORDS,
  NO_BLOCK,
  Pieces,
} from '../block.js';
import { MeshTerrain } from '../mesh-terrain.js';
import { type Cutter, cuttersOf, type Halving, Knife, reachOf } from './cutting.js';
import type { GroundChange, MeshGround } from './mesh-ground.js';
import { FIRST_CUT_LINE, type Outline, readOutlines } from './outlines.js';
import { firstHalfNumber, PartTable, type PublishedTable } from './part-table.js';
import { type PartChanges, PartTree } from './part-tree.js';
import { Rewrite } from './rewrite-blocks.js';

/** A part under an obstacle is cut afresh. It and its neighbours get blocks of their own. */
export class MeshOverlay extends Overlay<MeshTerrain> {
  readonly ground: MeshGround;
  private readonly table: PartTable;
  /** The present version's table, unless no obstacle changes the ground. */
  private published: PublishedTable | undefined;
  private readonly cuttersByObstacle = new Map<Obstacle, Cutter[]>();
  /** By polygon, for those that an obstacle changes. */
  private readonly trees = new Map<number, PartTree>();
  /** By part, for those whose block is this overlay's. */
  private readonly blockWords = new Map<number, number>();
  /** The first of each pair of parts that is not in use. */
  private readonly spareHalves: number[] = [];
  private pairCount = 0;
  /** What has changed in the ground since the present version. */
  private outdated: GroundChange = { polygons: new Set(), boxes: new Map() };

  constructor(ground: MeshGround) {
    super(ground.bare);
    this.ground = ground;
    this.table = new PartTable(ground.stock, ground.current.blocks);
  }

  override hold(): () => void {
    const releases = [super.hold(), this.ground.hold()];
    return () => {
      for (const release of releases) release();
    };
  }

  /** For the ground's new version. The changed polygons lose their cuts, and get them again when a terrain is next asked for. */
  follow({ polygons, boxes }: GroundChange): void {
    const { trees, cuttersByObstacle, outdated } = this;
    const changes = this.changesInto([]);
    const cutters = new Set<Cutter>();
    for (const polygon of polygons) {
      trees.get(polygon)?.unite(changes);
      for (const cutter of trees.get(polygon)?.cutters ?? []) cutters.add(cutter);
      trees.delete(polygon);
      if (this.blockWords.has(polygon)) this.setBlock(polygon, NO_BLOCK);
    }
    for (const obstacle of new Set(Array.from(cutters, (cutter) => cutter.obstacle)))
      cuttersByObstacle.set(
        obstacle,
        (cuttersByObstacle.get(obstacle) as Cutter[]).filter((cutter) => !cutters.has(cutter)),
      );
    this.table.rebase(this.ground.current.blocks, polygons);
    if (this.written.size > 0) {
      for (const polygon of polygons) outdated.polygons.add(polygon);
      for (const [key, box] of boxes) outdated.boxes.set(key, box);
    }
    this.invalidate();
  }

  protected override *rewrite(added: readonly Obstacle[], removed: readonly Obstacle[]): Steps<void> {
    const { trees, outdated } = this;
    const { layer } = this.ground.current;
    this.outdated = { polygons: new Set(), boxes: new Map() };
    const { pool } = this.bare;
    const bare = new Pieces(pool.words, layer.bareTable);
    const [come, gone] = yield* this.cuttersByPolygon(bare, added, removed);
    if (outdated.boxes.size > 0) yield* this.cutAgain(bare, outdated, new Set(added), come);
    const leaves: PartTree[] = [];
    const changes = this.changesInto(leaves);
    for (const polygon of new Set([...come.keys(), ...gone.keys()])) {
      const tree = trees.get(polygon) ?? wholeOf(bare, polygon);
      tree.edit(come.get(polygon) ?? [], gone.get(polygon) ?? [], changes);
      if (tree.cutters.size > 0) trees.set(polygon, tree);
      else trees.delete(polygon);
      yield;
    }
    for (const polygon of outdated.polygons)
      if (!trees.has(polygon) && this.bordersOnOwnBlock(bare, polygon)) leaves.push(wholeOf(bare, polygon));
    const rewrite = new Rewrite();
    for (const { polygon, part, corners, cutters } of leaves) {
      const outlines: Outline[] = [];
      new Knife(FIRST_CUT_LINE).cut({ corners, cost: bare.costOfPolygon(polygon) }, [...cutters], outlines);
      // Until it has its new block, any will do that is not halved.
      this.setBlock(part, layer.bareTable[polygon]);
      rewrite.setPieces(polygon, part, outlines);
      rewrite.rejoinAround(polygon, corners);
      yield;
    }
    const isBare = (polygon: number): boolean => !this.isByObstacles(bare, polygon);
    // In powers of two, so that the words that one block frees fit another.
    for (const { part, block, size } of yield* rewrite.write(layer, pool, this.table.entries, powerOfTwoFrom, isBare))
      this.setBlock(part, block, size);
    this.publishTable();
  }

  protected override attach(stamped: boolean): MeshTerrain {
    const { serial, layer: own, blocks } = this.ground.current;
    // New ground may be a shortcut, past which a landmark's bound would be too high.
    const layer = own.newGround ? { ...own, landmarkUnit: 0 } : own;
    const version = this.published ? { serial: nextSerial(), ...this.published } : { serial, ...blocks };
    return new MeshTerrain({ kind: 'mesh', layer, words: this.bare.pool.words, stamped, ...version });
  }

  private publishTable(): void {
    const { published, table } = this;
    const { stock } = this.ground;
    if (published) this.retire(() => stock.release(published));
    if (this.trees.size === 0) table.clear();
    this.published = this.trees.size === 0 ? undefined : table.publish();
  }

  private *cuttersByPolygon(
    bare: Pieces,
    added: readonly Obstacle[],
    removed: readonly Obstacle[],
  ): Steps<Map<number, Cutter[]>[]> {
    const { cuttersByObstacle } = this;
    for (const obstacle of added) {
      cuttersByObstacle.set(obstacle, cuttersOf(this.ground.current.layer, bare, obstacle));
      yield;
    }
    const lists = [added, removed].map((obstacles) => {
      const byPolygon = new Map<number, Cutter[]>();
      for (const obstacle of obstacles)
        for (const cutter of cuttersByObstacle.get(obstacle) as Cutter[]) addToList(byPolygon, cutter.polygon, cutter);
      return byPolygon;
    });
    for (const obstacle of removed) cuttersByObstacle.delete(obstacle);
    return lists;
  }

  /** Adds to `come` the cutters that the obstacles which stood already have on the changed polygons. */
  private *cutAgain(
    bare: Pieces,
    { polygons, boxes }: GroundChange,
    added: ReadonlySet<Obstacle>,
    come: Map<number, Cutter[]>,
  ): Steps<void> {
    const { layer } = this.ground.current;
    const [tree, reach] = [new BoxTree([...boxes.values()]), reachOf(layer)];
    const isNear = (bounds: Box): boolean => tree.some((box) => boxesTouch(bounds, box, reach));
    for (const [obstacle, cutters] of this.cuttersByObstacle) {
      if (added.has(obstacle) || !(obstacle.weights || isNear(boundsOf(obstacle.shape)))) continue;
      for (const cutter of cuttersOf(layer, bare, obstacle, polygons)) {
        cutters.push(cutter);
        addToList(come, cutter.polygon, cutter);
      }
      yield;
    }
  }

  private changesInto(leaves: PartTree[]): PartChanges {
    return {
      halve: ({ part }, halving) => this.writeHalves(part, halving),
      unite: (_, firstHalf) => {
        for (const half of [0, 1]) this.setBlock(firstHalf + half, NO_BLOCK);
        this.spareHalves.push(firstHalf);
      },
      recut: (leaf) => leaves.push(leaf),
    };
  }

  private writeHalves(part: number, { axis, middle }: Halving): number {
    const { pool } = this.bare;
    const first = this.spareHalves.pop() ?? firstHalfNumber(this.bare.table.length, this.pairCount++);
    const block = pool.allocate(HALVES_WORDS);
    const { words, doubles } = new Pieces(pool.words, this.table.entries);
    words.fill(0, block, block + HALVES_WORDS);
    words[block + EDGE_LINES] = HALVED;
    words[block + HALVES_AXIS] = axis;
    words[block + FIRST_HALF] = first;
    doubles[(block + HALVES_MIDDLE) >> 1] = middle;
    this.setBlock(part, block, HALVES_WORDS);
    return first;
  }

  /** It has a size only if it is this overlay's own. */
  private setBlock(part: number, block: number, size = 0): void {
    const words = this.blockWords.get(part);
    if (words !== undefined) this.free(this.table.entries[part], words);
    if (size > 0) this.blockWords.set(part, size);
    else this.blockWords.delete(part);
    this.table.set(part, block);
  }

  /** Whether an obstacle changes the polygon or one of its neighbours. */
  private isByObstacles(bare: Pieces, polygon: number): boolean {
    return this.trees.has(polygon) || hasNeighbourIn(bare, polygon, this.trees);
  }

  /** Whether the portals of a block of this overlay's may lead to the polygon, or are about to. */
  private bordersOnOwnBlock(bare: Pieces, polygon: number): boolean {
    return (
      bare.hasGround(polygon) &&
      (hasNeighbourIn(bare, polygon, this.blockWords) || hasNeighbourIn(bare, polygon, this.trees))
    );
  }
}

function wholeOf(bare: Pieces, polygon: number): PartTree {
  return new PartTree(polygon, polygon, readOutlines(bare, polygon)[0].corners);
}

function hasNeighbourIn(bare: Pieces, polygon: number, polygons: ReadonlyMap<number, unknown>): boolean {
  const [{ words }, piece] = [bare, bare.pieceOf(polygon, 0)];
  for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS)
    if (polygons.has(words[edge + EDGE_PART])) return true;
  return false;
}
