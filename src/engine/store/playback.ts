// Does again what a journal or a recording says was done.
import { CallError, quote } from '../../core/errors.js';
import { type Checked, isMethod, type Method } from '../../protocol/calls.js';
import { checkerFor } from '../../protocol/check.js';
import { decodeEach } from '../../protocol/codec.js';
import { type Changer, changerFor } from '../changes.js';
import { HostedWorld } from '../hosted-world.js';
import { LoadedMap } from '../loaded-map.js';
import { admit, dismiss } from '../passengers.js';
import type { Voucher } from '../receipts.js';
import type { Context } from '../registry.js';
import { differenceOf, restoreOnMap } from '../restore.js';
import { readSnapshot } from '../snapshot.js';
import type { Entry, StoredMap, TransferEntry } from './entries.js';

/** A realtime world trims its events this often while it catches up. */
const TICKS_AT_A_TIME = 64;
/** The map was within the settings when it was loaded, and its worlds depend on its landmarks. */
const ANY_LANDMARKS = { landmarkMegabytes: Infinity };

const calls = new Map<Method, { check: (params: unknown) => Checked<Method>; change: Changer }>();

export async function reloadMap({ maps, loader }: Context, { params, files }: StoredMap): Promise<LoadedMap> {
  const map = await LoadedMap.load(checkerFor('map.load')(params), { ...ANY_LANDMARKS, files: new Map(files) }, loader);
  maps.add(map.name, map);
  return map;
}

/** A world that comes back from a snapshot of the store's own, and then from the entries that followed it. */
export class Playback {
  readonly hosted: HostedWorld;
  /** A step with a request key that has begun and not ended. */
  openStep: { until: number; voucher: Voucher } | undefined;
  private readonly context: Context;

  private constructor(context: Context, hosted: HostedWorld) {
    this.context = context;
    this.hosted = hosted;
  }

  static async from(context: Context, data: Uint8Array): Promise<Playback> {
    const { maps, worlds, pool, log } = context;
    const snapshot = readSnapshot(data);
    const { label, sections } = snapshot;
    if (!sections.keeping) throw new CallError('badSnapshot', 'it was not written by a server for its own use');
    const { name, id, transfers, receipts } = sections.keeping;
    const map = maps.get(label.map);
    if (differenceOf(label, map))
      log.warn(
        { world: name, map: map.name },
        'this release reads the map differently, so its agents are set down anew',
      );
    const world = await restoreOnMap(snapshot, map, true, pool);
    const profiles = new Map(sections.profiles.entries);
    const hosted = new HostedWorld(world, { name, map, profiles, clock: label.clock, paused: label.paused }, context);
    Object.assign(hosted, { id, transfers });
    hosted.receipts.restore(receipts);
    worlds.add(name, hosted);
    return new Playback(context, hosted);
  }

  async apply(entry: Entry): Promise<void> {
    if (!('tick' in entry)) return;
    await this.advanceTo(entry.tick);
    if (entry.type === 'stepBegun') this.openStep = entry;
    if (entry.type === 'calls' || entry.type === 'transfer') this.openStep = undefined;
    if (entry.type === 'transfer') await this.applyTransfer(entry);
    if (entry.type !== 'calls') return;
    const messages: unknown[][] = [];
    decodeEach(entry.messages as Buffer, (message) => void messages.push(message as unknown[]));
    for (const message of messages) {
      const [method, [params = {}]] = message.slice(-2) as [string | Buffer, object[]];
      const pending = this.call(method.toString(), params, entry.voucher ?? undefined);
      if (pending) await pending;
    }
  }

  async advanceTo(tick: number): Promise<void> {
    const { hosted } = this;
    while (hosted.world.tick < tick) {
      hosted.trimHistory();
      await hosted.step(Math.min(TICKS_AT_A_TIME, tick - hosted.world.tick));
    }
  }

  /** Only this world's side of it. */
  async applyTransfer({ from, to, party, receipt }: TransferEntry): Promise<void> {
    const { hosted } = this;
    const { world, map } = hosted;
    const isLeaving = from.id === hosted.id;
    hosted.transfers = (isLeaving ? from : to).transfers;
    if (isLeaving) {
      for (const passenger of party.passengers) dismiss(world, passenger);
      if (receipt) hosted.receipts.keep(receipt.voucher, receipt.result);
      return;
    }
    await map.notYet(party.passengers.map(({ traits }) => map.layerOf(traits.classIndex, traits.radius)))?.ready;
    for (const passenger of party.passengers) {
      if (world.agents.slotOf(passenger.newId) === undefined && admit(world, passenger, party.minds)) continue;
      this.context.log.warn({ world: hosted.name, agent: passenger.newId }, 'an agent could not arrive again');
    }
  }

  /** Another release may refuse what the first one took. The rest is still worth having. */
  call(method: string, params: object, voucher: Voucher | undefined): Promise<unknown> | undefined {
    const { context, hosted } = this;
    const warn = (error: unknown): undefined => {
      if (hosted.isStopped || !(error instanceof CallError)) throw error;
      context.log.warn({ world: hosted.name, method, error: error.message }, 'a stored call is now refused');
    };
    try {
      const { check, change } = callNamed(method);
      const result = change(context, { params: check({ ...params, world: hosted.name }), caller: {}, voucher });
      return result instanceof Promise ? result.catch(warn) : undefined;
    } catch (error) {
      return warn(error);
    }
  }
}

function callNamed(method: string): NonNullable<ReturnType<typeof calls.get>> {
  if (!isMethod(method)) throw new CallError('unknownMethod', `there is no call ${quote(method)}`);
  const call = calls.get(method) ?? { check: checkerFor(method), change: changerFor(method) };
  calls.set(method, call);
  return call;
}
