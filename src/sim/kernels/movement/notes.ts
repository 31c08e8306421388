/** What `intend` hands on to `takeSteps`, which reads nothing that it writes itself and so is idempotent. */
export const NOTE = {
  position: 0,
  clearance: 3,
  /** The velocity that it has in this tick if nobody is near. Unlike the SIMD kernel's, it is exact. */
  velocityX: 4,
  velocityY: 5,
  headingX: 6,
  headingY: 7,
  /** How far it has to go, or `NO_ROUTE`, or `UNKNOWN_REMAINING`. */
  remaining: 8,
  topSpeed: 9,
  /** How far it is to where its way next bends. */
  distance: 10,
  /** Only for a vehicle: its heading before the step. */
  oldHeading: 11,
  /** Only in a volume: its velocity upward. */
  climb: 13,
} as const;

export const NO_ROUTE = -1;

/** Why an agent needs the main thread after its step. */
export const ALERT = {
  maySleep: 1,
  nearEnd: 2,
  /** It has been pushed to where it cannot see its next waypoint, or off its field. */
  lost: 4,
  /** Neither it nor anyone that it waits on has made progress for a while. */
  stalled: 8,
  behindSettled: 16,
  mustGiveWay: 32,
  /** It is a vehicle, and its route has yet to be fitted to its turns. */
  needsTurns: 64,
  /** It is held up, and it and another mover are in each other's way. */
  faceToFace: 128,
} as const;
