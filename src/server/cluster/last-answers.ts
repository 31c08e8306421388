// What a destroyed world had answered to the departures of others. One of them may not have heard yet, and must not keep
// agents who got in and went on. No record names the object, so the janitor removes it in its second round.
import { z } from 'zod';
import type { HostedWorld } from '../../engine/hosted-world.js';
import { type Arrival, arrival } from '../../engine/store/entries.js';
import { decode, encode } from '../../protocol/codec.js';
import { findObject, putObject } from './objects.js';
import type { Resources } from './resources.js';

export async function leaveLastAnswers(resources: Resources, { id, arrivals }: HostedWorld): Promise<void> {
  if (arrivals.size > 0) await putObject(resources, objectOf(id), encode([...arrivals.values()]));
}

export async function findLastAnswer(
  resources: Resources,
  worldId: string,
  { id, number }: Arrival['from'],
): Promise<Arrival | undefined> {
  const bytes = await findObject(resources, objectOf(worldId));
  const answers = bytes ? z.array(arrival).parse(decode(bytes)) : [];
  return answers.find(({ from }) => from.id === id && from.number === number);
}

function objectOf(worldId: string): string {
  return `answers-${worldId}`;
}
