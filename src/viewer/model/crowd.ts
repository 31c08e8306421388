// A world's agents, as its frames have told of them. Each glides from where it was shown to where it last was.
import { CompactDecoder } from '../../protocol/compact.js';
import type { CompactFrame } from '../../protocol/frames.js';
import type { AgentSurvey } from '../../protocol/survey.js';
import { followTrack, isMoving, type Track, TrackPose } from '../../protocol/track.js';
import { aligned } from '../wire/pages.js';
import { AgentRows, MOTION, MOTION_SIZE } from './agent-rows.js';
import { type Box, isWithin, type Plane, type Position, type Position3 } from './plane.js';
import { holds, type Storey } from './storeys.js';

/** Until a survey tells. */
const DEFAULT_RADIUS = 0.4;
/** A glide outlasts the gap between two frames, so that a late frame halts nobody. */
const GLIDE_GAPS = 1.5;
const LONGEST_GLIDE_MS = 1500;

const pose = new TrackPose();

export class Crowd {
  rows = new AgentRows(0);
  tick = 0;
  stateNames: readonly string[] = [];
  selectedCount = 0;
  /** Goes up whenever the rows change. */
  revision = 0;
  readonly #plane: Plane;
  readonly #decoder = new CompactDecoder();
  /** If so, the next tick's frame moves somebody even if it is empty. */
  #isAnyMoving = false;
  #framedAt = 0;
  #glideBeganAt = 0;
  #glideMs = 1;

  constructor(plane: Plane) {
    this.#plane = plane;
  }

  get count(): number {
    return this.rows.id.length;
  }

  apply(frame: CompactFrame, now: number): void {
    const { keyframe, tick } = frame;
    const { entered, changed, left } = this.#decoder.read(frame);
    const gapMs = now - this.#framedAt;
    const hasMoved = this.#isAnyMoving && tick !== this.tick;
    this.#framedAt = now;
    this.tick = tick;
    if (!keyframe && !hasMoved && entered.length + changed.length + left.length === 0) return;
    this.#beginGlide(now, Math.min(GLIDE_GAPS * gapMs, LONGEST_GLIDE_MS));
    if (keyframe) this.rows = new AgentRows(0);
    if (entered.length + left.length > 0)
      this.rows = this.rows.changedBy(Uint32Array.from(entered), Uint32Array.from(left));
    if (keyframe || left.length > 0) this.selectedCount = this.selectedIds().length;
    this.#followTracks();
    this.rows.match(entered, (row) => this.#showAtOnce(row));
    this.revision++;
  }

  takeSurvey({ id, radius, state, stateNames }: AgentSurvey): void {
    const { rows } = this;
    const radii = new Float32Array(aligned(radius));
    let hasChanged = false;
    rows.match(new Uint32Array(aligned(id)), (row, index) => {
      const [at, size] = [row * MOTION_SIZE + MOTION.radius, Math.fround(radii[index] / this.#plane.unit)];
      hasChanged ||= rows.motion[at] !== size || rows.state[row] !== state[index];
      rows.motion[at] = size;
      rows.state[row] = state[index];
    });
    if (hasChanged || this.stateNames.length === 0) this.revision++;
    this.stateNames = stateNames;
  }

  /** How much of the glide is done, from 0 to 1. */
  progress(now: number): number {
    return Math.max(0, Math.min(1, (now - this.#glideBeganAt) / this.#glideMs));
  }

  /** Negative if the agent is not here. */
  indexOf(id: number): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.rows.id[middle] < id) low = middle + 1;
      else high = middle;
    }
    return this.rows.id[low] === id ? low : -1;
  }

  shownAt(id: number, now: number): (Position3 & { radius: number }) | undefined {
    const at = this.indexOf(id) * MOTION_SIZE;
    if (at < 0) return undefined;
    const [{ motion }, progress] = [this.rows, this.progress(now)];
    const [x, y] = [this.#glided(at, progress), this.#glided(at + 1, progress)];
    return { x, y, height: motion[at + MOTION.height], radius: motion[at + MOTION.radius] };
  }

  idsWithin(box: Box, storey: Storey): number[] {
    const ids: number[] = [];
    this.#visitShown(storey, (row, x, y) => {
      if (isWithin(box, { x, y })) ids.push(this.rows.id[row]);
    });
    return ids;
  }

  /** The agent whose edge is nearest, if that is within `reach`. */
  idAt(position: Position, reach: number, storey: Storey): number | undefined {
    let [nearest, least]: [number | undefined, number] = [undefined, reach];
    this.#visitShown(storey, (row, x, y) => {
      const gap = Math.hypot(x - position.x, y - position.y) - this.rows.motion[row * MOTION_SIZE + MOTION.radius];
      if (gap < least) [nearest, least] = [this.rows.id[row], gap];
    });
    return nearest;
  }

