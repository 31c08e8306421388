// What a world that has no owner had answered to the departures of others. One of them may not have heard yet, and must
// not keep agents who got in. A destroyed world leaves its answers in an object, for as long as anyone may ask.

import { z } from 'zod';
import { quote } from '../../core/errors.js';
import { type Arrival, arrival } from '../../engine/cluster-port/index.js';
import { decode, encode } from '../../protocol/codec.js';
import type { ClusterContext } from '../context.js';
import { isUnavailable, unavailable } from '../failures.js';
import { readJournalTail } from './journal-reader.js';
import { findObject, putObject } from './objects.js';
import type { WorldRecord } from './records.js';
import type { Resources } from './resources.js';

const PREFIX = 'answers-';

export interface Answers {
  readonly arrivals: readonly Arrival[];
  /** An answer that was journalled up to this sequence may be missing. It is 0 if none is. */
  readonly since: number;
}

/** Answers that lack none are stored as just their list. */
const storedAnswers = z.union([
  z.array(arrival).transform((arrivals) => ({ arrivals, since: 0 })),
  z.object({ arrivals: z.array(arrival), since: z.number() }),
]);
const LOST: Answers = { arrivals: [], since: Number.MAX_SAFE_INTEGER };

/** Of a world that cannot be restored, as far as its journal tells. `epoch` is that of the last owner that wrote there. */
export async function salvageAnswers(
  resources: Resources,
  { id, refusals = [] }: WorldRecord,
): Promise<Answers & { epoch: number }> {
  const { since, epoch, entries } = await readJournalTail(resources, id);
  const journalled = entries.flatMap(({ entry }) => (entry.type === 'arrival' ? entry.arrival : []));
  return { arrivals: latestOf([...journalled, ...refusals]), since: Math.min(since, LOST.since), epoch };
}

/** For a world that is about to be destroyed, at that epoch. */
export async function leaveLastAnswers(
  { resources, directory }: ClusterContext,
  name: string,
  { id, epoch }: Pick<WorldRecord, 'id' | 'epoch'>,
  { arrivals, since }: Answers,
): Promise<void> {
  if (arrivals.length === 0 && since === 0) return;
  // A node that is frozen here must not write over what a later owner has left.
  const previous = await resources.nats.guard(() => resources.objects.info(PREFIX + id));
  const present = (await directory.read('world', name))?.value;
  if (present?.id !== id || present.epoch !== epoch) throw unavailable(`world ${quote(name)} has changed hands`);
  const bytes = encode(since === 0 ? arrivals : { arrivals, since });
  await putObject(resources, PREFIX + id, bytes, { previousRevision: previous?.revision ?? 0 });
}

export async function readLastAnswers(resources: Resources, worldId: string): Promise<Answers> {
  try {
    const bytes = await findObject(resources, PREFIX + worldId);
    return bytes ? storedAnswers.parse(decode(bytes)) : { arrivals: [], since: 0 };
  } catch (error) {
    if (isUnavailable(error)) throw error;
    return LOST;
  }
}

/** Whether the object holds answers that a world may yet ask for. No snapshot is taken while a departure is open. */
export async function holdsAwaitedAnswers({ resources, directory }: ClusterContext, object: string): Promise<boolean> {
  if (!object.startsWith(PREFIX)) return false;
  const { arrivals, since } = await readLastAnswers(resources, object.slice(PREFIX.length));
  const mayBeOpen = ({ from }: Arrival): boolean => {
    const source = directory.find('world', from.name);
    return source?.id === from.id && (source.snapshot.transfers ?? 0) < from.number;
  };
  if (arrivals.some(mayBeOpen)) return true;
  return since > 0 && [...directory.all('world').values()].some(({ value }) => value.snapshot.sequence < since);
}

export function withRefusal(record: WorldRecord, refusal: Arrival): WorldRecord {
  return { ...record, refusals: latestOf([...(record.refusals ?? []), refusal]) };
}

/** A world has one departure open at a time, so only the answer to its latest matters. */
function latestOf(answers: Arrival[]): Arrival[] {
  const inOrder = answers.toSorted((first, second) => first.from.number - second.from.number);
  return [...new Map(inOrder.map((each) => [each.from.id, each])).values()];
}
