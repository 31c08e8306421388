// The game's reads and writes of blackboards.
import { CallError, quote, quoteAll, refusal } from '../../../core/errors.js';
import type { Checked } from '../../../protocol/calls.js';
import type { BoardValue } from '../../../protocol/mind-nodes.js';
import { valuesOf, writeValues } from '../../../sim/ai/assignment.js';
import { type Blackboard, matchesKeyType, sortedEntriesOf, writeShared } from '../../../sim/ai/blackboards.js';
import type { Mind } from '../../../sim/ai/mind.js';
import type { World } from '../../../sim/world/world.js';
import { orRefusal, overLimit, requireSlot } from '../../dispatch/wire.js';

type Owner = Checked<'blackboard.get'>['boards'][number];

export function unknownGroup(id: number): CallError {
  return new CallError('unknownGroup', `there is no group ${id}`);
}

export function readBlackboard(world: World, owner: Owner): Record<string, BoardValue> {
  const found = boardOf(world, owner);
  return found instanceof Map ? Object.fromEntries(sortedEntriesOf(found)) : valuesOf(found.mind, found.row);
}

/** Writes all the values or none. Nil takes a key off a group's or the world's blackboard, and puts an agent's back to its start. */
export function writeBlackboard(
  world: World,
  { values, ...owner }: Checked<'blackboard.set'>['boards'][number],
): string | undefined {
  const found = orRefusal(() => boardOf(world, owner));
  if (typeof found === 'string') return found;
  const entries = Object.entries(values);
  if (found instanceof Map) {
    const removed = entries.filter(([key, value]) => value === undefined && found.has(key));
    const added = entries.filter(([key, value]) => value !== undefined && !found.has(key));
    const refused = overLimit('blackboardKeys', found.size + added.length - removed.length);
    if (refused) return refused;
    for (const [key] of removed) found.delete(key);
    for (const [key, value] of entries) if (value !== undefined) writeShared(found, key, value);
    return undefined;
  }
  const { keys } = found.mind.code;
  for (const [key, value] of entries) {
    if (!Object.hasOwn(keys, key))
      return refusal(
        'badParams',
        `the mind ${quote(found.mind.name)} has no key ${quote(key)}; it has ${quoteAll(Object.keys(keys).slice(0, 20))}`,
      );
    if (value !== undefined && !matchesKeyType(value, keys[key]))
      return refusal('badParams', `the key ${quote(key)} takes values like ${JSON.stringify(keys[key].initial)}`);
  }
  writeValues(
    found.mind,
    found.row,
    Object.fromEntries(entries.map(([key, value]) => [key, value ?? keys[key].initial])),
  );
  return undefined;
}

function boardOf({ agents, groups, minds }: World, { agent, group }: Owner): Blackboard | { mind: Mind; row: number } {
  if (group !== undefined) {
    const board = groups.byId.get(group)?.blackboard;
    if (board === undefined) throw unknownGroup(group);
    return board;
  }
  if (agent === undefined) return minds.blackboard;
  const slot = requireSlot(agents, agent);
  const { mind, mindRow } = agents.columns;
  if (mind[slot] === 0) throw new CallError('badState', `agent ${agent} has no mind, and so no blackboard`);
  return { mind: minds.list[mind[slot] - 1], row: mindRow[slot] };
}
