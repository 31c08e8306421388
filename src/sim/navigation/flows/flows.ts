import { z } from 'zod';
import { sharedArray, sharedGrown } from '../../../core/arrays.js';
import { type Deferrable, Deferred, savedCount, savedVector } from '../../../core/saved.js';
import type { Steps } from '../../../core/steps.js';
import { type FlowField, restoreField } from '../../../nav/flow/field.js';
import { FieldReader } from '../../../nav/flow/field-reader.js';
import { savedField } from '../../../nav/flow/field-saved.js';
import type { TileView } from '../../../nav/flow/tile-memory.js';
import type { TileCounts, TileStore } from '../../../nav/flow/tile-store.js';
import type { FieldsView } from '../../kernels/movement/step-context.js';
import { savedFlowJobs } from './flow-jobs.js';

const flowState = z.object({
  order: savedCount,
  goal: savedVector,
  layer: savedCount,
  team: savedCount,
  reachesGoal: z.boolean(),
  /** All who have followed it. Those who still do have its id in their column. */
  slots: z.array(savedCount),
  followers: savedCount,
  /** An edit has spoilt it, and its successor is being planned. */
  isStale: z.boolean(),
});

/** A field, and the agents of one order, layer and island who follow it. */
export type Flow = z.output<typeof flowState> & { readonly field: FlowField };

export const savedFlows = z.object({
  version: z.literal(1),
  flows: z.array(flowState.extend({ id: savedCount.min(1), field: savedField })),
  planner: savedFlowJobs,
});

/** A world's flows. An id is the lowest free one from 1, so that it does not depend on the world's past. */
export class Flows {
  /** For statistics only, so they are not saved. */
  readonly counts: TileCounts = { built: 0, reused: 0, evicted: 0 };
  readonly store: TileStore;
  private readonly byId: (Flow | undefined)[] = [undefined];
  private addresses: Int32Array = sharedArray(Int32Array, 0);
  private latestReader: { tiles: TileView; reader: FieldReader } | undefined;

  constructor(store: TileStore) {
    this.store = store;
  }

  get view(): FieldsView {
    return { tiles: this.store.view, addresses: this.addresses };
  }

  /** Valid until a field is made or changed. */
  get reader(): FieldReader {
    const tiles = this.store.view;
    if (this.latestReader?.tiles !== tiles) this.latestReader = { tiles, reader: new FieldReader(tiles) };
    return this.latestReader.reader;
  }

  ids(): number[] {
    return this.byId.flatMap((flow, id) => (flow ? [id] : []));
  }

  get(id: number): Flow {
    return this.byId[id] as Flow;
  }

  add(flow: Flow): number {
    const free = this.byId.indexOf(undefined, 1);
    return this.put(free < 0 ? this.byId.length : free, flow);
  }

  /** To be called after its field has been extended or repaired. */
  publish(id: number): void {
    if (id >= this.addresses.length) this.addresses = sharedGrown(this.addresses, id + 1);
    this.addresses[id] = this.get(id).field.address;
  }

  leave(id: number): void {
    const flow = this.get(id);
    if (--flow.followers > 0) return;
    flow.field.release(this.counts);
    this.byId[id] = undefined;
  }

  dispose(): void {
    for (const flow of this.byId.splice(1)) flow?.field.release();
  }

  /** Does ahead of time most of the work of the next `save`. */
  *prepareToSave(): Steps<void> {
    for (let id = 0; id < this.byId.length; id++) {
      this.byId[id]?.field.save();
      yield;
    }
  }

  save(): Deferrable<z.input<typeof savedFlows>['flows']> {
    return this.ids().map((id) => {
      const field = this.get(id).field.save();
      return { ...this.get(id), id, field: Deferred.of(() => field) };
    });
  }

  restore(flows: z.output<typeof savedFlows>['flows']): void {
    for (const { id, field, ...state } of flows)
      this.put(id, { ...state, field: restoreField(this.store, field, this.counts) });
  }

  private put(id: number, flow: Flow): number {
    while (this.byId.length < id) this.byId.push(undefined);
    this.byId[id] = flow;
    this.publish(id);
    return id;
  }
}