  /** `ids` are in order. */
  select(ids: number[], isAdding = false): void {
    const { isSelected } = this.rows;
    if (!isAdding) isSelected.fill(0);
    this.rows.match(ids, (row) => {
      isSelected[row] = 1;
    });
    this.selectedCount = this.selectedIds().length;
    this.revision++;
  }

  selectedIds(): number[] {
    const { id, isSelected } = this.rows;
    const ids: number[] = [];
    for (let row = isSelected.indexOf(1); row >= 0; row = isSelected.indexOf(1, row + 1)) ids.push(id[row]);
    return ids;
  }

  #visitShown(storey: Storey, visit: (row: number, x: number, y: number) => void): void {
    const progress = this.progress(performance.now());
    for (let row = 0, at = 0; row < this.count; row++, at += MOTION_SIZE)
      if (holds(storey, this.rows.motion[at + MOTION.height]))
        visit(row, this.#glided(at, progress), this.#glided(at + 1, progress));
  }

  /** `from` is the index of a `fromX` or a `fromY`. */
  #glided(from: number, progress: number): number {
    const { motion } = this.rows;
    return motion[from] + (motion[from + MOTION.x] - motion[from]) * progress;
  }

  #beginGlide(now: number, milliseconds: number): void {
    const [{ motion }, progress] = [this.rows, this.progress(now)];
    for (let at = 0; at < motion.length; at += MOTION_SIZE) {
      motion[at + MOTION.fromX] = this.#glided(at, progress);
      motion[at + MOTION.fromY] = this.#glided(at + 1, progress);
    }
    this.#glideBeganAt = now;
    this.#glideMs = Math.max(1, milliseconds);
  }

  #followTracks(): void {
    const { tracks, scale } = this.#decoder;
    const { step, tickRate, originX, originY, originHeight } = scale;
    const { id, motion, team, tier } = this.rows;
    const { unit, left, top } = this.#plane;
    this.#isAnyMoving = false;
    for (let row = 0, at = 0; row < id.length; row++, at += MOTION_SIZE) {
      const track = tracks.get(id[row]) as Track;
      const { x, y, height, headingX, headingY } = followTrack(track, this.tick, tickRate, pose);
      const length = Math.sqrt(headingX * headingX + headingY * headingY);
      this.#isAnyMoving ||= isMoving(pose);
      motion[at + MOTION.x] = (originX - left + x * step) / unit;
      motion[at + MOTION.y] = (originY - top + y * step) / unit;
      motion[at + MOTION.height] = (originHeight + height * step) / unit;
      motion[at + MOTION.headingX] = headingX / length;
      motion[at + MOTION.headingY] = headingY / length;
      team[row] = track.team;
      tier[row] = track.tier;
    }
  }

  /** For one that has just entered, and so has nowhere to glide from. */
  #showAtOnce(row: number): void {
    const [{ motion }, at] = [this.rows, row * MOTION_SIZE];
    motion[at + MOTION.fromX] = motion[at + MOTION.x];
    motion[at + MOTION.fromY] = motion[at + MOTION.y];
    motion[at + MOTION.radius] = DEFAULT_RADIUS;
  }
}
