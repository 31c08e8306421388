// The viewer's agents as columns, in order of id as frames have them.

/** Where each number stands in an agent's row of `motion`, which goes to the graphics card as it is. */
export const MOTION = { fromX: 0, fromY: 1, x: 2, y: 3, headingX: 4, headingY: 5, height: 6, radius: 7 } as const;
export const MOTION_SIZE = 8;

export class AgentRows {
  readonly id: Uint32Array;
  readonly motion: Float32Array;
  readonly team: Uint32Array;
  readonly tier: Uint8Array;
  readonly state: Uint8Array;
  readonly isSelected: Uint8Array;

  constructor(count: number) {
    this.id = new Uint32Array(count);
    this.motion = new Float32Array(count * MOTION_SIZE);
    this.team = new Uint32Array(count);
    this.tier = new Uint8Array(count);
    this.state = new Uint8Array(count);
    this.isSelected = new Uint8Array(count);
  }

  /** Both lists are in order. The rows of those that enter are empty but for their ids. */
  changedBy(entered: Uint32Array, left: Uint32Array): AgentRows {
    const rows = new AgentRows(this.id.length + entered.length - left.length);
    let [row, entering, leaving] = [0, 0, 0];
    for (let old = 0; old < this.id.length; old++) {
      while (entering < entered.length && entered[entering] < this.id[old]) rows.id[row++] = entered[entering++];
      if (leaving < left.length && left[leaving] === this.id[old]) leaving++;
      else this.#copy(old, rows, row++);
    }
    rows.id.set(entered.subarray(entering), row);
    return rows;
  }

  /** Visits the rows of those of `ids`, which are in order, that are here. */
  match(ids: ArrayLike<number>, visit: (row: number, index: number) => void): void {
    const { id } = this;
    for (let index = 0, row = 0; index < ids.length; index++) {
      while (row < id.length && id[row] < ids[index]) row++;
      if (id[row] === ids[index]) visit(row, index);
    }
  }

  #copy(from: number, rows: AgentRows, to: number): void {
    rows.id[to] = this.id[from];
    rows.team[to] = this.team[from];
    rows.tier[to] = this.tier[from];
    rows.state[to] = this.state[from];
    rows.isSelected[to] = this.isSelected[from];
    for (let at = 0; at < MOTION_SIZE; at++) rows.motion[to * MOTION_SIZE + at] = this.motion[from * MOTION_SIZE + at];
  }
}
