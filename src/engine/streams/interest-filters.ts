// An interest filter marks the agents that one kind of stream has in view at this moment.
import { Vector3 } from '../../nav/vector.js';
import { type ObserverView, queries, type WorldView } from '../../sim/world/index.js';
import { AreaOfInterest, type Radii } from './area-of-interest.js';
import { type Scratch, SIGHT } from './scratch.js';

export type InterestFilter = (scratch: Scratch) => void;

const vector = new Vector3();
const observerArea = new AreaOfInterest();

export const NOBODY: InterestFilter = () => {};

export function wholeWorld({ agents }: WorldView): InterestFilter {
  return (scratch) => {
    const { alive } = agents.columns;
    for (let slot = 0; slot < agents.slotCount; slot++) if (alive[slot] === 1) scratch.see(slot, SIGHT.enters);
  };
}

/** Without `radii` it sees as far as it keeps agents near. The observer must be there at first. */
export function aroundObserver(world: WorldView, id: number, radii: Radii | undefined): InterestFilter {
  let observer = world.observers.get(id) as ObserverView;
  return (scratch) => {
    // The last frame is made when the observer has gone.
    observer = world.observers.get(id) ?? observer;
    queryObserver(observer, world, radii, scratch);
  };
}

export function aroundTeam(world: WorldView, team: number, radii: Radii | undefined): InterestFilter {
  const area = new AreaOfInterest(team);
  return (scratch) => {
    const { columns, slotCount } = world.agents;
    const { team: teams, alive } = columns;
    for (let slot = 0; slot < slotCount; slot++) {
      if (teams[slot] !== team || alive[slot] === 0) continue;
      scratch.see(slot, SIGHT.enters);
      area.add(queries.currentPosition(world, slot, vector));
    }
    area.query(world, radii ?? radiiFrom(world), scratch);
    for (const observer of world.observers.all())
      if (observer.team === team) queryObserver(observer, world, radii, scratch);
  };
}

/** With the hysteresis that the world's tiers have. */
export function radiiFrom({ settings: { lod } }: WorldView, enter = lod.near): Radii {
  return { enter, leave: enter * (1 + lod.hysteresis) };
}

function queryObserver(
  { agent, at, near }: ObserverView,
  world: WorldView,
  radii: Radii | undefined,
  scratch: Scratch,
): void {
  const slot = agent === undefined ? undefined : world.agents.slotOf(agent);
  observerArea.add(slot === undefined ? vector.set(at[0], at[1], at[2]) : queries.currentPosition(world, slot, vector));
  observerArea.query(world, radii ?? radiiFrom(world, near), scratch);
}
