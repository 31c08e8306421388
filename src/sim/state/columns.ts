import type { ArrayMaker, NumberArray, ReadonlyNumbers } from '../../core/arrays.js';
import { lengthInSpace, lengthOf } from '../../core/geometry.js';
import { bytesOf } from '../../core/saved.js';
import { VECTOR_SIZE, type Vector3 } from '../../nav/vector.js';

/** What an agent knows of its own destination, around the goal of its move. */
export const DESTINATION = {
  /** The agent was sent alone, so its destination is the goal. */
  goal: 0,
  awaited: 1,
  own: 2,
  /** Its own, around the nearest point to a goal that cannot be reached. */
  short: 3,
  /** Its group follows a field, and gets its destinations when the first member comes near. */
  deferred: 4,
} as const;

/** Where the route or the field that an agent follows leads. */
export const ROUTE = {
  /** There is none, or it is an earlier order's, kept so that the agent does not falter while the next is planned. */
  interim: 0,
  arrives: 1,
  short: 2,
} as const;

/** Whether an agent goes round others who will not make way. */
export const DETOUR = { none: 0, wanted: 1, followed: 2 } as const;

/** What has been made of a vehicle's route. */
export const TURNS = { unfitted: 0, fitted: 1, asPlanned: 2 } as const;

/** How an agent is moved: in every tick among the others, along its route and through them, or in every few ticks. */
export const UPDATE_MODE = {
  full: 0,
  onRails: 1,
  /** Plus the tick of the period in which it is updated. */
  reduced: 2,
} as const;

/** `inside` is also for one that rides on a carrier that is inside another. */
export const RIDING = { no: 0, on: 1, inside: 2 } as const;

/** The folders of the systems that write columns. */
type Owner = 'body' | 'navigation' | 'lod' | 'perception' | 'orders' | 'ai';
type Declare<Mark = unknown> = <Array extends NumberArray>(Type: ArrayMaker<Array>, width?: number) => Array & Mark;
type DeclareFor<Name extends Owner> = Declare<{ owner: Name }>;

