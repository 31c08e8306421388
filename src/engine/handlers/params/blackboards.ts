// The game's reads and writes of blackboards.

import { CallError, quote, quoteAll, refusal } from '../../../core/errors.js';
import type { Checked } from '../../../protocol/calls.js';
import type { BoardValue } from '../../../protocol/mind-nodes.js';
import { commands, type MindView, queries, type WorldView } from '../../../sim/world/index.js';
import { orRefusal, overLimit, requireSlot } from '../../dispatch/wire.js';

type Owner = Checked<'blackboard.get'>['boards'][number];

export function unknownGroup(id: number): CallError {
  return new CallError('unknownGroup', `there is no group ${id}`);
}

export function readBlackboard(world: WorldView, owner: Owner): Record<string, BoardValue> {
  const found = blackboardOf(world, owner);
  return 'mind' in found ? queries.agentValues(world, found.slot) : queries.sharedValues(world, owner.group);
}

/** Writes all the values or none. Nil takes a key off a group's or the world's blackboard, and puts an agent's back to its start. */
export function writeBlackboard(
  world: WorldView,
  { values, ...owner }: Checked<'blackboard.set'>['boards'][number],
): string | undefined {
  const found = orRefusal(() => blackboardOf(world, owner));
  if (typeof found === 'string') return found;
  const entries = Object.entries(values);
  if (!('mind' in found)) {
    const removed = entries.filter(([key, value]) => value === undefined && found.has(key));
    const added = entries.filter(([key, value]) => value !== undefined && !found.has(key));
    const refused = overLimit('blackboardKeys', found.size + added.length - removed.length);
    return refused ?? void commands.writeSharedValues(world, owner.group, entries);
  }
  const { keys } = found.mind.code;
  for (const [key, value] of entries) {
    if (!Object.hasOwn(keys, key))
      return refusal(
        'badParams',
        `the mind ${quote(found.mind.name)} has no key ${quote(key)}; it has ${quoteAll(Object.keys(keys).slice(0, 20))}`,
      );
    if (value !== undefined && !queries.matchesKeyType(world, found.slot, key, value))
      return refusal('badParams', `the key ${quote(key)} takes values like ${JSON.stringify(keys[key].initial)}`);
  }
  return void commands.writeAgentValues(world, found.slot, entries);
}

function blackboardOf(
  { agents, groups, minds }: WorldView,
  { agent, group }: Owner,
): ReadonlyMap<string, unknown> | { mind: MindView; slot: number } {
  if (group !== undefined) {
    const blackboard = groups.byId.get(group)?.blackboard;
    if (blackboard === undefined) throw unknownGroup(group);
    return blackboard;
  }
  if (agent === undefined) return minds.blackboard;
  const slot = requireSlot(agents, agent);
  const { mind } = agents.columns;
  if (mind[slot] === 0) throw new CallError('badState', `agent ${agent} has no mind, and so no blackboard`);
  return { mind: minds.list[mind[slot] - 1], slot };
}
