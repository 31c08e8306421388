import { type Canvas, GROUND, SWAMP, type Vector2 } from './canvas.js';

/** Turns all ground that cannot be walked to from `start` into `filling`, which leaves one island. */
export function fillUnreachable(canvas: Canvas, start: Vector2, filling: number): void {
  const reached = flood(canvas, start);
  for (let cell = 0; cell < reached.length; cell++) {
    if (!reached[cell] && isWalkable(canvas.cells[cell])) canvas.cells[cell] = filling;
  }
}

/** Four neighbours are enough, since a diagonal step needs both side cells open. */
function flood({ size, cells }: Canvas, start: Vector2): Uint8Array {
  const reached = new Uint8Array(cells.length);
  const waiting: number[] = [];
  const visit = (cell: number): void => {
    if (reached[cell] || !isWalkable(cells[cell])) return;
    reached[cell] = 1;
    waiting.push(cell);
  };
  visit(Math.round(start.y) * size + Math.round(start.x));
  for (let cell = waiting.pop(); cell !== undefined; cell = waiting.pop()) {
    if (cell >= size) visit(cell - size);
    if (cell < cells.length - size) visit(cell + size);
    if (cell % size > 0) visit(cell - 1);
    if (cell % size < size - 1) visit(cell + 1);
  }
  return reached;
}

function isWalkable(letter: number): boolean {
  return letter === GROUND || letter === SWAMP;
}
