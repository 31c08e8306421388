import type { PlainFog } from '../protocol/frames.js';

export type CellState = 'unexplored' | 'explored' | 'visible';

/** A team's fog of war. Cell `x, y` is bit `x % 32` of word `y * rowWords + floor(x / 32)` of each bitmap. */
export class FogCells {
  readonly width: number;
  readonly height: number;
  readonly rowWords: number;
  readonly explored: Uint32Array;
  readonly visible: Uint32Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.rowWords = Math.ceil(width / 32);
    this.explored = new Uint32Array(this.rowWords * height);
    this.visible = new Uint32Array(this.rowWords * height);
  }

  /** By column and row. A cell off the grid is unexplored. */
  stateAt(x: number, y: number): CellState {
    if (!(x >= 0 && x < this.width && y >= 0 && y < this.height)) return 'unexplored';
    const word = Math.floor(y) * this.rowWords + (x >> 5);
    if ((this.visible[word] >>> x) & 1) return 'visible';
    return (this.explored[word] >>> x) & 1 ? 'explored' : 'unexplored';
  }

  apply({ word, explored, visible }: PlainFog): void {
    for (let index = 0; index < word.length; index++) {
      this.explored[word[index]] = explored[index];
      this.visible[word[index]] = visible[index];
    }
  }
}
