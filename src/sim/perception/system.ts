import type { LodContext } from '../lod/system.js';
import { type Hostility, savedHostility } from '../state/hostility.js';
import { type System, section } from '../state/sim-state.js';
import type { SlotSet } from '../state/slot-set.js';
import { perceptionColumns } from './columns.js';
import type { Neighbours } from './neighbours.js';
import { updateSensingSet } from './sight.js';
export interface PerceptionContext extends LodContext {
  readonly hostility: Hostility;
  /** The agents that sense unasked: those whose sight was given, and those with an enemy in mind. */
  readonly sensingAgents: SlotSet;
  /** For the minds and tasks of one tick, which must not move anybody. */
  readonly neighbours: Neighbours;
}

export const PERCEPTION = {
  sections: {
    hostility: section(
      savedHostility,
      ({ hostility }: PerceptionContext) => hostility.save(),
      (world, { stances }) => {
        for (const [team, stance] of stances) world.hostility.set(team, stance);
        for (const slot of world.agents.liveSlots()) updateSensingSet(world, slot);
      },
    ),
  },

  remap(world, remapping) {
    const { enemyAt, noiseAt } = perceptionColumns(world);
    for (const column of [enemyAt, noiseAt]) remapping.positions(column, world.agents.liveSlots());
  },

  removeAgent: ({ sensingAgents }, slot) => sensingAgents.set(slot, false),

  validate({ agents, sensingAgents }, check) {
    const { sight, enemy, seesEnemy } = agents.columns;
    for (let slot = 0; slot < agents.slotCount; slot++) {
      check(
        sensingAgents.has(slot) === (sight[slot] > 0 || enemy[slot] !== 0),
        'it is listed if it senses unasked',
        slot,
      );
      check(seesEnemy[slot] === 0 || enemy[slot] !== 0, 'it has in mind the enemy that it sees', slot);
    }
  },
} satisfies System<PerceptionContext>;
