// The comparison for a compact stream: an agent gets a record only if its reader's track of it has gone wrong.
import type { MapTransform } from '../../../../nav/map-transform.js';
import { FLAG, type Scale } from '../../../../protocol/compact.js';
import { followTrack, isMoving, Track, TrackPose, VELOCITY_PARTS } from '../../../../protocol/track.js';
import { spanOf } from '../delta.js';
import type { RoundInput } from '../input.js';
import { EVERY_TEAM, MEMBER, type Memory, memoryOver, PIECE, ROW, rowWords } from '../layout.js';
import { facesAs, setHeading, startTrack } from './new-track.js';
import { MAX_LEFT_BYTES, maxRecordBytes, RecordWriter } from './record-writer.js';
import { loadTrack, storeTrack, trackWords } from './stored-track.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { id: ID, slot: SLOT, size: SIZE } = MEMBER;
const { team: TEAM, tier: TIER, position: POSITION, velocity: VELOCITY, heading: HEADING } = ROW;
const { thirdPosition: THIRD_POSITION, thirdVelocity: THIRD_VELOCITY, thirdHeading: THIRD_HEADING } = ROW;

/** So that a reader who measures the distance by another formula does not find it over by a rounding. */
const SAFE_SHARE = 1 - 1e-9;

/** The agent being compared, and what is the same for all of a piece. */
class Subject extends TrackPose {
  slot = 0;
  team = 0;
  tier = 0;
  climb = 0.5;
  isRouteShown = false;
  steps = 0.5;
  step = 0.5;
  originX = 0.5;
  originY = 0.5;
  originHeight = 0.5;
  /** In the game's units, as the packed format has them. */
  gameX = 0.5;
  gameY = 0.5;
  gameHeight = 0.5;
}

const NO_TRACK = new Track();
const [known, fresh] = [new Track(), new Track()];
const predicted = new TrackPose();
const truth = new Subject();
const writer = new RecordWriter();

/** Writes the piece's records, and its members' tracks as the next baseline. */
export function compareTracks(input: RoundInput, index: number): void {
  const { world, rows, arena, axes } = input;
  const { pieces, records } = input.workspace;
  const { words } = arena;
  const { tick } = world;
  const { tickRate } = world.settings;
  const { up } = world.dynamicMap.staticMap.transform;
  const piece = index * PIECE.size;
  const numbers = memoryOver(pieces).doubles;
  const tolerance = SAFE_SHARE * numbers[(piece + PIECE.tolerance) >> 1];
  const routesOf = numbers[(piece + PIECE.routesOf) >> 1];
  const perSecond = (tickRate * VELOCITY_PARTS) / numbers[(piece + PIECE.ticksPassed) >> 1];
  const size = trackWords(pieces[piece + PIECE.hasRoutes] === 1);
  const { begin, end, members, baseline, nextBaseline, oldBegin, oldEnd } = spanOf(words, pieces, piece, size);
  const recordsBegin =
    pieces[piece + PIECE.records] + recordsBytes(begin, oldBegin, pieces[piece + PIECE.hasRoutes] === 1);
  setScale(input, numbers[(piece + PIECE.step) >> 1]);
  writer.begin(records, recordsBegin);
  let old = baseline + oldBegin * size;
  for (let place = begin; place < end; place++) {
    const id = words[members + place * SIZE + ID];
    const slot = words[members + place * SIZE + SLOT] | 0;
    for (; old < oldEnd && words[old] < id; old += size) writer.writeLeft(words[old]);
    readRow(rows, slot * rowWords(axes), up);
    const isKnown = old < oldEnd && words[old] === id;
    const heightBefore = isKnown ? loadTrack(arena, old, known) : Number.NaN;
    if (isKnown) old += size;
    let track = isKnown ? known : NO_TRACK;
    followTrack(track, tick, tickRate, predicted);
    const isInPlace = isKnown && isPredicted(tolerance);
    if (!isInPlace || !facesAs(predicted, truth) || track.team !== truth.team || track.tier !== truth.tier) {
      readVelocity(rows, slot * rowWords(axes), up);
      truth.slot = slot;
      truth.climb = (truth.height - heightBefore) * perSecond;
      // A pursuer's route would tell where its target is, which the reader may not see.
      truth.isRouteShown = (routesOf === EVERY_TEAM || routesOf === truth.team) && input.pursues[slot] !== 1;
      track = correct(input, id, track, isInPlace);
    }
    storeTrack(arena, nextBaseline + place * size, id, track, truth.height);
  }
  for (; old < oldEnd; old += size) writer.writeLeft(words[old]);
  pieces[piece + PIECE.recordsBegin] = recordsBegin;
  pieces[piece + PIECE.recordsEnd] = writer.end;
  pieces[piece + PIECE.firstId] = writer.firstId;
  pieces[piece + PIECE.lastId] = writer.lastId;
}