/** Declares each column under its owner. One literal gives all worlds' columns, on every thread, the same fast shape. */
function layOut(declare: Declare) {
  const body = declare as DeclareFor<'body'>;
  const navigation = declare as DeclareFor<'navigation'>;
  const lod = declare as DeclareFor<'lod'>;
  const perception = declare as DeclareFor<'perception'>;
  const orders = declare as DeclareFor<'orders'>;
  const ai = declare as DeclareFor<'ai'>;
  return {
    alive: body(Uint8Array),
    id: body(Uint32Array),
    team: body(Uint32Array),
    position: body(Float64Array, VECTOR_SIZE),
    velocity: body(Float64Array, VECTOR_SIZE),
    /** A unit vector. */
    heading: body(Float64Array, 2),
    /** The agent can go this much further without asking the terrain. */
    clearance: body(Float64Array),
    updateMode: body(Uint8Array),
    /** Unless its mode is full: the tick at whose end its `position` was true. `poseOf` gives the present one. */
    movedAt: body(Float64Array),
    isAwake: body(Uint8Array),

    // The traits. Zero stands for the default of the acceleration, the turn rate, the mass, the four senses and the range.
    radius: body(Float64Array),
    speed: body(Float64Array),
    acceleration: body(Float64Array),
    turnRate: body(Float64Array),
    turnRadius: body(Float64Array),
    reverseSpeed: body(Float64Array),
    jumpHeight: body(Float64Array),
    swimSpeed: body(Float64Array),
    mass: body(Float64Array),
    height: body(Float64Array),
    isGhost: body(Uint8Array),
    /** It is part of the crowd: it is no ghost, and it has a size. */
    hasBody: body(Uint8Array),
    /** Whom it meets, as the bits of its state in the crowd. Zero stands for layer 0, on the ground. */
    collisionBits: body(Int32Array),
    slowedByCost: body(Uint8Array),
    layer: body(Uint16Array),
    /** It flies or swims on a 3D level, so its terrain is a `VolumeTerrain` and its lengths and speeds count height too. */
    inVolume: body(Uint8Array),
    sight: body(Float64Array),
    fieldOfView: body(Float64Array),
    hearing: body(Float64Array),
    memory: body(Float64Array),
    visibleWithin: body(Float64Array),
    range: body(Float64Array),
    minRange: body(Float64Array),
    kind: body(Uint8Array),
    targetPriority: body(Uint8Array),
    sparedDomains: body(Uint8Array),
    sparedKinds: body(Int32Array),
    preferredKinds: body(Int32Array),

    /** Nobody can push it. */
    holding: body(Uint8Array),
    /** The share of its speed that is taken from it. At 1 nobody can push it either. */
    slowing: body(Float32Array),
    /** Its last move ended at the goal that `goalKey` stands for. */
    isSettled: body(Uint8Array),
    /** It is on a link, or has left the navmesh in some other way. The kernels leave it alone. */
    isOffGround: body(Uint8Array),
    /** As in `RIDING`. A rider sleeps and has no body, and its stored position is always its present one. */
    riding: body(Uint8Array),
    /** For a rider: its carrier's slot, its offset while that heads along x, and whether its own seat is inside. */
    carrier: body(Int32Array),
    seatOffset: body(Float64Array, VECTOR_SIZE),
    isSeatInside: body(Uint8Array),
    /** Under an obstacle, with no ground left to move it to. */
    isBuried: body(Uint8Array),
    /** It had neighbours in the last tick. */
    isCrowded: body(Uint8Array),
    /** For a mover: what avoidance last made of its preferred velocity, as kernels/crowd/layout.ts packs it. */
    steering: body(Int32Array),
    /** It has just started or turned about, and so is setting off until this tick. */
    setsOffUntil: body(Float64Array),
    /** Up to this tick, and for so many in all, it cruises: it keeps its velocity, and shows others this preferred one. */
    cruisesUntil: body(Float64Array),
    cruiseTicks: body(Uint16Array),
    preferred: body(Float32Array, 2),
    /** It has arrived, and is turning to the facing of its order. */
    isFacing: body(Uint8Array),
    facing: body(Float64Array, 2),
    /** It is still braking from its last move. Any other idle agent stays where it is pushed. */
    isCoasting: body(Uint8Array),
    /** The least that it has had to go. Progress is beating that. */
    bestRemaining: body(Float64Array),
    /** The tick of its own latest progress, and the latest of anyone that it waits on. */
    progressTick: body(Float64Array),
    queueTick: body(Float64Array),
    /** Where it was teleported or, when idle, last got to. Drifting well away from there counts as progress. */
    restPosition: body(Float64Array, 2),

    /** The id of its current move, or 0. That is an order's, or a leg's of a task. */
    order: navigation(Float64Array),
    priority: navigation(Uint8Array),
    goal: navigation(Float64Array, VECTOR_SIZE),
    /** Agents with the same goal have the same key. */
    goalKey: navigation(Int32Array),
    /** A cap on its speed for this move, or 0. */
    marchSpeed: navigation(Float64Array),
    destination: navigation(Float64Array, VECTOR_SIZE),
    destinationState: navigation(Uint8Array),
    /** One more than the map's version when the destination was found. 0 if that was done while the move was queued. */
    destinationVersion: navigation(Float64Array),
    /** How far from the goal its group's destinations are centred, and how far from that centre they reach. */
    shortfall: navigation(Float64Array),
    formationRadius: navigation(Float64Array),
    /** The id of the pool from which it will claim an arrival slot, or 0. */
    arrivalPool: navigation(Int32Array),
    /** With less than this to go, it may be near enough to claim one. */
    claimsWithin: navigation(Float32Array),
    routeState: navigation(Uint8Array),
    /** The flow whose field it follows when it has no lane in sight, or 0. */
    flow: navigation(Int32Array),
    /** One more than the priority at which it waits for a route, or 0. */
    requestPriority: navigation(Uint8Array),
    /** Plans from earlier jobs than this were made for where it was, or what it was, before. */
    oldestUsefulJob: navigation(Float64Array),
    /** One more than the passage of the link at which its route ends, or 0. The rest is planned from the far side. */
    nextPassage: navigation(Float64Array),
    /** Its route is a lane of its group's corridor. */
    isOnLane: navigation(Uint8Array),
    /** Its place in a formation is this far ahead of the centre, whose distance to go its lane counts, and to the left. */
    placeAhead: navigation(Float64Array),
    placeLeft: navigation(Float64Array),
    /** It has been pushed to where it cannot see its lane's next waypoint. */
    isOffLane: navigation(Uint8Array),
    /** An obstacle lies on its route, and the next has yet to come. */
    isRouteCut: navigation(Uint8Array),
    turns: navigation(Uint8Array),
    missedBend: navigation(Uint8Array),
    detourState: navigation(Uint8Array),
    /** How often it has sought a way round other agents since its distance to go was `detouredAt`. */
    detours: navigation(Uint8Array),
    detouredAt: navigation(Float64Array),
    backsOffUntil: navigation(Float64Array),
    backOffs: navigation(Uint8Array),
    /** Until this tick it may push the idle strangers who have settled round it or, if it is squeezing, pass through others. */
    breaksOutUntil: navigation(Float64Array),
    isSqueezing: navigation(Uint8Array),
    /** It wants the velocity in `drive`, and has no route. */
    isDriven: navigation(Uint8Array),
    drive: navigation(Float32Array, 2),

    tier: lod(Uint8Array),
    /** One more than the tier that it is pinned to, or 0. */
    pin: lod(Uint8Array),
    /** Where tiers are capped: the one that it would have otherwise, and how far it is from an observer. */
    wantedTier: lod(Uint8Array),
    remoteness: lod(Float32Array),
    /** Before this tick it is near, unless it is pinned. */
    fightsUntil: lod(Float64Array),

    /** The tick at which it next senses. */
    sensesAt: perception(Float64Array),
    /** One more than the id of the enemy that it has in mind, or 0. */
    enemy: perception(Float64Array),
    seesEnemy: perception(Uint8Array),
    enemyAt: perception(Float64Array, VECTOR_SIZE),
    enemySeenAt: perception(Float64Array),
    noiseAt: perception(Float64Array, VECTOR_SIZE),
    /** One more than the tick, or 0. */
    noiseHeardAt: perception(Float64Array),

    /** Inputs move it. */
    isAvatar: orders(Uint8Array),
    /** How an avatar moves by its inputs. It is for others to see, and does not move it. */
    inputVelocity: orders(Float32Array, 2),
    /** It has a place round a target, and does not step aside for friends. */
    standsFirm: orders(Uint8Array),
    /** It stands in range of its target. Once it has stopped, nobody pushes it. */
    isPlanted: orders(Uint8Array),
    /** The serial of its latest task that arrived. */
    fulfilledTask: orders(Float64Array),
    /** The serial of the latest patrol of a mind that was cut short, and a bookmark of how far it had come. */
    brokenPatrol: orders(Float64Array),
    patrolBookmark: orders(Float64Array),

    /** One more than its mind's index, or 0. */
    mind: ai(Uint16Array),
    mindRow: ai(Int32Array),
    isMindPaused: ai(Uint8Array),
    thinksAt: ai(Float64Array),
    home: ai(Float64Array, VECTOR_SIZE),
    /** One more than its group's id, or 0. */
    group: ai(Float64Array),
  };
}

