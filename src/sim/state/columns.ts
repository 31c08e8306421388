import type { ArrayMaker, NumberArray } from '../../core/arrays.js';
import { bytesOf } from '../../core/saved.js';
import type { Vector3 } from '../../nav/vector.js';
import { VECTOR_SIZE } from '../../nav/vector.js';

/** What a move order knows of the agent's own place around its goal. */
export const DESTINATION = {
  /** It was sent alone, so its place is the goal. */
  goal: 0,
  awaited: 1,
  own: 2,
  /** Its own, around the nearest point to a goal that cannot be reached. */
  short: 3,
  /** Its group follows a field, and its places are found when the first of it comes near. */
  deferred: 4,
} as const;

/** Where the route that an agent follows leads. */
export const ROUTE = {
  /** There is none, or it is an earlier order's, kept so that the agent does not falter while the next is planned. */
  interim: 0,
  arrives: 1,
  short: 2,
} as const;

/** Whether an agent goes round others who will not make way. */
export const DETOUR = { none: 0, wanted: 1, followed: 2 } as const;

/** How an agent is moved: every tick among the others, by a jump along its route now and then, or by longer strides. */
export const UPDATE_MODE = {
  full: 0,
  onRails: 1,
  /** Plus the tick of the period in which it takes its strides. */
  reduced: 2,
} as const;

/** Says where each column lies. One literal gives all worlds' columns, on every thread, the same fast shape. */
function layOut(column: <Array extends NumberArray>(Type: ArrayMaker<Array>, width?: number) => Array) {
  return {
    alive: column(Uint8Array),
    id: column(Uint32Array),
    team: column(Uint32Array),
    position: column(Float64Array, VECTOR_SIZE),
    velocity: column(Float64Array, VECTOR_SIZE),
    /** A unit vector. */
    heading: column(Float64Array, 2),

    radius: column(Float64Array),
    speed: column(Float64Array),
    /** 0 for the default, which follows the speed. */
    acceleration: column(Float64Array),
    /** In radians a second; 0 for no limit. */
    turnRate: column(Float64Array),
    /** 0 for the default, which follows the radius. */
    mass: column(Float64Array),
    height: column(Float64Array),
    isGhost: column(Uint8Array),
    /** It is part of the crowd: it is no ghost, it has a size, and it does not fly. */
    hasBody: column(Uint8Array),
    slowedByCost: column(Uint8Array),
    layer: column(Uint16Array),

    /** The id of the move in hand, or 0. It is an order, or the leg of a task. */
    order: column(Float64Array),
    holding: column(Uint8Array),
    priority: column(Uint8Array),
    goal: column(Float64Array, VECTOR_SIZE),
    /** Agents with the same goal have the same key. */
    goalKey: column(Int32Array),
    /** Its last order ended at that goal. */
    isSettled: column(Uint8Array),
    /** That of the slowest in its order, if they march together. Otherwise 0. */
    marchSpeed: column(Float64Array),
    destination: column(Float64Array, VECTOR_SIZE),
    destinationState: column(Uint8Array),
    /** How far from the goal its group's places are centred. */
    shortfall: column(Float64Array),
    /** How far from that centre they reach. */
    formationRadius: column(Float64Array),
    /** One more than the map's version when that was found. 0 if it was found from where a queued order was to start. */
    destinationVersion: column(Float64Array),
    /** The gathering from which it will claim a place, or 0. */
    arrivalSlots: column(Int32Array),
    /** With less than this to go, it may be near enough to claim one. */
    claimsWithin: column(Float32Array),

    routeState: column(Uint8Array),
    /** The flow whose field it follows in place of waypoints, or 0. */
    flow: column(Int32Array),
    /** One more than the priority at which it waits for a route, or 0. */
    requestPriority: column(Uint8Array),
    /** Routes from earlier batches than this were planned for where it was, or what it was, before. */
    oldestUsefulBatch: column(Float64Array),
    /** One more than the passage of the link at which its route ends, or 0. The rest is planned from the far side. */
    nextPassage: column(Float64Array),
    isCrossing: column(Uint8Array),
    /** It shares its waypoints with others of its order. */
    isOnLane: column(Uint8Array),
    /** An obstacle lies on its route, and the next has yet to come. */
    isRouteCut: column(Uint8Array),
    missedBend: column(Uint8Array),
    detourState: column(Uint8Array),
    /** How often it has looked for a way round other agents since its distance to go was `detouredAt`. */
    detours: column(Uint8Array),
    detouredAt: column(Float64Array),

    bestRemaining: column(Float64Array),
    /** The tick of its own latest progress, and the latest of anyone that it waits on. */
    progressTick: column(Float64Array),
    queueTick: column(Float64Array),
    /** Where it was put down or, when idle, last got to. Drifting well away from there counts as getting somewhere. */
    restPosition: column(Float64Array, 2),
    backsOffUntil: column(Float64Array),
    backOffs: column(Uint8Array),
    /** It had neighbours in the last tick. */
    isCrowded: column(Uint8Array),
    /** For one that turns slowly: how its neighbours changed what it wanted. */
    swerve: column(Float32Array, 2),
    /** It has arrived, and is turning to the facing of its order. */
    isFacing: column(Uint8Array),
    facing: column(Float64Array, 2),
    /** It is still braking from its last move. Any other idle agent stays where it is pushed. */
    isCoasting: column(Uint8Array),
    /** It can go this much further without asking the terrain. */
    clearance: column(Float64Array),
    /** Under an obstacle, with no ground left to move it to. */
    isBuried: column(Uint8Array),
    isAwake: column(Uint8Array),

    tier: column(Uint8Array),
    /** One more than the tier that it is pinned to, or 0. */
    pin: column(Uint8Array),
    /** Where tiers are capped: the one that it would have otherwise, and how far it is from an observer. */
    wantedTier: column(Uint8Array),
    remoteness: column(Float32Array),
    updateMode: column(Uint8Array),
    /** Unless it steers: the tick at whose end its `position` was true. `poseOf` gives the present one. */
    movedAt: column(Float64Array),
    /** Before this tick it is near, unless it is pinned. */
    fightsUntil: column(Float64Array),

    /** The share of its speed that is taken from it. At 1 nobody can push it either. */
    slowing: column(Float32Array),
    /** It wants the velocity in `drive`, and has no route. */
    isDriven: column(Uint8Array),
    drive: column(Float32Array, 2),
    /** How an avatar moves by its inputs. It is for others to see, and does not move it. */
    inputVelocity: column(Float32Array, 2),
    /** The serial of its latest task that arrived. */
    fulfilledTask: column(Float64Array),

    /** These four are 0 for their defaults. */
    sight: column(Float64Array),
    fieldOfView: column(Float64Array),
    hearing: column(Float64Array),
    memory: column(Float64Array),
    /** The tick of its next look. */
    sensesAt: column(Float64Array),
    /** One more than the id of the enemy that it has in mind, or 0. */
    enemy: column(Float64Array),
    seesEnemy: column(Uint8Array),
    enemyAt: column(Float64Array, VECTOR_SIZE),
    enemySeenAt: column(Float64Array),
    noiseAt: column(Float64Array, VECTOR_SIZE),
    /** One more than the tick, or 0. */
    noiseHeardAt: column(Float64Array),

    /** One more than its mind's index, or 0. */
    mind: column(Uint16Array),
    mindRow: column(Int32Array),
    isMindPaused: column(Uint8Array),
    thinksAt: column(Float64Array),
    home: column(Float64Array, VECTOR_SIZE),
    /** One more than its group's id, or 0. */
    group: column(Float64Array),
  };
}

