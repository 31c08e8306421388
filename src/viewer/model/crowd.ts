// A world's agents, as its frames have told of them. Each glides from where it was shown to where it last was.
import type { AgentColumns, PackedFrame } from '../../protocol/frames.js';
import type { AgentSurvey } from '../../protocol/survey.js';
import { aligned } from '../wire/pages.js';
import { AgentRows, MOTION, MOTION_SIZE } from './agent-rows.js';
import { type Box, PLACE_SIZE, type Place, type Plane, type Position } from './plane.js';
import { holds, type Storey } from './storeys.js';

/** Until a survey tells. */
const DEFAULT_RADIUS = 0.4;
/** A glide outlasts the gap between two frames, so that a late frame halts nobody. */
const GLIDE_GAPS = 1.5;
const LONGEST_GLIDE_MS = 1500;

export class Crowd {
  rows = new AgentRows(0);
  tick = 0;
  stateNames: readonly string[] = [];
  selectedCount = 0;
  /** Goes up whenever the rows change. */
  revision = 0;
  readonly #plane: Plane;
  #framedAt = 0;
  #glideBeganAt = 0;
  #glideMs = 1;

  constructor(plane: Plane) {
    this.#plane = plane;
  }

  get count(): number {
    return this.rows.id.length;
  }

  apply({ keyframe, entered, changed, left, tick }: PackedFrame, now: number): void {
    const gapMs = now - this.#framedAt;
    this.#framedAt = now;
    this.tick = tick;
    if (!keyframe && entered.count + changed.count + left.length === 0) return;
    this.#beginGlide(now, Math.min(GLIDE_GAPS * gapMs, LONGEST_GLIDE_MS));
    if (keyframe) this.rows = new AgentRows(0);
    if (entered.count + left.length > 0)
      this.rows = this.rows.changedBy(new Uint32Array(aligned(entered.id)), new Uint32Array(aligned(left)));
    if (keyframe || left.length > 0) this.selectedCount = this.selectedIds().length;
    this.#write(entered, true);
    this.#write(changed, false);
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

  shownAt(id: number, now: number): (Place & { radius: number }) | undefined {
    const at = this.indexOf(id) * MOTION_SIZE;
    if (at < 0) return undefined;
    const [{ motion }, progress] = [this.rows, this.progress(now)];
    const [x, y] = [this.#glided(at, progress), this.#glided(at + 1, progress)];
    return { x, y, height: motion[at + MOTION.height], radius: motion[at + MOTION.radius] };
  }

  idsWithin({ left, top, right, bottom }: Box, storey: Storey): number[] {
    const ids: number[] = [];
    this.#visitShown(storey, (row, x, y) => {
      if (x >= left && x <= right && y >= top && y <= bottom) ids.push(this.rows.id[row]);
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

  #write(columns: AgentColumns, areNew: boolean): void {
    const { axes, downAxis } = this.#plane;
    const { motion, team, tier } = this.rows;
    const places = this.#plane.placeAll(new Float64Array(aligned(columns.at)));
    const [headings, teams] = [new Float32Array(aligned(columns.heading)), new Uint32Array(aligned(columns.team))];
    this.rows.match(new Uint32Array(aligned(columns.id)), (row, index) => {
      const at = row * MOTION_SIZE;
      motion[at + MOTION.x] = places[index * PLACE_SIZE];
      motion[at + MOTION.y] = places[index * PLACE_SIZE + 1];
      motion[at + MOTION.height] = places[index * PLACE_SIZE + 2];
      motion[at + MOTION.headingX] = headings[index * axes];
      motion[at + MOTION.headingY] = headings[index * axes + downAxis];
      team[row] = teams[index];
      tier[row] = columns.tier[index];
      if (!areNew) return;
      motion[at + MOTION.fromX] = motion[at + MOTION.x];
      motion[at + MOTION.fromY] = motion[at + MOTION.y];
      motion[at + MOTION.radius] = DEFAULT_RADIUS;
    });
  }
}
