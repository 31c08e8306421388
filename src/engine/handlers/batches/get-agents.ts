// Reads a batch of agents, as they are or as they were.
import { CallError } from '../../../core/errors.js';
import type { AgentInfo } from '../../../protocol/agents.js';
import type { Checked, Result } from '../../../protocol/calls.js';
import { id as agentId } from '../../../protocol/fields.js';
import type { Caller } from '../../dispatch/caller.js';
import { inSlices } from '../../dispatch/time-slicing.js';
import { unknownAgent, wideInteger } from '../../dispatch/wire.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import { AgentList } from '../../lists/agent-lists.js';
import { requirePast } from '../params/at-tick.js';
import { ColumnReader, requireOneForm } from '../params/columns.js';
import { describeAgent, describePast, detailAgent } from '../results/describe-agent.js';

interface Source {
  /** In order. */
  allIds(): ArrayLike<number>;
  describe(id: number): AgentInfo | undefined;
}

export function getAgents(
  hosted: HostedWorld,
  { ids, columns, detail, atTick }: Checked<'agents.get'>,
  caller: Caller,
): Result<'agents.get'> | Promise<Result<'agents.get'>> {
  if (atTick !== undefined && detail)
    throw new CallError('badParams', 'detail: the history has only poses, so leave out atTick');
  if (columns && detail) throw new CallError('badParams', 'detail: columns have only poses, so leave out columns');
  if (ids) requireOneForm('ids', ids, columns);
  const named = columns?.ids === undefined ? ids : new ColumnReader().read('ids', columns.ids, agentId);
  const source = atTick === undefined ? presentOf(hosted, detail) : pastOf(hosted, atTick);
  const tick = wideInteger(atTick ?? hosted.world.tick);
  const list = new AgentList(caller, columns !== undefined, detail, hosted.map.transform.origin.length);
  return inSlices(
    hosted,
    named ?? source.allIds(),
    (id) => {
      const agent = source.describe(id);
      return agent === undefined ? unknownAgent(id) : void list.add(agent);
    },
    (errors) => list.finish({ tick }, { errors }),
  );
}

function presentOf(hosted: HostedWorld, detail: boolean): Source {
  const { agents } = hosted.world;
  return {
    allIds() {
      const { alive, id } = agents.columns;
      const ids = new Uint32Array(agents.count);
      for (let slot = 0, count = 0; count < ids.length; slot++) if (alive[slot] === 1) ids[count++] = id[slot];
      return ids.sort();
    },
    describe(id) {
      const slot = agents.slotOf(id);
      return slot === undefined ? undefined : (detail ? detailAgent : describeAgent)(hosted, slot);
    },
  };
}

function pastOf(hosted: HostedWorld, atTick: number): Source {
  const past = requirePast(hosted.world, atTick);
  return {
    allIds: () => past.ids(),
    describe(id) {
      const body = past.bodyOf(id);
      return body && describePast(hosted, id, body.pose);
    },
  };
}
