import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Surroundings } from '../../perception/surroundings.js';
import { BodyAhead } from './body-ahead.js';
import { FlockQuery } from './flock-query.js';

/** A behaviour asks for the force that would give it the velocity it wants in this long. */
export const RESPONSE_SECONDS = 0.25;

/** An agent as its behaviours see it, and the force that the latest of them asks for. One serves each agent in turn. */
export class SteeredAgent {
  readonly world: Surroundings;
  readonly flock = new FlockQuery(this);
  readonly bodyAhead = new BodyAhead(this);
  slot = 0;
  /** Where the agent's own numbers start in `memory`. */
  start = 0;
  readonly at = new Vector3();
  // Fractions, so that V8 stores the fields as doubles from the start.
  /** The desired velocity. Walls and the crowd may change the real one. */
  velocityX = 0.5;
  velocityY = 0.5;
  /** A unit vector along that, or its heading if it is still. */
  forwardX = 0.5;
  forwardY = 0.5;
  radius = 0.5;
  topSpeed = 0.5;
  /** The most that it can speed up or brake by in a second. */
  agility = 0.5;
  /** The time until the agent next steers. */
  seconds = 0.5;
  forceX = 0.5;
  forceY = 0.5;
  /** Whether that force came from `want`, and so sets a speed. */
  setsPace = false;
  /** The current behaviour keeps two numbers here from one update to the next, starting at `memoryAt`. */
  readonly memory: Float64Array;
  memoryAt = 0;

  constructor(world: Surroundings, memory: Float64Array) {
    this.world = world;
    this.memory = memory;
  }

  /** Asks for a velocity along a vector, at a share of the top speed. */
  want(towardX: number, towardY: number, share = 1): void {
    const length = lengthOf(towardX, towardY);
    const scale = length > 0 ? (share * this.topSpeed) / length : 0;
    this.forceX = (towardX * scale - this.velocityX) / RESPONSE_SECONDS;
    this.forceY = (towardY * scale - this.velocityY) / RESPONSE_SECONDS;
    this.setsPace = true;
  }

  /** Asks for a push. One of length 1 would bring it from rest to its top speed as fast as `want` does. */
  push(x: number, y: number): void {
    this.forceX = (x * this.topSpeed) / RESPONSE_SECONDS;
    this.forceY = (y * this.topSpeed) / RESPONSE_SECONDS;
    this.setsPace = false;
  }

  /** Whether ground at this height is near enough to its own to be the same storey. */
  isLevelWith(height: number): boolean {
    return Math.abs(height - this.at.height) < this.world.agents.columns.height[this.slot];
  }
}
