// What a right reply looks like. Each check throws on a wrong one, which ends the run.
import { inspect } from 'node:util';
import type { Params, PathInfo, Point, Result } from '../../src/client/index.js';
import { messageOf } from '../../src/core/errors.js';
import type { Moves } from './scene.js';

/** Covers rounding to float32 on the largest map. */
const TOLERANCE_CELLS = 1e-3;
const TOLERANCE_SHARE = 1e-4;
/** No wall is thinner than a cell, so probes this far apart can miss only a clipped corner. */
const PROBE_STEP_CELLS = 0.5;

export function insist(holds: boolean, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}

/** Puts a failed check beside the reply that failed it. */
export function wrongReply(cause: unknown, reply: unknown): Error {
  return new Error(`wrong reply: ${messageOf(cause)}\n${inspect(reply, { depth: 4, maxArrayLength: 8 })}`);
}

/** Checks the replies to `orders.submit` in one world. */
export class OrderChecker {
  /** One flag an id: a Set would slow the driver down, and is full at 16 million. */
  #seen = new Uint8Array(1024);

  check(request: Moves, result: unknown): void {
    const { ids, errors } = result as Result<'orders.submit'>;
    insist(errors.length === 0, 'an order was refused');
    insist(ids.length === request.orders.length, 'there is not one id for each order');
    for (const id of ids) this.#note(id);
  }

  #note(id: number | null): void {
    insist(id !== null && id === id >>> 0, 'an order id is not a whole number');
    if (id >= this.#seen.length) {
      const larger = new Uint8Array(Math.min(2 * id, 2 ** 32));
      larger.set(this.#seen);
      this.#seen = larger;
    }
    insist(this.#seen[id] === 0, 'an order id was given twice');
    this.#seen[id] = 1;
  }
}

/** Compares the parts that vary, which costs about what checking an order's id does. */
export function checkEcho(request: Moves, result: unknown): void {
  const sent = request.orders[0];
  const { agents, to } = (result as Moves).orders[0];
  insist(agents[0] === sent.agents[0] && to[0] === sent.to[0] && to[1] === sent.to[1], 'the echo differs');
}

export function checkPaths(rows: string[], { queries = [] }: Params<'paths.find'>, result: unknown): void {
  const { paths } = result as Result<'paths.find'>;
  insist(paths.length === queries.length, 'there is not one path for each query');
  for (const [index, { from, to }] of queries.entries()) {
    try {
      checkPath(rows, from, to, paths[index]);
    } catch (cause) {
      throw new Error(`the path from [${from}] to [${to}] ${messageOf(cause)}: ${JSON.stringify(paths[index])}`);
    }
  }
}

/** Legs that join the right ends and add up to `length` also show that it is no less than the straight line. */
function checkPath(rows: string[], from: Point, to: Point, { status, points, length, cost }: PathInfo): void {
  insist(status === 'complete', 'is not complete');
  insist(points.length > 0 && distance(points[0], from) <= TOLERANCE_CELLS, 'starts elsewhere');
  insist(distance(points[points.length - 1], to) <= TOLERANCE_CELLS, 'ends elsewhere');
  let walked = 0;
  for (let leg = 1; leg < points.length; leg++) {
    insist(isClear(rows, points[leg - 1], points[leg]), 'crosses a wall');
    walked += distance(points[leg - 1], points[leg]);
  }
  const slack = TOLERANCE_CELLS + walked * TOLERANCE_SHARE;
  insist(Math.abs(length - walked) <= slack, 'is not as long as it says');
  insist(cost >= length - slack, 'costs less than its length');
}

function isClear(rows: string[], from: Point, to: Point): boolean {
  const probes = Math.ceil(distance(from, to) / PROBE_STEP_CELLS);
  for (let probe = 1; probe <= probes; probe++) {
    const share = probe / probes;
    if (!touchesGround(rows, from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share)) return false;
  }
  return true;
}

/** The path of a point may run along a wall's very edge. */
function touchesGround(rows: string[], x: number, y: number): boolean {
  for (let row = Math.floor(y - TOLERANCE_CELLS); row <= y + TOLERANCE_CELLS; row++) {
    for (let column = Math.floor(x - TOLERANCE_CELLS); column <= x + TOLERANCE_CELLS; column++) {
      const letter = rows[row]?.[column];
      if (letter === '.' || letter === 'S') return true;
    }
  }
  return false;
}

function distance(from: Point, to: Point): number {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}
