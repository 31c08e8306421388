import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Checked } from '../../protocol/calls.js';
import { SIMULATION_REVISION } from '../../sim/world/index.js';
import type { Context } from '../context.js';
import type { HandlerResult } from '../dispatch/call-queues.js';
import type { Caller, RawMessage } from '../dispatch/caller.js';
import { TIME_SLICE_MILLISECONDS } from '../dispatch/time-slicing.js';
import { Engine, type EngineControls } from '../engine.js';
import { HANDLERS } from '../handlers/all.js';
import { cancelLoad, dropMap } from '../handlers/maps.js';
import { describeWorld } from '../handlers/results/describe-world.js';
import { LoadedMap } from '../hosting/loaded-map.js';
import type { DepartureEntry, Entry } from '../persistence/entries.js';
import { Playback } from '../persistence/playback.js';
import { peekAtMapName, readSnapshot } from '../persistence/snapshots/format.js';
import type { Storage, WorldStorage } from '../persistence/storage.js';
import { reloadMap, type StoredMap } from '../persistence/stored-map.js';
import type { EngineSettings } from '../settings.js';
import { type MapPort, WorldPort } from './world-port.js';

/** What a cluster gives the engine in place of a data folder. */
export interface ClusterStorage {
  /** It does nothing for a map that came from this storage. */
  addMap(map: MapPort): Promise<void>;
  removeMap(map: MapPort): Promise<void>;
  addWorld(world: WorldPort, snapshot: Uint8Array): Promise<WorldStorage>;
}

/** A world as its snapshot has it, with its clock stopped. */
export interface RestoredWorld {
  readonly hosted: WorldPort;
  /** Applies the journal, and stores the world in `storage` from then on. Resolves with a transfer that was left open. */
  replay(entries: readonly Entry[], storage: WorldStorage): Promise<DepartureEntry | undefined>;
}

/** The engine as a cluster sees it: the calls, and what it takes to move maps and worlds in and out past them. */
export class EnginePort {
  readonly log: Logger;
  /** For the server that runs the node. */
  readonly controls: EngineControls;
  private readonly engine: Engine;
  private readonly context: Context;

  private constructor(engine: Engine) {
    this.engine = engine;
    this.controls = engine;
    this.context = engine.context;
    this.log = engine.context.log;
  }

  static async create(settings: EngineSettings, log: Logger, cluster: ClusterStorage): Promise<EnginePort> {
    const storage: Storage = {
      addMap: (map) => cluster.addMap(map),
      removeMap: (map) => cluster.removeMap(map),
      addWorld: (hosted, snapshot) => cluster.addWorld(new WorldPort(engine.context, hosted), snapshot),
    };
    const engine = await Engine.create(settings, log, storage);
    return new EnginePort(engine);
  }

  get agentCount(): number {
    return this.context.worlds.all().reduce((sum, hosted) => sum + describeWorld(hosted).agents, 0);
  }

  get isMemoryFull(): boolean {
    return this.context.memory?.isFull ?? false;
  }

  requireMemory(): void {
    this.context.memory?.check();
  }

  open(): Promise<void> {
    return this.engine.open();
  }

  stop(): Promise<void> {
    return this.engine.stop();
  }

  call(method: string, params: unknown, caller?: Caller, sent?: RawMessage): unknown {
    return this.engine.call(method, params, caller, sent);
  }

  /** `world.upload`, without waiting for the calls of a local world of that name. */
  upload(params: Checked<'world.upload'>, caller: Caller): HandlerResult<unknown> {
    return HANDLERS['world.upload'](this.context, params, caller);
  }

  get uploads(): Pick<Context['uploads'], 'get' | 'delete'> {
    return this.context.uploads;
  }

  /** What `ClusterStorage.addWorld` returned for a world that a call has just made. */
  storageOf(world: string): WorldStorage | undefined {
    const { worlds, store } = this.context;
    return store?.checkpointers.get(worlds.getEvenIfStopped(world))?.storage;
  }

  async restoreWorld(name: string, snapshot: Uint8Array): Promise<RestoredWorld> {
    const { context } = this;
    // In the world's queue, so that an earlier copy of it has been freed.
    const playback = await context.queues.inWorld(name, () => Playback.from(context, snapshot));
    return {
      hosted: new WorldPort(context, playback.hosted),
      replay: (entries, storage) => this.replay(playback, entries, storage),
    };
  }

  findMap(name: string): MapPort | undefined {
    return this.context.maps.find(name);
  }

  /** The loaded maps that no world of this engine is on. */
  unusedMaps(): MapPort[] {
    const used = new Set(this.context.worlds.all().map(({ map }) => map));
    return this.context.maps.all().filter((map) => !used.has(map));
  }

  /** Runs `task` in turn with the calls that name the map. */
  async inMapQueue<Value>(name: string, task: () => Value | Promise<Value>): Promise<Value> {
    return this.context.queues.inMap(name, task);
  }

  /** Loads a map from the cluster's storage. `onLoaded` may still read its stored form, which is dropped afterwards. */
  async restoreMap(stored: StoredMap, onLoaded: (map: MapPort) => Promise<void>): Promise<MapPort> {
    const map = await reloadMap(this.context, stored);
    await onLoaded(map);
    await this.context.store?.addMap(map);
    return map;
  }

  /** Loads a map from its source, without hosting or storing it. */
  buildMap(params: Checked<'map.load'>): Promise<MapPort> {
    return LoadedMap.load(params, this.context.settings, this.context);
  }

  /** Whether a loaded map came from other params or files than these. A file that is gone counts as unchanged. */
  async hasSourceChanged(params: Checked<'map.load'>): Promise<boolean> {
    const { maps, settings, log } = this.context;
    const { name, file } = params;
    if (file === undefined || existsSync(join(settings.maps ?? '', file)))
      return !(await maps.get(name).isCurrent(params, settings));
    log.warn({ map: name, file }, "a startup map's file is gone, so the stored map is served");
    return false;
  }

  /** Returns whether there was a load that could be cancelled. */
  cancelLoad(name: string): boolean {
    return cancelLoad(this.context, name);
  }

  /** Frees an unused map in this engine. What is stored of it stays. */
  dropMap(name: string): void {
    dropMap(this.context, this.context.maps.get(name));
  }

  private async replay(
    playback: Playback,
    entries: readonly Entry[],
    storage: WorldStorage,
  ): Promise<DepartureEntry | undefined> {
    const { store, queues } = this.context;
    const { hosted } = playback;
    let yieldedAt = performance.now();
    for (const entry of entries) {
      await playback.applyOrStop(entry);
      if (performance.now() - yieldedAt < TIME_SLICE_MILLISECONDS) continue;
      // The node must renew its lease meanwhile.
      await nextTurn();
      yieldedAt = performance.now();
    }
    playback.setRevision(SIMULATION_REVISION);
    const checkpointer = store?.addCheckpointer(hosted, storage);
    // A snapshot cannot hold an open departure. One falls due when the departure has ended.
    if (checkpointer) checkpointer.isSnapshotOwed = playback.openDeparture === undefined && playback.isDirty;
    await store?.addWorld(hosted);
    // In the world's queue, or a snapshot would hold half of the step, and cut off the entry that says how it ends.
    await queues.inWorld(hosted.name, () => playback.finishOpenStep());
    return playback.openDeparture;
  }
}

/** The name of the map that a snapshot needs. */
export function mapNameIn(snapshot: Uint8Array): string {
  return peekAtMapName(snapshot) ?? readSnapshot(snapshot).label.map;
}