type Layout = Readonly<ReturnType<typeof layOut>>;
export type ColumnName = keyof Layout;

/** The columns as one system has them: it may write its own, and only read the others. */
export type ColumnsOf<Name extends Owner> = {
  readonly [Column in ColumnName]: Layout[Column]['owner'] extends Name
    ? Layout[Column]
    : ReadonlyNumbers<Layout[Column]>;
};

/** A kernel moves the bodies of its own rows, and takes them along their routes. */
export type KernelColumns = ColumnsOf<'body'> & Pick<Layout, 'missedBend' | 'isOffLane'>;

/** Each agent has a slot, which indexes every column. */
export type Columns = ColumnsOf<never>;

/** Its columns have the type of every world's, and the length that each slot takes. */
export const ONE_AGENT: Layout = layOut((Type, width = 1) => new Type(width));
export const COLUMN_NAMES = Object.keys(ONE_AGENT) as ColumnName[];

/** Columns whose lengths are powers of 2 would all compete for the same sets of the processor's cache. */
const BYTES_BETWEEN_COLUMNS = 64;

function bytesTaken(bytes: number): number {
  return Math.ceil(bytes / 8) * 8 + BYTES_BETWEEN_COLUMNS;
}

/** Every thread finds the columns in their one buffer through this. */
export function attachColumns(buffer: ArrayBufferLike, capacity: number): Layout {
  let at = 0;
  return layOut(<Array extends NumberArray>(Type: ArrayMaker<Array>, width = 1) => {
    const column = new (Type as unknown as ViewType<Array>)(buffer, at, capacity * width);
    at += bytesTaken(column.byteLength);
    return column;
  });
}

