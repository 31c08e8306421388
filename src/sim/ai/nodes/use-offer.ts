// The node that finds an offer, reserves it, walks there and uses it.
import { toGamePoint } from '../../../nav/map-transform.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { lengthOr, ticksIn } from '../../state/units.js';
import type { Offer } from '../offers.js';
import { issueTask, ownerOf, progressOf, withdrawTask } from './actions.js';
import { FAILURE, Node, type RowLayout, RUNNING, type Status, SUCCESS, type ThinkContext } from './node.js';

// The node's cells.
const OFFER = 1;
const OFFER_SERIAL = 2;
const WALK = 3;
/** 0 while it walks. Then the tick at which it is done or, as a negative, its request to the game. */
const USE = 4;

const position = new Vector3();
const place = new Vector3();
const stand = new Vector3();

export function using(layout: RowLayout, action: string, within: number | undefined): Node {
  const cell = layout.take(USE);
  const offerOf = ({ world, memory, base }: ThinkContext): Offer | undefined => {
    const offer = world.minds.offers.byId.get(memory[base + cell + OFFER]);
    return offer?.serial === memory[base + cell + OFFER_SERIAL] ? offer : undefined;
  };
  const release = (thinker: ThinkContext): void => {
    const { world, memory } = thinker;
    const at = thinker.base + cell;
    const offer = offerOf(thinker);
    if (offer) world.minds.offers.release(offer);
    withdrawTask(thinker, memory[at + WALK]);
    if (memory[at + USE] < 0) world.minds.requests.cancel(world, -memory[at + USE]);
  };
  const step = (thinker: ThinkContext): Status => {
    const at = thinker.base + cell;
    if (thinker.memory[at] === 0) return reserve(thinker, at, action, within);
    const offer = offerOf(thinker);
    const status = offer ? goOn(thinker, at, offer) : FAILURE;
    if (status !== RUNNING) release(thinker);
    return status;
  };
  return new Node(cell, step, [], release);
}

function reserve(thinker: ThinkContext, at: number, action: string, within: number | undefined): Status {
  const { world, slot, memory } = thinker;
  const { team, radius } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  currentPosition(world, slot, position);
  // A link may lead where no walk does.
  const suits = ({ teams, at, reach }: Offer): boolean =>
    (teams?.includes(team[slot]) ?? true) &&
    (world.dynamicMap.links.size > 0 || terrain.nearest(place.readTuple(at), radius[slot], reach, position, stand));
  const offer = world.minds.offers.nearest(action, position, lengthOr(world, within, Infinity), suits);
  if (offer === undefined) return FAILURE;
  offer.users++;
  const walk = issueTask(thinker, { type: 'move', to: toGamePoint(world.dynamicMap.staticMap.transform, offer.at, 0) });
  memory.set([offer.id, offer.serial, walk, 0], at + OFFER);
  return RUNNING;
}

function goOn(thinker: ThinkContext, at: number, offer: Offer): Status {
  const { world, slot, memory } = thinker;
  const { requests } = world.minds;
  const about = { action: offer.action, offer: offer.id };
  if (memory[at + USE] === 0) {
    const walk = progressOf(thinker, memory[at + WALK]);
    const gap =
      currentPosition(world, slot, position).distanceTo(place.readTuple(offer.at)) - world.agents.columns.radius[slot];
    if (gap > offer.reach && walk !== SUCCESS) return walk;
    withdrawTask(thinker, memory[at + WALK]);
    memory[at + USE] =
      offer.seconds === undefined
        ? -requests.open(world, ownerOf(thinker), about)
        : world.tick + ticksIn(world, offer.seconds);
  }
  if (memory[at + USE] < 0) return requests.collect(-memory[at + USE]);
  if (world.tick < memory[at + USE]) return RUNNING;
  world.events.raiseWith('offerUsed', world.tick, { ...ownerOf(thinker), ...about });
  return SUCCESS;
}
