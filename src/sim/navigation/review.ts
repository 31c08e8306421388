import type { Outcome } from '../../protocol/worlds.js';
import { ALERT } from '../kernels/movement/notes.js';
import { DESTINATION, ROUTE } from '../state/columns.js';
import { arriveIfAtEnd, arriveIfHemmedIn } from './arrival.js';
import { extendFlows } from './flows/mend-flows.js';
import { claimSlots, headForDestination, mayClaim, requestDeferredDestinations } from './formations/approach.js';
import { trySqueezing } from './squeezing.js';
import { giveWay, helpLost, helpStalled } from './stalls.js';
import type { NavigationContext } from './system.js';
import { regroup } from './transitions.js';
import { fitTurns } from './turns.js';
/** Deals with the agents that raised an alert in their step. It says which moves are over, and the caller ends those. */
export class Review {
  private readonly world: NavigationContext;
  // Those who are dealt with together, in `finish`.
  private readonly claimants: number[] = [];
  private readonly misplaced: number[] = [];
  private readonly vehicles: number[] = [];
  private readonly strays: number[] = [];

  constructor(world: NavigationContext) {
    this.world = world;
  }

  /** Returns the outcome of the agent's move, if that is over. */
  of(slot: number, alerts: number): Outcome | undefined {
    const { world } = this;
    if (alerts & ALERT.needsTurns) this.vehicles.push(slot);
    const approach = alerts & ALERT.nearEnd ? this.approach(slot) : 'notYet';
    if (approach !== 'notYet') return approach === 'goesOn' ? undefined : approach;
    const outcome = alerts & (ALERT.behindSettled | ALERT.stalled) ? arriveIfHemmedIn(world, slot, alerts) : undefined;
    if (outcome) return outcome;
    if (alerts & ALERT.faceToFace && trySqueezing(world, slot)) return undefined;
    if (alerts & ALERT.mustGiveWay) giveWay(world, slot);
    if (alerts & ALERT.stalled) return helpStalled(world, slot);
    if (alerts & ALERT.lost && world.agents.columns.flow[slot] !== 0) this.strays.push(slot);
    else if (alerts & ALERT.lost) helpLost(world, slot);
    return undefined;
  }

  finish(): void {
    const { world, strays, claimants, misplaced } = this;
    if (strays.length > 0) extendFlows(world, strays);
    if (claimants.length > 0) claimSlots(world, claimants);
    if (misplaced.length > 0) regroup(world, misplaced);
    fitTurns(world, this.vehicles);
  }

  /** For an agent that is near the end of its route or its field. */
  private approach(slot: number): 'notYet' | 'goesOn' | 'arrived' | 'partial' {
    const { world } = this;
    const { destinationState, routeState, flow, nextPassage, arrivalPool } = world.agents.columns;
    const isLastLeg = routeState[slot] !== ROUTE.interim && nextPassage[slot] === 0;
    if (isLastLeg && destinationState[slot] === DESTINATION.deferred) {
      requestDeferredDestinations(world, slot);
    } else if (isLastLeg && mayClaim(world, slot)) {
      this.claimants.push(slot);
    } else if (flow[slot] !== 0) {
      if (!isLastLeg || destinationState[slot] === DESTINATION.awaited || arrivalPool[slot] !== 0) return 'notYet';
      headForDestination(world, slot);
    } else {
      const arrival = arriveIfAtEnd(world, slot);
      if (arrival !== 'misplaced') return arrival;
      if (destinationState[slot] !== DESTINATION.awaited) this.misplaced.push(slot);
    }
    return 'goesOn';
  }
}
