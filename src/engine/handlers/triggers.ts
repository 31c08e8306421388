import { refusal } from '../../core/errors.js';
import { mapInSteps } from '../../core/steps.js';
import { extentOf } from '../../nav/obstacles/outline.js';
import type { triggerCalls } from '../../protocol/triggers.js';
import { commands } from '../../sim/world/index.js';
import { batchInSlices } from '../dispatch/time-slicing.js';
import { overLimit } from '../dispatch/wire.js';
import type { Handlers } from './handler.js';

export const triggerHandlers: Handlers<keyof typeof triggerCalls> = {
  *'triggers.add'({ worlds }, { world: name, triggers: items }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    const triggers = yield* mapInSteps(items, (item, index) => ({
      id: item.id,
      teams: item.teams,
      ...extentOf(map.transform, item, `triggers[${index}]`),
    }));
    return batchInSlices(hosted, triggers, (trigger) => {
      if (world.triggers.get(trigger.id)) return refusal('duplicateId', `there is a trigger ${trigger.id} already`);
      return overLimit('triggers', world.triggers.size + 1) ?? void commands.addTrigger(world, trigger);
    });
  },

  'triggers.remove'({ worlds }, { world: name, ids }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return batchInSlices(hosted, ids, (id) =>
      world.triggers.get(id)
        ? void commands.removeTrigger(world, id)
        : refusal('unknownTrigger', `there is no trigger ${id}`),
    );
  },
};
