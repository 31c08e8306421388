// The grid that a front marches over.
import { INFINITE, WAITING } from '../eikonal-layout';

export const CELL_BYTES: usize = 4;
export const COST_MASK: i32 = 0xff;

/** Where the first cell lies, and how far it is from a cell to the one below, in bytes. */
export let firstCell: usize = 0;
export let rowBytes: usize = 0;

export function placeCells(address: usize, stride: i32): void {
  firstCell = address;
  rowBytes = <usize>stride * CELL_BYTES;
}

export function addressOf(cell: i32): usize {
  return firstCell + <usize>cell * CELL_BYTES;
}

/** Lays 32 cells of a row: those whose bit is set are open at this cost, and the rest are walls. */
export function layRun(cell: i32, open: i32, cost: i32): void {
  const address = addressOf(cell);
  const bits = i32x4.splat(open);
  const opening = i32x4.splat((WAITING | cost) ^ INFINITE);
  const walls = i32x4.splat(INFINITE);
  let wanted = i32x4(1, 2, 4, 8);
  for (let at: usize = 0; at < 32 * CELL_BYTES; at += 16) {
    v128.store(address + at, v128.or(walls, v128.and(opening, i32x4.eq(v128.and(bits, wanted), wanted))));
    wanted = i32x4.shl(wanted, 4);
  }
}
