import { type Box, distanceToBox, enclose } from './geometry.js';

const LEAF_BOXES = 8;
/** A node's bounds are this much wider than its boxes, so that rounding never hides a box that a test would pass. */
const PADDING = 1e-6;

/** A bounding volume hierarchy. A node is split when a search first enters it, so boxes far from every search cost little. */
export class BoxTree {
  readonly bounds: Box;
  private readonly boxes: Box[];
  private halves: [BoxTree, BoxTree] | undefined;

  /** It keeps and reorders the list, which must not be empty. */
  constructor(boxes: Box[]) {
    const { minX, minY, maxX, maxY } = enclose(boxes);
    this.boxes = boxes;
    this.bounds = { minX: minX - PADDING, minY: minY - PADDING, maxX: maxX + PADDING, maxY: maxY + PADDING };
  }

  /** Whether any box passes. `test` must pass every box that encloses one that it passes. */
  some(test: (box: Box) => boolean): boolean {
    if (this.boxes.length > 1 && !test(this.bounds)) return false;
    if (this.boxes.length <= LEAF_BOXES) return this.boxes.some(test);
    this.halves ??= this.split();
    return this.halves[0].some(test) || this.halves[1].some(test);
  }

  isWithin(x: number, y: number, distance: number): boolean {
    return distanceToBox(x, y, this.bounds) <= distance && this.hasBoxWithin(x, y, distance);
  }

  /** Apart from `isWithin`, so that the many points that are far from all the boxes make no closure. */
  private hasBoxWithin(x: number, y: number, distance: number): boolean {
    return this.some((box) => distanceToBox(x, y, box) <= distance);
  }

  private split(): [BoxTree, BoxTree] {
    const { boxes, bounds } = this;
    if (bounds.maxX - bounds.minX > bounds.maxY - bounds.minY)
      boxes.sort((first, second) => first.minX + first.maxX - (second.minX + second.maxX));
    else boxes.sort((first, second) => first.minY + first.maxY - (second.minY + second.maxY));
    const middle = boxes.length >> 1;
    return [new BoxTree(boxes.slice(0, middle)), new BoxTree(boxes.slice(middle))];
  }
}
