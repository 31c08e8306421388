// Recast's spans, read in WebAssembly's memory because the bindings make a lasting object of each one that is asked for.
import * as recast from 'recast-navigation';
import { grown } from '../../core/arrays.js';

/** In words of 32 bits: `rcHeightfield` has its table of columns here, and an `rcSpan` is its bits and the next span. */
const COLUMNS_OFFSET = 10;
const HEIGHT_BITS = 13;
const HEIGHT_MASK = (1 << HEIGHT_BITS) - 1;
const AREA_SHIFT = 2 * HEIGHT_BITS;

/** A span is the index of its first word, and 0 is none. It is valid until the memory next grows. */
export class Spans {
  readonly words = new Uint32Array(recast.Raw.Module.HEAPU8.buffer);
  readonly side: number;
  private readonly columns: number;

  constructor(field: recast.RecastHeightfield) {
    this.side = field.width();
    this.columns = this.follow((recast.Raw.Module.getPointer(field.raw) >>> 2) + COLUMNS_OFFSET);
  }

  /** The cell, the span and its bits for each in turn, leaving out the cells on the rim. */
  listWalkable(): Uint32Array {
    const { side } = this;
    let found: Uint32Array = new Uint32Array(3 * side * side);
    let end = 0;
    for (let row = 1; row < side - 1; row++) {
      for (let cell = row * side + 1; cell < (row + 1) * side - 1; cell++) {
        for (let span = this.follow(this.columns + cell); span; span = this.follow(span + 1)) {
          if (!this.isWalkable(span)) continue;
          if (end === found.length) found = grown(found);
          found[end++] = cell;
          found[end++] = span;
          found[end++] = this.words[span];
        }
      }
    }
    return found.subarray(0, end);
  }

  isWalkable(span: number): boolean {
    return this.areaOf(span) !== 0;
  }

  areaOf(span: number): number {
    return this.words[span] >>> AREA_SHIFT;
  }

  setArea(span: number, area: number): void {
    this.words[span] = (this.words[span] & ((1 << AREA_SHIFT) - 1)) | (area << AREA_SHIFT);
  }

  topOf(span: number): number {
    return (this.words[span] >>> HEIGHT_BITS) & HEIGHT_MASK;
  }

  /** How far a body on the span would come down in a cell beside it. It is 0 or less at a wall. */
  dropBeside(span: number, cell: number, bodyLayers: number): number {
    const [floor, ceiling] = [this.topOf(span), this.bottomOf(this.follow(span + 1))];
    let below = -Infinity;
    for (let other = this.follow(this.columns + cell); ; other = this.follow(other + 1)) {
      if (Math.min(ceiling, this.bottomOf(other)) - Math.max(floor, below) >= bodyLayers) return floor - below;
      if (!other) return 0;
      below = this.topOf(other);
    }
  }

  bottomOf(span: number): number {
    return span ? this.words[span] & HEIGHT_MASK : Infinity;
  }

  private follow(pointer: number): number {
    return this.words[pointer] >>> 2;
  }
}
