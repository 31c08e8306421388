import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { type Call, returns } from './call.js';
import { inWorld, type Nothing, name } from './fields.js';

export interface NodeInfo {
  /** Its name, and a suffix that is new each time that it joins. */
  node: string;
  release: string;
  /** Of its simulation. While nodes differ in this or in `settingsVersion`, worlds go to the newest. */
  revision: Integer;
  settingsVersion: Integer;
  /** It takes no worlds while it is `draining` or `full`. A `silent` one has missed half of its lease. */
  state: 'up' | 'draining' | 'full' | 'silent';
  worlds: Integer;
  agents: Integer;
  /** How many more agents it is meant to take. New worlds go where this is largest. */
  room: Integer;
  /** The share of the time that its main thread is busy, from 0 to 1. */
  busy: number;
  memoryMegabytes: number;
}

export interface Placement {
  world: string;
  node: string;
  /** Counts its owners. */
  epoch: Integer;
}

export interface PlacedWorld extends Placement {
  map: string;
  tick: Integer;
  agents: Integer;
  /** While it is `moving` or `failed`, the figures are those of its latest snapshot. */
  state: 'served' | 'moving' | 'failed';
  /** Why it could not be restored. */
  fault?: string;
}

export const clusterCalls = {
  'cluster.status': {
    summary: "List a cluster's nodes, its worlds and their load.",
    params: z.strictObject({}),
    changes: false,
    result: returns<{ nodes: NodeInfo[]; worlds: PlacedWorld[] }>(),
  },
  'cluster.drain': {
    summary: 'Move every world off a node and give it no more, or with `draining: false` let it take worlds again.',
    params: z.strictObject({ node: name, draining: z.boolean().default(true) }),
    changes: true,
    result: returns<Nothing>(),
  },
  'world.migrate': {
    summary: 'Move a live world to another node: by default, the one with the most room.',
    params: z.strictObject({ ...inWorld, node: name.optional() }),
    changes: true,
    result: returns<Placement>(),
  },
} satisfies Record<string, Call>;
