import { Vector3 } from '../../nav/vector.js';
import type { Parallel } from '../kernels/parallel.js';
import type { NavigationContext } from '../navigation/system.js';
import { UPDATE_MODE } from '../state/columns.js';
import { TIER } from '../state/settings.js';
import { type System, section } from '../state/sim-state.js';
import { type Observers, savedObservers } from './observers.js';

export interface LodContext extends NavigationContext {
  readonly parallel: Parallel;
  readonly observers: Observers;
  /** The count of agents in each tier. */
  readonly tierCounts: number[];
}

const position = new Vector3();

export const LOD = {
  sections: {
    observers: section(
      savedObservers,
      ({ observers }: LodContext) => observers.save(),
      ({ observers, agents, tierCounts }, { list }) => {
        for (const observer of list) observers.set(observer);
        for (const slot of agents.liveSlots()) tierCounts[agents.columns.tier[slot]]++;
      },
    ),
  },

  remap({ observers }, remapping) {
    const { scale } = remapping;
    for (const { at, near, far, ...rest } of [...observers.all()])
      observers.set({ ...rest, at: remapping.point(at), near: near && near * scale, far: far && far * scale });
  },

  /** The agent's observers stay at its last position. */
  removeAgent({ agents, observers, tierCounts }, slot) {
    const { id, tier } = agents.columns;
    const { x, y, height } = agents.storedPosition(slot, position);
    observers.follow(id[slot], x, y, height);
    observers.stopFollowing(id[slot]);
    tierCounts[tier[slot]]--;
  },

  validate({ agents, observers, tierCounts }, check) {
    const { tier, updateMode } = agents.columns;
    const slots = agents.liveSlots();
    for (const slot of slots) {
      check(tier[slot] !== TIER.near || updateMode[slot] === UPDATE_MODE.full, 'a near agent is updated in full', slot);
      check(tier[slot] === TIER.far || updateMode[slot] !== UPDATE_MODE.onRails, 'only a far agent is on rails', slot);
    }
    check(
      tierCounts.every((count, each) => count === slots.filter((slot) => tier[slot] === each).length),
      'each tier is counted',
    );
    for (const id of observers.followedAgents)
      check(agents.slotOf(id) !== undefined, 'an observer follows an agent that exists');
  },
} satisfies System<LodContext>;
