// What a stream carries. It has no schema, so that the client can read frames without loading any.
import type { Integer } from '../core/integer.js';
import type { AgentInfo } from './agents.js';
import type { WorldEvent } from './worlds.js';

/** The method of the notification that a frame is pushed in. */
export const FRAME_METHOD = 'frame';

/** By their number in the `tier` column. */
export const TIERS = ['near', 'mid', 'far'] as const;

export interface StreamedAgent extends AgentInfo {
  team: Integer;
}

/** Little-endian, in order of id. A point or a vector has as many numbers as the map's points. */
export interface AgentColumns {
  count: Integer;
  /** uint32 */
  id: Uint8Array;
  /** float64 */
  at: Uint8Array;
  /** float32 */
  velocity: Uint8Array;
  /** float32 */
  heading: Uint8Array;
  /** uint32 */
  team: Uint8Array;
  /** uint8 */
  tier: Uint8Array;
}

export type StreamEnd = 'unsubscribed' | 'worldDestroyed' | 'worldStopped' | 'observerRemoved' | 'fogRemoved';

/** Some words of a team's two bitmaps. Cell `x, y` is bit `x % 32` of word `y * ceil(width / 32) + floor(x / 32)`. */
interface FogOf<Numbers> {
  width: Integer;
  height: Integer;
  /** Which words, in rising order. */
  word: Numbers;
  explored: Numbers;
  visible: Numbers;
}

/** Each bin has a little-endian uint32 for each word. */
export type PackedFog = FogOf<Uint8Array>;
export type PlainFog = FogOf<Integer[]>;

interface FrameOf<Agents, Ids, Fog> {
  subscription: Integer;
  /** Counts the frames of one subscription, from 1. */
  number: Integer;
  tick: Integer;
  /** If so, `entered` is the whole view, and the reader forgets what it had. */
  keyframe: boolean;
  entered: Agents;
  changed: Agents;
  left: Ids;
  events: WorldEvent[];
  /** How many events were lost between the frame before and the first of `events`. */
  missed: Integer;
  /** The `seq` of the world's latest event. Give it to `subscribe` as `after`, to go on from this frame. */
  cursor: Integer;
  /** Why this frame is the last, if it is. */
  ended: StreamEnd | null;
  /** In a stream with `fog`: the words that have changed if any has, and in a keyframe all that are not 0. */
  fog?: Fog;
}

export type PackedFrame = FrameOf<AgentColumns, Uint8Array, PackedFog>;
export type PlainFrame = FrameOf<StreamedAgent[], Integer[], PlainFog>;
export type StreamFrame = PackedFrame | PlainFrame;

export function isPlain(frame: StreamFrame): frame is PlainFrame {
  return Array.isArray(frame.left);
}

/** The same frame with an object for each agent. */
export function plainFrame(frame: StreamFrame): PlainFrame {
  if (isPlain(frame)) return frame;
  const { fog, ...rest } = frame;
  const plain: PlainFrame = {
    ...rest,
    entered: unpackAgents(frame.entered),
    changed: unpackAgents(frame.changed),
    left: unpackWords(frame.left),
  };
  if (fog !== undefined)
    plain.fog = {
      ...fog,
      word: unpackWords(fog.word),
      explored: unpackWords(fog.explored),
      visible: unpackWords(fog.visible),
    };
  return plain;
}

function unpackWords(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length / 4 }, (_, index) => view.getUint32(4 * index, true));
}

function unpackAgents(columns: AgentColumns): StreamedAgent[] {
  const { count, tier } = columns;
  const [id, at, velocity, heading, team] = [
    columns.id,
    columns.at,
    columns.velocity,
    columns.heading,
    columns.team,
  ].map(viewOf);
  const axes = at.byteLength / 8 / count;
  const agents: StreamedAgent[] = [];
  for (let index = 0; index < count; index++) {
    agents.push({
      id: id.getUint32(4 * index, true),
      at: readPoint(at, 8 * axes * index, axes),
      velocity: readVector(velocity, 4 * axes * index, axes),
      heading: readVector(heading, 4 * axes * index, axes),
      team: team.getUint32(4 * index, true),
      tier: TIERS[tier[index]],
    });
  }
  return agents;
}

function readPoint(view: DataView, offset: number, axes: number): number[] {
  const first = view.getFloat64(offset, true);
  const second = view.getFloat64(offset + 8, true);
  return axes === 2 ? [first, second] : [first, second, view.getFloat64(offset + 16, true)];
}

function readVector(view: DataView, offset: number, axes: number): number[] {
  const first = view.getFloat32(offset, true);
  const second = view.getFloat32(offset + 4, true);
  return axes === 2 ? [first, second] : [first, second, view.getFloat32(offset + 8, true)];
}

/** A bin may start at any byte of a message, which a typed array does not allow. */
function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function agentsIn(frame: StreamFrame): number {
  return isPlain(frame) ? frame.entered.length + frame.changed.length : frame.entered.count + frame.changed.count;
}

export function fogWordsIn({ fog }: Pick<StreamFrame, 'fog'>): number {
  return fog === undefined ? 0 : Array.isArray(fog.word) ? fog.word.length : fog.word.length / 4;
}
