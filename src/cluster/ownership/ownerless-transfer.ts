// Ends a transfer whose other world cannot answer: it has been destroyed, or it cannot be restored. The agents stay where
// they are only if it is certain that they did not get in, and never will.

import { CallError, quote } from '../../core/errors.js';
import {
  type Arrival,
  type DepartureEntry,
  type TransferOutcome,
  unknownName,
} from '../../engine/cluster-port/index.js';
import type { ClusterContext } from '../context.js';
import { readJournalTail } from '../storage/journal-reader.js';
import { type Answers, readLastAnswers, salvageAnswers, withRefusal } from '../storage/last-answers.js';
import { isStillFailed, type WorldRecord } from '../storage/records.js';

type From = Arrival['from'];
type To = DepartureEntry['to'];

export function refusalTo(from: From, { code, detail }: CallError): Arrival {
  return { from, errors: [], refusal: { code, detail } };
}

export async function outcomeOfDestroyed(cluster: ClusterContext, from: From, to: To): Promise<TransferOutcome> {
  const answers = await readLastAnswers(cluster.resources, to.id);
  const known = answerTo(from, answers);
  if (known) return known;
  // Agents who may have got in may also have gone on, so they count as having left.
  if (await mayLackAnswer(cluster, from, answers)) return { errors: [] };
  return refusalTo(from, unknownName('world', to.name));
}

/** Resolves with nothing if it cannot be told before the world is restored or destroyed, or if its record has moved on. */
export async function outcomeOfFailed(
  cluster: ClusterContext,
  from: From,
  to: To,
  record: WorldRecord,
): Promise<TransferOutcome | undefined> {
  const { resources, directory } = cluster;
  const answers = await salvageAnswers(resources, record);
  const known = answerTo(from, answers);
  if (known) return known;
  // Until the latest try at restoring it has written to its journal, an earlier owner still can.
  if (answers.epoch !== record.epoch || (await mayLackAnswer(cluster, from, answers))) return undefined;
  const refusal = refusalTo(from, new CallError('badState', `world ${quote(to.name)} cannot be restored`));
  const before = await directory.change(
    'world',
    to.name,
    (present) => isStillFailed(present, record),
    (present) => withRefusal(present, refusal),
  );
  return before && refusal;
}

function answerTo({ id, number }: From, { arrivals }: Answers): Arrival | undefined {
  return arrivals.find(({ from }) => from.id === id && from.number === number);
}

/** All worlds' journals share one stream, and an arrival is stored after its departure. */
async function mayLackAnswer({ resources }: ClusterContext, from: From, { since }: Answers): Promise<boolean> {
  if (since === 0) return false;
  const { entries } = await readJournalTail(resources, from.id);
  const departure = entries.find(({ entry }) => entry.type === 'departure' && entry.number === from.number);
  return departure === undefined || departure.sequence <= since;
}