/** Each agent has a slot, which indexes every column. */
export type Columns = Readonly<ReturnType<typeof layOut>>;
export type ColumnName = keyof Columns;

/** Its columns have the type of every world's, and the length that each slot takes. */
export const ONE_AGENT: Columns = layOut((Type, width = 1) => new Type(width));
export const COLUMN_NAMES = Object.keys(ONE_AGENT) as ColumnName[];

/** Columns whose lengths are powers of 2 would all compete for the same sets of the processor's cache. */
const BYTES_BETWEEN_COLUMNS = 64;

function bytesTaken(bytes: number): number {
  return Math.ceil(bytes / 8) * 8 + BYTES_BETWEEN_COLUMNS;
}

/** Every thread finds the columns in their one buffer through this. */
export function attachColumns(buffer: ArrayBufferLike, capacity: number): Columns {
  let at = 0;
  return layOut(<Array extends NumberArray>(Type: ArrayMaker<Array>, width = 1) => {
    const column = new (Type as unknown as ViewType<Array>)(buffer, at, capacity * width);
    at += bytesTaken(column.byteLength);
    return column;
  });
}

type ViewType<Array> = new (buffer: ArrayBufferLike, byteOffset: number, length: number) => Array;

/** For a column that mostly stays zero. Pages that are never written take no memory, and are always in the cache. */
export function writeIfChanged(column: Float64Array, slot: number, value: number): void {
  if (column[slot] !== value) column[slot] = value;
}

/** Comparing memory is many times as fast as a loop, which a snapshot's hold depends on. */
const ZEROS = Buffer.alloc(64 * 1024);

/** Most worlds use only some features. The others' columns are neither saved nor copied, and so take no memory. */
export function isUnused(column: NumberArray): boolean {
  const bytes = bytesOf(column);
  for (let at = 0; at < bytes.length; at += ZEROS.length) {
    const part = bytes.subarray(at, at + ZEROS.length);
    if (ZEROS.compare(part, 0, part.length, 0, part.length) !== 0) return false;
  }
  return true;
}

/** New columns in shared memory. Those that `from` lacks are zero. */
export function copyColumns(from: Partial<Record<ColumnName, NumberArray>>, capacity: number): Columns {
  const bytes = COLUMN_NAMES.reduce((sum, name) => sum + bytesTaken(capacity * ONE_AGENT[name].byteLength), 0);
  const columns = attachColumns(new SharedArrayBuffer(bytes), capacity);
  for (const name of COLUMN_NAMES) if (from[name] && !isUnused(from[name])) columns[name].set(from[name]);
  return columns;
}

/** It writes only what is not zero already, so that unused columns stay untouched. */
export function clearSlot(columns: Columns, slot: number): void {
  for (const column of Object.values(columns)) {
    const width = column.length / columns.id.length;
    for (let at = slot * width; at < (slot + 1) * width; at++) if (!Object.is(column[at], 0)) column[at] = 0;
  }
}

const coordinates = new Float64Array(3);
const words = new Int32Array(coordinates.buffer);

/** A hash of a goal's bits, by which the crowd tells who is bound for the same position. */
export function goalKeyOf(goal: Vector3): number {
  goal.write(coordinates, 0);
  let key = 0;
  for (let at = 0; at < words.length; at++) key = Math.imul(key ^ (key >>> 15) ^ words[at], 0x9e37_79b1);
  return key;
}
