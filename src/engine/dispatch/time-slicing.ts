// Runs long work in time slices, so that the worlds go on ticking meanwhile.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ItemError } from '../../core/errors.js';
import type { Steps } from '../../core/steps.js';
import type { HostedWorld } from '../hosting/hosted-world.js';

/** Long work yields to the event loop this often: a tenth of a 20 Hz tick. */
export const TIME_SLICE_MILLISECONDS = 5;

export async function runSliced<Value>(
  steps: Steps<Value>,
  sliceMilliseconds = TIME_SLICE_MILLISECONDS,
): Promise<Value> {
  for (; ; await nextTurn()) {
    const step = runSlice(steps, sliceMilliseconds);
    if (step.done) return step.value;
  }
}

/** The same, but it gives the value at once if one slice is enough. */
export function nowOrSliced<Value>(steps: Steps<Value>): Value | Promise<Value> {
  const step = runSlice(steps, TIME_SLICE_MILLISECONDS);
  return step.done ? step.value : nextTurn().then(() => runSliced(steps));
}

/**
 * Gives the value at once if one slice is enough. Otherwise the world waits, so that all the steps fall between two ticks.
 * Nothing is held after the last step: a promise that it returns may be waiting for a layer to be evicted.
 */
export function betweenTicks<Value>(hosted: HostedWorld, steps: Steps<Value>): Value | Promise<Awaited<Value>> {
  let step = runSlice(steps, TIME_SLICE_MILLISECONDS);
  if (step.done) return step.value;
  const rest = async (): Promise<IteratorReturnResult<Value>> => {
    while (!step.done) {
      const turn = nextTurn();
      // Anew each time, since the slice may have been given a layer that was built after the first.
      hosted.map.keepLayersUntil(turn);
      await turn;
      hosted.requireAlive();
      step = runSlice(steps, TIME_SLICE_MILLISECONDS);
    }
    return step;
  };
  const lastStep = rest();
  hosted.holdClockUntil(lastStep);
  return lastStep.then(({ value }) => value) as Promise<Awaited<Value>>;
}

/** Carries out each item of a batch, between two ticks. One that is refused returns its error's text, and the rest go ahead. */
export function inSlices<Item, Result>(
  hosted: HostedWorld,
  items: ArrayLike<Item>,
  carryOut: (item: Item, index: number) => string | undefined,
  finish: (errors: ItemError[]) => Result,
): Result | Promise<Result> {
  return betweenTicks(hosted, batchInSteps(items, carryOut, finish));
}

/** For the batches that answer with their errors alone. */
export function batchInSlices<Item>(
  hosted: HostedWorld,
  items: ArrayLike<Item>,
  carryOut: (item: Item) => string | undefined,
): { errors: ItemError[] } | Promise<{ errors: ItemError[] }> {
  return inSlices(hosted, items, carryOut, (errors) => ({ errors }));
}

/** An item may be a search, so each is a step of its own. */
export function* batchInSteps<Item, Result>(
  items: ArrayLike<Item>,
  carryOut: (item: Item, index: number) => string | undefined,
  finish: (errors: ItemError[]) => Result,
): Steps<Result> {
  const errors: ItemError[] = [];
  for (let index = 0; index < items.length; index++) {
    if (index > 0) yield;
    const error = carryOut(items[index], index);
    if (error !== undefined) errors.push({ index, error });
  }
  return finish(errors);
}

/** Most work is one step, and never reads the clock. */
function runSlice<Value>(steps: Steps<Value>, milliseconds: number): IteratorResult<void, Value> {
  let step = steps.next();
  if (step.done) return step;
  for (const endsAt = performance.now() + milliseconds; !step.done && performance.now() < endsAt; ) step = steps.next();
  return step;
}
