// An interest filter says what one kind of stream has in view at this moment.
import { Vector3 } from '../../nav/vector.js';
import { type ObserverView, queries, type WorldView } from '../../sim/world/index.js';
import { EVERY_TEAM, NO_TEAM, OWN_SIGHT } from './kernels/layout.js';

/** In the map's own space, seen from above. */
export interface Radii {
  readonly enter: number;
  readonly leave: number;
}

export interface Circle extends Radii {
  readonly x: number;
  readonly y: number;
}

/** A team's and its allies' agents, whoever one of them sees within the radii, and whoever is in the circles. */
export interface Interest extends Radii {
  /** Or `NO_TEAM` or `EVERY_TEAM`. */
  readonly team: number;
  readonly circles: readonly Circle[];
}

export type InterestFilter = () => Interest;

const vector = new Vector3();

export const WHOLE_WORLD: InterestFilter = () => ({ team: EVERY_TEAM, enter: 0, leave: 0, circles: [] });

/** Without `radii` it sees as far as it keeps agents near. The observer must be there at first. */
export function aroundObserver(world: WorldView, id: number, radii: Radii | undefined): InterestFilter {
  let observer = world.observers.get(id) as ObserverView;
  return () => {
    // The last frame is made when the observer has gone.
    observer = world.observers.get(id) ?? observer;
    return { team: NO_TEAM, enter: 0, leave: 0, circles: [circleOf(observer, world, radii)] };
  };
}

/** Without `radii` each agent goes by its own sight. */
export function aroundTeam(world: WorldView, team: number, radii: Radii | undefined): InterestFilter {
  return () => {
    const { enter, leave } = radii ?? { enter: OWN_SIGHT, leave: OWN_SIGHT };
    const circles: Circle[] = [];
    for (const observer of world.observers.all())
      if (observer.team !== undefined && world.hostility.areFriends(team, observer.team))
        circles.push(circleOf(observer, world, radii));
    return { team, enter, leave, circles };
  };
}

/** With the hysteresis that the world's tiers have. */
export function radiiFrom({ settings: { lod } }: WorldView, enter = lod.near): Radii {
  return { enter, leave: enter * (1 + lod.hysteresis) };
}

function circleOf({ agent, at, near }: ObserverView, world: WorldView, radii: Radii | undefined): Circle {
  const slot = agent === undefined ? undefined : world.agents.slotOf(agent);
  const { x, y } = slot === undefined ? vector.readTuple(at) : queries.currentPosition(world, slot, vector);
  const { enter, leave } = radii ?? radiiFrom(world, near);
  return { x, y, enter, leave };
}
