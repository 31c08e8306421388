// The bytes of a compact frame's `agents`, as docs/reference/compact-frames.md lays them out, and how to read them.
import type { Point } from './fields.js';
import { type CompactFrame, type StreamedAgent, TIERS } from './frames.js';
import { followTrack, nearestWhole, Track, TrackPose, VELOCITY_PARTS, WAYPOINT_NUMBERS } from './track.js';

/** By the first byte of a keyframe: the game's axis of height. */
export const UP_AXES = [undefined, 'y', 'z'] as const;

/** A record's flags. The two lowest bits are the tier, or `left`, and the next two are one of `MOTION`. */
export const FLAG = { tier: 3, left: 3, motion: 12, heights: 16, heading: 32, team: 64 } as const;
export const MOTION = { unchanged: 0, standing: 4, velocity: 8, route: 12 } as const;

/** The count of a route's kept waypoints and that of its added ones share a byte. */
export const KEPT_SHIFT = 4;

/** What a keyframe begins with. */
export interface Scale {
  readonly up: (typeof UP_AXES)[number];
  /** The game's units in one step. */
  readonly step: number;
  readonly tickRate: number;
  readonly originX: number;
  readonly originY: number;
  readonly originHeight: number;
}

/** The ids of a frame's records, each list in order. */
export interface Records {
  readonly entered: number[];
  readonly changed: number[];
  readonly left: number[];
}

const pose = new TrackPose();

/** The tracks of the agents in view, kept up from a compact stream's frames. It must be given each, in order. */
export class CompactDecoder {
  readonly tracks = new Map<number, Track>();
  scale: Scale = { up: undefined, step: 1, tickRate: 1, originX: 0, originY: 0, originHeight: 0 };

  read({ agents, keyframe, tick }: Pick<CompactFrame, 'agents' | 'keyframe' | 'tick'>): Records {
    const { tracks } = this;
    const bytes = new ByteReader(agents);
    const records: Records = { entered: [], changed: [], left: [] };
    if (keyframe) tracks.clear();
    if (keyframe && !bytes.isAtEnd) this.scale = readScale(bytes);
    for (let id = 0; !bytes.isAtEnd; ) {
      id += bytes.unsigned();
      const flags = bytes.byte();
      if (flags === FLAG.left) {
        tracks.delete(id);
        records.left.push(id);
        continue;
      }
      const known = tracks.get(id);
      const track = known ?? new Track();
      if (known === undefined) tracks.set(id, track);
      (known ? records.changed : records.entered).push(id);
      track.tier = flags & FLAG.tier;
      if (flags & FLAG.motion) readMotion(bytes, flags, track, tick, this.scale.tickRate);
      if (flags & FLAG.heading) [track.headingX, track.headingY] = [bytes.signed(), bytes.signed()];
      if (flags & FLAG.team) track.team = bytes.unsigned();
    }
    return records;
  }

  /** The tick may be a fraction. */
  agentAt(id: number, tick: number): StreamedAgent | undefined {
    const track = this.tracks.get(id);
    if (track === undefined) return undefined;
    const { step, tickRate, originX, originY, originHeight } = this.scale;
    const { x, y, height, velocityX, velocityY, velocityHeight, headingX, headingY } = followTrack(
      track,
      tick,
      tickRate,
      pose,
    );
    const unit = step / VELOCITY_PARTS;
    const length = Math.sqrt(headingX * headingX + headingY * headingY);
    return {
      id,
      at: this.#pointOf(originX + x * step, originY + y * step, originHeight + height * step),
      velocity: this.#pointOf(velocityX * unit, velocityY * unit, velocityHeight * unit),
      heading: this.#pointOf(headingX / length, headingY / length, 0),
      team: track.team,
      tier: TIERS[track.tier],
    };
  }

  #pointOf(x: number, y: number, height: number): Point {
    const { up } = this.scale;
    return up === undefined ? [x, y] : up === 'y' ? [x, height, y] : [x, y, height];
  }
}

function readScale(bytes: ByteReader): Scale {
  const up = UP_AXES[bytes.byte()];
  const [step, tickRate, originX, originY, originHeight] = Array.from({ length: 5 }, () => bytes.double());
  return { up, step, tickRate, originX, originY, originHeight };
}

function readMotion(bytes: ByteReader, flags: number, track: Track, tick: number, tickRate: number): void {
  const motion = flags & FLAG.motion;
  const readHeight = (): number => (flags & FLAG.heights ? bytes.signed() : 0);
  followTrack(track, tick, tickRate, pose);
  track.tick = tick;
  track.x = nearestWhole(pose.x) + bytes.signed();
  track.y = nearestWhole(pose.y) + bytes.signed();
  track.height = nearestWhole(pose.height) + readHeight();
  [track.velocityX, track.velocityY, track.velocityHeight] =
    motion === MOTION.velocity ? [bytes.signed(), bytes.signed(), readHeight()] : [0, 0, 0];
  [track.headingX, track.headingY] = [0, 0];
  track.speed = motion === MOTION.route ? bytes.unsigned() : 0;
  const counts = motion === MOTION.route ? bytes.byte() : 0;
  const kept = counts >> KEPT_SHIFT;
  const { waypoints } = track;
  waypoints.splice(0, (track.waypointCount - kept) * WAYPOINT_NUMBERS);
  track.waypointCount = kept + counts - (kept << KEPT_SHIFT);
  for (let index = kept; index < track.waypointCount; index++) {
    const [x, y, height] = index === 0 ? [track.x, track.y, track.height] : waypoints.slice(-WAYPOINT_NUMBERS);
    waypoints.push(x + bytes.signed(), y + bytes.signed(), height + readHeight());
  }
}

class ByteReader {
  readonly #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isAtEnd(): boolean {
    return this.#at === this.#view.byteLength;
  }

  byte(): number {
    return this.#view.getUint8(this.#take(1));
  }

  double(): number {
    return this.#view.getFloat64(this.#take(8), true);
  }

  /** A LEB128 varint. It may have 53 bits, which is more than a shift takes. */
  unsigned(): number {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  /** In zigzag order: 0, -1, 1, -2. */
  signed(): number {
    const value = this.unsigned();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  #take(count: number): number {
    if (this.#at + count > this.#view.byteLength) throw new RangeError('the agents of a compact frame are cut short');
    this.#at += count;
    return this.#at - count;
  }
}
