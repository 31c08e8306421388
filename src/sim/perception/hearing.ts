import { toGamePoint } from '../../nav/map-transform.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { KEENEST_HEARING } from '../../protocol/fields.js';
import { currentPosition } from '../body/pose.js';
import { perceptionColumns } from './columns.js';
import { memoryTicksOf } from './sensing.js';
import type { PerceptionContext } from './system.js';

export interface Noise {
  readonly at: Vector3;
  readonly radius: number;
  /** If given, only agents that are hostile to this team hear the noise. */
  readonly team?: number;
}

const position = new Vector3();

/** A noise passes through walls, to agents that have a mind, a group, sight or hearing. Returns how many heard it. */
export function makeNoise(world: PerceptionContext, { at, radius, team }: Noise): number {
  const { spatialHash, hostility, events, tick } = world;
  const { id, team: teams, hearing, sight, mind, group, noiseAt, noiseHeardAt } = perceptionColumns(world);
  const reach = KEENEST_HEARING * radius;
  const count = spatialHash.search(at.x - reach, at.y - reach, at.x + reach, at.y + reach);
  const hears = (slot: number): boolean =>
    (mind[slot] !== 0 || group[slot] !== 0 || sight[slot] > 0 || hearing[slot] > 0) &&
    (team === undefined || hostility.isHostile(teams[slot], team)) &&
    currentPosition(world, slot, position).distanceTo(at) <= radius * (hearing[slot] || 1);
  const slots = spatialHash.found.subarray(0, count).filter(hears).sort();
  const point = toGamePoint(world.dynamicMap.staticMap.transform, at.toTuple(), 0);
  for (const slot of slots) {
    at.write(noiseAt, slot * VECTOR_SIZE);
    noiseHeardAt[slot] = tick + 1;
    events.raiseWith('heard', tick, { agent: id[slot], at: point });
  }
  return slots.length;
}

export function remembersNoise(world: PerceptionContext, slot: number): boolean {
  const heardAt = world.agents.columns.noiseHeardAt[slot];
  return heardAt !== 0 && world.tick - heardAt < memoryTicksOf(world, slot);
}

export function forgetNoise(world: PerceptionContext, slot: number): void {
  perceptionColumns(world).noiseHeardAt[slot] = 0;
}
