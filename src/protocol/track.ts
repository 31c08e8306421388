// Dead reckoning for compact frames. The server and its readers follow a track by this one function, so the server knows
// just where a reader has each agent. docs/reference/compact-frames.md gives its arithmetic, which must stay as it is there.

/** Velocities are in this part of a step a second, so that their rounding takes most of a minute to show. */
export const VELOCITY_PARTS = 16;
/** A waypoint is its x, y and height. */
export const WAYPOINT_NUMBERS = 3;

/** How an agent goes on from where it was at a tick. All are whole numbers, lengths are in steps, and x and y are the ground's. */
export class Track {
  tick = 0;
  x = 0;
  y = 0;
  height = 0;
  /** Without waypoints it keeps this velocity. */
  velocityX = 0;
  velocityY = 0;
  velocityHeight = 0;
  /** With them it goes through them at this speed, as seen from above, and stands at the last. */
  speed = 0;
  waypointCount = 0;
  waypoints: number[] = [];
  /** Of any length. With both 0 it faces the way that it goes. */
  headingX = 0;
  headingY = 0;
  team = 0;
  tier = 0;
}

/** Where a track has got to, in its units. */
export class TrackPose {
  // Fractions, so that V8 stores the fields as doubles from the start.
  x = 0.5;
  y = 0.5;
  height = 0.5;
  velocityX = 0.5;
  velocityY = 0.5;
  velocityHeight = 0.5;
  /** Of any length. */
  headingX = 0.5;
  headingY = 0.5;
}

export function followTrack(track: Track, tick: number, tickRate: number, pose: TrackPose): TrackPose {
  const time = (tick - track.tick) / tickRate / VELOCITY_PARTS;
  pose.x = track.x + track.velocityX * time;
  pose.y = track.y + track.velocityY * time;
  pose.height = track.height + track.velocityHeight * time;
  pose.velocityX = track.velocityX;
  pose.velocityY = track.velocityY;
  pose.velocityHeight = track.velocityHeight;
  pose.headingX = track.velocityX;
  pose.headingY = track.velocityY;
  if (track.waypointCount > 0) walk(track, track.speed * time, pose);
  if (track.headingX === 0 && track.headingY === 0) return pose;
  pose.headingX = track.headingX;
  pose.headingY = track.headingY;
  return pose;
}

function walk({ waypoints, waypointCount, speed }: Track, distance: number, pose: TrackPose): void {
  for (let at = 0, left = distance; at < waypointCount * WAYPOINT_NUMBERS; at += WAYPOINT_NUMBERS) {
    const legX = waypoints[at] - pose.x;
    const legY = waypoints[at + 1] - pose.y;
    const legHeight = waypoints[at + 2] - pose.height;
    const length = Math.sqrt(legX * legX + legY * legY);
    pose.headingX = legX;
    pose.headingY = legY;
    if (left < length) {
      pose.x += legX * (left / length);
      pose.y += legY * (left / length);
      pose.height += legHeight * (left / length);
      pose.velocityX = legX * (speed / length);
      pose.velocityY = legY * (speed / length);
      pose.velocityHeight = legHeight * (speed / length);
      return;
    }
    left -= length;
    pose.x = waypoints[at];
    pose.y = waypoints[at + 1];
    pose.height = waypoints[at + 2];
  }
}

export function isMoving({ velocityX, velocityY, velocityHeight }: TrackPose): boolean {
  return velocityX !== 0 || velocityY !== 0 || velocityHeight !== 0;
}

/** A half goes up, which the rounding functions of other languages do not agree on. */
export function nearestWhole(value: number): number {
  return Math.floor(value + 0.5);
}
