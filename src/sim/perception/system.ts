import type { LodContext } from '../lod/system.js';
import { savedHostility } from '../state/hostility.js';
import { type System, section } from '../state/sim-state.js';
import type { SlotSet } from '../state/slot-set.js';
import { perceptionColumns } from './columns.js';
import { updateSensingSet } from './sight.js';
import type { Surroundings } from './surroundings.js';

export interface PerceptionContext extends LodContext, Pick<Surroundings, 'hostility' | 'neighbours'> {
  /** The agents that sense without a mind or task asking: those that were given sight, and those that track an enemy. */
  readonly sensingAgents: SlotSet;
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
        'the sensing set holds the agents with sight or an enemy',
        slot,
      );
      check(seesEnemy[slot] === 0 || enemy[slot] !== 0, 'an agent that sees an enemy tracks it', slot);
    }
  },
} satisfies System<PerceptionContext>;
