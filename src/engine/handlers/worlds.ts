import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { bytesFrom, type Profile } from '../../protocol/fields.js';
import type { worldCalls } from '../../protocol/worlds.js';
import { World } from '../../sim/world/world.js';
import { HostedWorld, type Hosting } from '../hosted-world.js';
import type { Context } from '../registry.js';
import { restoreOnMap } from '../restore.js';
import { hashWorld, readSnapshot, writeSnapshot } from '../snapshot.js';
import { wideInteger } from '../wire.js';
import { eventsForWire } from '../wire-events.js';
import type { Handlers } from './handler.js';
import { lodFrom } from './observers.js';

export const worldHandlers: Handlers<keyof typeof worldCalls> = {
  'world.create'(
    context,
    { world: name, map: mapName, clock, tickRate, seed, profiles: own, routeBudget, stuckSeconds, lod },
  ) {
    const { maps, settings, pool } = context;
    const map = maps.get(mapName);
    const profiles = collectProfiles({ ...settings.profiles, ...own });
    const world = new World(
      map.nav,
      {
        tickRate,
        seed,
        routeBudget: routeBudget ?? settings.routeBudget,
        stuckSeconds,
        lod: lodFrom(map.frame, tickRate, lod),
      },
      pool,
    );
    return host(context, world, { name, map, profiles, clock }, false);
  },

  async 'world.restore'(context, { world: name, data, remap, clock }) {
    context.worlds.checkRoomFor(name);
    const snapshot = readSnapshot(bytesFrom(data));
    const { label, sections } = snapshot;
    const map = context.maps.get(label.map);
    const world = await restoreOnMap(snapshot, map, remap, context.pool);
    const profiles = new Map(sections.profiles.entries);
    return host(
      context,
      world,
      { name, map, profiles, clock: clock ?? label.clock },
      clock === undefined && label.paused,
    );
  },

  async 'world.step'({ worlds }, { world: name, ticks }) {
    const hosted = worlds.get(name);
    await hosted.step(ticks);
    const events = eventsForWire(hosted.world.events.deliver());
    hosted.trimHistory();
    return { tick: tickOf(hosted), events };
  },

  'world.pause': ({ worlds }, { world }) => setPaused(worlds.get(world), true),

  'world.resume': ({ worlds }, { world }) => setPaused(worlds.get(world), false),

  'world.hash'({ worlds }, { world }) {
    const hosted = worlds.get(world);
    return hosted.whenSettled(() => ({ tick: tickOf(hosted), hash: hashWorld(hosted) }));
  },

  'world.snapshot'({ worlds }, { world }) {
    const hosted = worlds.get(world);
    return hosted.whenSettled(() => ({ tick: tickOf(hosted), data: writeSnapshot(hosted) }));
  },

  'world.destroy'({ worlds }, { world }) {
    worlds.get(world).dispose();
    worlds.delete(world);
    return {};
  },

  'world.list': ({ worlds }) => ({ worlds: worlds.all().map((hosted) => hosted.describe()) }),

  'world.stats': ({ worlds }, { world }) => worlds.get(world).stats(),

  'events.read'({ worlds }, { world, after, limit }) {
    const hosted = worlds.get(world);
    const log = hosted.world.events;
    if (after > log.lastSeq)
      throw new CallError('badParams', `after: ${after} is past this world's latest event, ${log.lastSeq}`);
    const missed = Math.max(0, log.forgottenSeq - after);
    const events = eventsForWire(log.read(after, limit));
    const cursor = after + missed + events.length;
    return {
      tick: tickOf(hosted),
      events,
      cursor: wideInteger(cursor),
      missed: wideInteger(missed),
      more: cursor < log.lastSeq,
    };
  },
};

function host(
  { worlds, settings, log }: Context,
  world: World,
  hosting: Omit<Hosting, 'catchUpTicks' | 'log'>,
  paused: boolean,
): { world: string; tick: number } {
  const hosted = new HostedWorld(world, { ...hosting, catchUpTicks: settings.catchUpTicks, log });
  worlds.add(hosting.name, hosted);
  if (hosting.clock === 'realtime') hosted.setPaused(paused);
  return { world: hosting.name, tick: tickOf(hosted) };
}

/** Sorted, so that the hash does not depend on how the caller's encoder wrote them. */
function collectProfiles(byName: Record<string, Profile>): Map<string, Profile> {
  const names = Object.keys(byName).sort();
  if (names.length > LIMITS.profiles)
    throw new CallError('tooLarge', `profiles: ${names.length} are over the limit of ${LIMITS.profiles}`);
  return new Map(names.map((name) => [name, byName[name]]));
}

function setPaused(hosted: HostedWorld, paused: boolean): { tick: number } {
  hosted.setPaused(paused);
  return { tick: tickOf(hosted) };
}

function tickOf({ world }: HostedWorld): number {
  return wideInteger(world.tick);
}
