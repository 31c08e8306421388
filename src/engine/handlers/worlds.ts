import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Steps } from '../../core/steps.js';
import type { Result } from '../../protocol/calls.js';
import { bytesFrom, type Nothing, type Profile } from '../../protocol/fields.js';
import { LONG } from '../../protocol/long-values.js';
import type { WorldEvent, worldCalls } from '../../protocol/worlds.js';
import { commands, createWorld, keptTicksOf, scalePhysics, type WorldView } from '../../sim/world/index.js';
import type { Context } from '../context.js';
import { PendingResult } from '../dispatch/call-queues.js';
import { betweenTicks, runSliced } from '../dispatch/time-slicing.js';
import { eventsForWire, requireEventWithin, requireWithinLimit, wideInteger } from '../dispatch/wire.js';
import { HostedWorld, type Hosting } from '../hosting/hosted-world.js';
import { messageFor } from '../persistence/journal.js';
import { readSnapshotInSteps } from '../persistence/snapshots/format.js';
import { restoreOnMap } from '../persistence/snapshots/restore.js';
import { snapshotOf } from '../persistence/snapshots/snapshot.js';
import type { Handlers } from './handler.js';
import { lodFrom } from './observers.js';
import { describeWorld, statsOf } from './results/describe-world.js';

type Created = Result<'world.create'>;

export const worldHandlers: Handlers<keyof typeof worldCalls> = {
  'world.create'(
    context,
    { world: name, map: mapName, clock, tickRate, seed, profiles: own, routeBudget, stuckSeconds, lod, ...more },
  ) {
    const { maps, settings, pool } = context;
    const map = maps.get(mapName);
    context.worlds.checkCanAdd(name);
    const profiles = collectProfiles({ ...settings.profiles, ...own });
    const { historySeconds = 0 } = more;
    requireWithinLimit('historyTicks', keptTicksOf({ historySeconds, tickRate }));
    const world = createWorld(
      map.nav,
      {
        tickRate,
        seed,
        routeBudget: routeBudget ?? settings.routeBudget,
        stuckSeconds,
        lod: lodFrom(map.transform, tickRate, lod),
        ...scalePhysics(more, 1 / map.transform.scale),
        ...(historySeconds > 0 && { historySeconds }),
      },
      pool,
    );
    return host(context, world, { name, map, profiles, clock, paused: false });
  },

  async 'world.restore'(context, { world: name, data, remap, clock }) {
    context.worlds.checkCanAdd(name);
    const snapshot = await runSliced(
      readSnapshotInSteps(data === undefined ? await context.uploads.get(name) : bytesFrom(data)),
    );
    const { label, sections } = snapshot;
    const map = context.maps.get(label.map);
    const { world, displaced } = await restoreOnMap(snapshot, map, remap, context.pool);
    const profiles = new Map(sections.profiles.entries);
    const created = await host(context, world, {
      name,
      map,
      profiles,
      clock: clock ?? label.clock,
      paused: clock === undefined && label.paused,
    });
    context.uploads.delete(name);
    return { ...created, ...(displaced && { displaced }) };
  },

  'world.upload': ({ uploads }, { world, offset, data }) => ({
    bytes: wideInteger(uploads.add(world, offset, bytesFrom(data))),
  }),

  async 'world.step'({ worlds }, { world: name, ticks, collect = true }, _, idempotencyKey) {
    const hosted = worlds.get(name);
    const { journal, world } = hosted;
    const { events } = world;
    hosted.requireSteppable();
    journal?.reserve(0);
    const until = world.tick + ticks;
    // A restart finishes it, or its repeat would add to the ticks that had run.
    if (idempotencyKey) journal?.add({ type: 'stepBegun', tick: world.tick, until, collect, voucher: idempotencyKey });
    await hosted.step(ticks, () => hosted.isFullOfEvents);
    hosted.requireAlive();
    const isWhole = world.tick === until;
    // The ticks are marked as any are. What is left to tell is whether their events were collected.
    journal?.addCallNow(
      messageFor('world.step', { ticks: 0, collect: collect && isWhole }),
      isWhole ? idempotencyKey : undefined,
    );
    if (!isWhole) hosted.requireEventCapacity();
    const delivered = collect ? await betweenTicks(hosted, deliverEvents(world)) : [];
    const isCutShort = collect && events.countAfter(events.deliveredSeq) > 0;
    hosted.trimEvents();
    return { tick: tickOf(hosted), events: delivered, ...(isCutShort && { more: true as const }) };
  },

  'world.pause': ({ worlds }, { world }) => setPaused(worlds.get(world), true),

  'world.resume': ({ worlds }, { world }) => setPaused(worlds.get(world), false),

  async 'world.hash'({ worlds }, { world }) {
    const { tick, hash } = await worlds.get(world).hash();
    return { tick: wideInteger(tick), hash };
  },

  async 'world.snapshot'({ worlds }, { world }) {
    const { result } = await snapshotOf(worlds.get(world), false);
    return new PendingResult(result.then(({ tick, data }) => ({ tick: wideInteger(tick), data })));
  },

  'world.destroy'({ worlds, store }, { world }) {
    const hosted = worlds.getEvenIfStopped(world);
    const end = (): Nothing => {
      worlds.delete(world);
      hosted.dispose();
      return {};
    };
    if (store === undefined) return end();
    const ended = store.removeWorld(hosted).then(end);
    hosted.holdClockUntil(ended);
    return ended;
  },

  'world.list'({ worlds, store }) {
    const setAside = store?.storage?.listSetAside?.() ?? [];
    for (const { journal } of worlds.all()) journal?.expose();
    return { worlds: worlds.all().map(describeWorld), ...(setAside.length > 0 && { setAside }) };
  },

  'world.stats': ({ worlds }, { world, ticksAfter }) => statsOf(worlds.getEvenIfStopped(world), ticksAfter),

  'events.read'({ worlds }, { world, after, limit }) {
    const hosted = worlds.get(world);
    const log = hosted.world.events;
    requireEventWithin(hosted.world, after);
    const missed = Math.max(0, log.forgottenSeq - after);
    const read = log.read(after, limit);
    const cursor = read.at(-1)?.seq ?? after + missed;
    return {
      tick: tickOf(hosted),
      events: eventsForWire(read),
      cursor: wideInteger(cursor),
      missed: wideInteger(missed),
      more: cursor < log.lastSeq,
    };
  },
};

