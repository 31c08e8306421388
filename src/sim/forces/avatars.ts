// Agents that a player moves. An input is carried out at once and by walls alone, so that a client can predict it.
import { lengthOf } from '../../core/geometry.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { catchUp } from '../lod/catch-up.js';
import { takeControl } from '../orders/orders.js';
import { restartClocks } from '../routing/requests.js';
import { noteStop, noteWalk } from '../space/moves.js';
import type { World } from '../world/world.js';
import type { Avatar } from './afflictions.js';

/** Inputs that the network has held up arrive together, and may use this much time that has passed unused. */
const SECONDS_SAVED_UP = 0.5;
/** A claim that is missed by less than this stands. A client's rounding must not count as cheating. */
const CLAIM_TOLERANCE = 1e-3;

export type Input =
  | { readonly number: number; readonly directionX: number; readonly directionY: number; readonly seconds: number }
  | { readonly number: number; readonly claim: Spot };

/** `late` is an input whose number is not above the latest. It is ignored. */
export type InputStatus = 'accepted' | 'corrected' | 'late';

const from = new Spot();
const to = new Spot();

export function takeInput(world: World, slot: number, input: Input): InputStatus {
  const { agents, avatars, tick, settings } = world;
  const { speed, slowing, slowedByCost, radius, isCrossing } = agents.columns;
  const avatar = avatars.get(slot) ?? { number: -1, spentUntil: tick, movesUntil: 0 };
  if (input.number <= avatar.number) return 'late';
  takeControl(world, slot);
  avatars.set(slot, avatar);
  avatar.number = input.number;
  if (isCrossing[slot] === 1) return 'corrected';
  catchUp(world, slot);
  const terrain = world.terrainOf(slot);
  agents.positionOf(slot, from);
  const pace = (speed[slot] * (1 - slowing[slot])) / (slowedByCost[slot] === 1 ? terrain.costAt(from) : 1);
  const reach =
    'claim' in input ? 1 : (pace * input.seconds) / Math.max(1, lengthOf(input.directionX, input.directionY));
  const offsetX = 'claim' in input ? input.claim.x - from.x : input.directionX * reach;
  const offsetY = 'claim' in input ? input.claim.y - from.y : input.directionY * reach;
  const length = lengthOf(offsetX, offsetY);
  // It may use the tick to come as well.
  avatar.spentUntil = Math.max(avatar.spentUntil, tick - SECONDS_SAVED_UP * settings.tickRate);
  const allowed = Math.min(length, (pace * (tick + 1 - avatar.spentUntil)) / settings.tickRate);
  to.copy(from);
  if (allowed > 0) {
    avatar.spentUntil += (allowed / pace) * settings.tickRate;
    terrain.slide(to, (offsetX * allowed) / length, (offsetY * allowed) / length, radius[slot]);
  }
  step(
    world,
    slot,
    avatar,
    allowed > 0
      ? 'claim' in input
        ? Math.max(allowed / pace, 1 / settings.tickRate)
        : (input.seconds * allowed) / length
      : 0,
  );
  return lengthOf(to.x - from.x - offsetX, to.y - from.y - offsetY) <= CLAIM_TOLERANCE ? 'accepted' : 'corrected';
}

/** An avatar that has sent nothing for a while stands still. */
export function restAvatars({ agents: { columns }, avatars, tick }: World): void {
  for (const [slot, { movesUntil }] of avatars)
    if (movesUntil === tick - 1) columns.inputVelocity.fill(0, 2 * slot, 2 * slot + 2);
}

/** From `from` to `to`, in so many seconds. */
function step(world: World, slot: number, avatar: Avatar, seconds: number): void {
  const { agents, tick, settings } = world;
  const { position, heading, inputVelocity, room } = agents.columns;
  const [offsetX, offsetY] = [to.x - from.x, to.y - from.y];
  const length = lengthOf(offsetX, offsetY);
  inputVelocity.set(length > 0 ? [offsetX / seconds + 0, offsetY / seconds + 0] : [0, 0], 2 * slot);
  avatar.movesUntil = tick + Math.ceil(seconds * settings.tickRate) + 1;
  if (length === 0) return;
  agents.wake(slot);
  agents.setSettled(slot, false);
  to.write(position, slot * SPOT_SIZE);
  heading.set([offsetX / length + 0, offsetY / length + 0], 2 * slot);
  room[slot] = 0;
  restartClocks(world, slot);
  noteWalk(world, slot, from, to);
  noteStop(world, slot);
}