/** The most that the records of so many members take, with those of so many in the baseline who may have left. */
export function recordsBytes(members: number, known: number, hasRoutes: boolean): number {
  return members * maxRecordBytes(hasRoutes) + known * MAX_LEFT_BYTES;
}

/** Writes the agent's record, and returns the track that its reader then has. */
function correct({ world }: RoundInput, id: number, track: Track, isInPlace: boolean): Track {
  const hasTurned = !facesAs(predicted, truth);
  // One that turns as it moves will soon be off its track too.
  if (!isInPlace || (hasTurned && (isMoving(truth) || isMoving(predicted)))) {
    startTrack(world, truth, predicted, fresh);
    fresh.team = truth.team;
    fresh.tier = truth.tier;
    writer.writeTrack(id, fresh, track, predicted);
    return fresh;
  }
  const flags = (hasTurned ? FLAG.heading : 0) | (track.team !== truth.team ? FLAG.team : 0);
  if (hasTurned) setHeading(track, truth);
  track.team = truth.team;
  track.tier = truth.tier;
  writer.writeFields(id, track, flags);
  return track;
}

/** In the game's units and by the reader's own arithmetic, since far from zero the rounding of a sum counts. */
function isPredicted(tolerance: number): boolean {
  const { step } = truth;
  const offX = truth.originX + predicted.x * step - truth.gameX;
  const offY = truth.originY + predicted.y * step - truth.gameY;
  const offHeight = truth.originHeight + predicted.height * step - truth.gameHeight;
  return offX * offX + offY * offY + offHeight * offHeight <= tolerance * tolerance;
}

export function scaleOf({ origin, up }: MapTransform, tickRate: number, step: number): Scale {
  const originY = origin[up === 'y' ? 2 : 1];
  const originHeight = up === undefined ? 0 : origin[up === 'y' ? 1 : 2];
  return { up, step, tickRate, originX: origin[0], originY, originHeight };
}

function setScale({ world }: RoundInput, step: number): void {
  const { transform } = world.dynamicMap.staticMap;
  const { originX, originY, originHeight } = scaleOf(transform, world.settings.tickRate, step);
  truth.step = step;
  truth.steps = transform.scale / step;
  truth.originX = originX;
  truth.originY = originY;
  truth.originHeight = originHeight;
}

function readRow({ words, singles, doubles }: Memory, row: number, up: 'y' | 'z' | undefined): void {
  const second = doubles[((row + POSITION) >> 1) + 1];
  const third = up === undefined ? 0 : doubles[(row + THIRD_POSITION) >> 1];
  truth.team = words[row + TEAM];
  truth.tier = words[row + TIER];
  truth.gameX = doubles[(row + POSITION) >> 1];
  truth.gameY = up === 'y' ? third : second;
  truth.gameHeight = up === 'y' ? second : third;
  truth.height = (truth.gameHeight - truth.originHeight) / truth.step;
  truth.headingX = singles[row + HEADING];
  truth.headingY = singles[row + (up === 'y' ? THIRD_HEADING : HEADING + 1)];
}

/** The rest of the truth, which only a new track needs. */
function readVelocity({ singles }: Memory, row: number, up: 'y' | 'z' | undefined): void {
  const unit = truth.step / VELOCITY_PARTS;
  const second = singles[row + VELOCITY + 1] / unit;
  const third = up === undefined ? 0 : singles[row + THIRD_VELOCITY] / unit;
  truth.x = (truth.gameX - truth.originX) / truth.step;
  truth.y = (truth.gameY - truth.originY) / truth.step;
  truth.velocityX = singles[row + VELOCITY] / unit;
  truth.velocityY = up === 'y' ? third : second;
  truth.velocityHeight = up === 'y' ? second : third;
}