function* deliverEvents(world: WorldView): Steps<WorldEvent[]> {
  const delivered: WorldEvent[] = [];
  for (;;) {
    const part = commands.deliverEvents(world, Math.min(LONG.items, LIMITS.stepEvents - delivered.length));
    delivered.push(...eventsForWire(part));
    if (part.length < LONG.items) return delivered;
    yield;
  }
}

/** The world is stored before its clock starts. */
function host(context: Context, world: WorldView, hosting: Hosting): Created | Promise<Created> {
  const { worlds, store } = context;
  const hosted = new HostedWorld(world, hosting, context);
  const start = (): Created => {
    if (context.isOpen) hosted.goLive();
    return { world: hosting.name, tick: tickOf(hosted) };
  };
  const abandon = (error: unknown): never => {
    if (worlds.find(hosting.name) === hosted) worlds.delete(hosting.name);
    hosted.dispose();
    throw error;
  };
  try {
    store?.requireNotStopping();
    worlds.add(hosting.name, hosted);
  } catch (error) {
    abandon(error);
  }
  return store ? store.addWorld(hosted).then(start, abandon) : start();
}

/** Sorted, so that the hash does not depend on how the caller's encoder wrote them. */
function collectProfiles(byName: Record<string, Profile>): Map<string, Profile> {
  const names = Object.keys(byName).sort();
  if (names.length > LIMITS.profiles)
    throw new CallError('tooLarge', `profiles: ${names.length} are over the limit profiles of ${LIMITS.profiles}`);
  return new Map(names.map((name) => [name, byName[name]]));
}

function setPaused(hosted: HostedWorld, paused: boolean): { tick: number } {
  hosted.setPaused(paused);
  return { tick: tickOf(hosted) };
}

function tickOf({ world }: HostedWorld): number {
  return wideInteger(world.tick);
}
