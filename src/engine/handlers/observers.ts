import { CallError, refusal } from '../../core/errors.js';
import { eachInSteps } from '../../core/steps.js';
import { checkPoint, type MapTransform, toGamePoint, toMapSpace } from '../../nav/map-transform.js';
import { Vector3 } from '../../nav/vector.js';
import type { Checked } from '../../protocol/calls.js';
import type { observerCalls } from '../../protocol/observers.js';
import { commands, defaultLod, farRangeOf, type LodSettings, nearRangeOf, queries } from '../../sim/world/index.js';
import { batchInSlices } from '../dispatch/time-slicing.js';
import { forEachItem, overLimit, unknownAgent } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { Handlers } from './handler.js';

type ObserverParams = Checked<'observers.set'>['observers'][number];

const vector = new Vector3();

function unknownObserver(id: number): string {
  return refusal('unknownObserver', `there is no observer ${id}`);
}

export const observerHandlers: Handlers<keyof typeof observerCalls> = {
  *'observers.set'({ worlds }, { world: name, observers: items }) {
    const hosted = worlds.get(name);
    yield* eachInSteps(items, ({ at, agent, near, far }, index) => {
      checkPoint(hosted.map.transform, at, () => `observers[${index}].at`);
      if (at && agent !== undefined)
        throw new CallError('badParams', `observers[${index}].at: give at or agent, not both`);
      checkDistances(near, far, `observers[${index}]`);
    });
    return batchInSlices(hosted, items, (item) => setObserver(hosted, item));
  },

  'observers.remove'({ worlds }, { world: name, ids }) {
    const { world, publisher } = worlds.get(name);
    const errors = forEachItem(ids, (id) => (commands.removeObserver(world, id) ? undefined : unknownObserver(id)));
    // Not left to the next tick: there may be none, or the id may be in use again by then.
    publisher.endThoseOfLostSubjects();
    return { errors };
  },

  'observers.get'({ worlds }, { world: name }) {
    const { world, map } = worlds.get(name);
    const { transform } = map;
    const { lod } = world.settings;
    const observers = [...world.observers.all()]
      .sort((first, second) => first.id - second.id)
      .map(({ id, at, agent, team, near, far }) => ({
        id,
        at: toGamePoint(
          transform,
          agent === undefined
            ? at
            : queries.currentPosition(world, world.agents.slotOf(agent) as number, vector).toTuple(),
          0,
        ),
        agent: agent ?? null,
        near: nearRangeOf({ at, near, far }, lod) * transform.scale,
        far: farRangeOf({ at, near, far }, lod) * transform.scale,
        team: team ?? null,
      }));
    return { observers };
  },
};

/** A world's settings, from those that it is created with. */
export function lodFrom(
  { scale }: MapTransform,
  tickRate: number,
  given: Checked<'world.create'>['lod'] = {},
): LodSettings {
  checkDistances(given.near, given.far, 'lod');
  const defaults = defaultLod(tickRate);
  const far = given.far === undefined ? Math.max(defaults.far, (given.near ?? 0) / scale) : given.far / scale;
  return {
    ...given,
    near: given.near === undefined ? Math.min(defaults.near, far) : given.near / scale,
    far,
    hysteresis: given.hysteresis ?? defaults.hysteresis,
    unobserved: given.unobserved ?? defaults.unobserved,
    midPeriod: given.midPeriod ?? defaults.midPeriod,
    farPeriod: given.farPeriod ?? defaults.farPeriod,
  };
}

function checkDistances(near: number | undefined, far: number | undefined, key: string): void {
  if (near !== undefined && far !== undefined && far < near)
    throw new CallError('badParams', `${key}.far: ${far} is less than near, ${near}`);
}

function setObserver({ world, map: { transform } }: HostedWorld, item: ObserverParams): string | undefined {
  const { observers, agents } = world;
  const { id, at, near, far } = item;
  const old = observers.get(id);
  const agent = at ? undefined : (item.agent ?? old?.agent);
  const slot = agent === undefined ? undefined : agents.slotOf(agent);
  if (agent !== undefined && slot === undefined) return unknownAgent(agent);
  const position = at
    ? toMapSpace(transform, at, vector).toTuple()
    : slot === undefined
      ? old?.at
      : queries.currentPosition(world, slot, vector).toTuple();
  if (position === undefined)
    return refusal('unknownObserver', `there is no observer ${id}; give at or agent to add it`);
  const refused = old ? undefined : overLimit('observers', observers.size + 1);
  if (refused) return refused;
  commands.setObserver(world, {
    id,
    at: [...position],
    agent,
    near: near === undefined ? old?.near : near / transform.scale,
    far: far === undefined ? old?.far : far / transform.scale,
    team: item.team ?? old?.team,
  });
  return undefined;
}