type ViewType<Array> = new (buffer: ArrayBufferLike, byteOffset: number, length: number) => Array;

/** How fast the agent goes. On the ground that is measured from above. */
export function currentSpeedOf({ velocity, inVolume }: Columns, slot: number): number {
  const at = slot * VECTOR_SIZE;
  return lengthInSpace(velocity[at], velocity[at + 1], inVolume[slot] * velocity[at + 2]);
}

/** The same from above, whether or not it is in a volume. */
export function groundSpeedOf({ velocity }: Columns, slot: number): number {
  return lengthOf(velocity[slot * VECTOR_SIZE], velocity[slot * VECTOR_SIZE + 1]);
}

/** For a column that mostly stays zero. Pages that are never written take no memory, and are always in the cache. */
export function writeIfChanged(column: Float64Array, slot: number, value: number): void {
  if (column[slot] !== value) column[slot] = value;
}

/** Comparing memory is many times as fast as a loop, which a snapshot's hold depends on. */
const ZEROS = Buffer.alloc(64 * 1024);

/** Most worlds use only some features. The others' columns are neither saved nor copied, and so take no memory. */
export function isUnused(column: ReadonlyNumbers<NumberArray>): boolean {
  const bytes = bytesOf(column);
  for (let at = 0; at < bytes.length; at += ZEROS.length) {
    const part = bytes.subarray(at, at + ZEROS.length);
    if (ZEROS.compare(part, 0, part.length, 0, part.length) !== 0) return false;
  }
  return true;
}

/** New columns in shared memory. Those that `from` lacks are zero. */
export function copyColumns(
  from: Partial<Record<ColumnName, ReadonlyNumbers<NumberArray>>>,
  capacity: number,
): Columns {
  const bytes = COLUMN_NAMES.reduce((sum, name) => sum + bytesTaken(capacity * ONE_AGENT[name].byteLength), 0);
  const columns = attachColumns(new SharedArrayBuffer(bytes), capacity);
  for (const name of COLUMN_NAMES) if (from[name] && !isUnused(from[name])) columns[name].set(from[name]);
  return columns;
}

const SLOT_BYTES = COLUMN_NAMES.map((name) => ONE_AGENT[name].byteLength);

/** It writes only what is not zero already, so that unused columns stay untouched. One view of all is quicker than each one's own. */
export function clearSlot(columns: Columns, slot: number): void {
  const { buffer, length: capacity } = (columns as Layout).id;
  const [bytes, words] = [new Uint8Array(buffer), new Int32Array(buffer)];
  let columnAt = 0;
  for (const size of SLOT_BYTES) {
    const start = columnAt + slot * size;
    if (size % 4 === 0) {
      for (let at = start / 4; at < (start + size) / 4; at++) if (words[at] !== 0) words[at] = 0;
    } else {
      for (let at = start; at < start + size; at++) if (bytes[at] !== 0) bytes[at] = 0;
    }
    columnAt += bytesTaken(capacity * size);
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

/** As a distance to go, it is more than any real one. An agent has it where its field has no direction. */
export const UNKNOWN_REMAINING = 1e30;
