// All that the viewer knows of one world, and what the user has picked in it.
import type { Explanation } from '../../protocol/actions.js';
import type { ObserverInfo } from '../../protocol/observers.js';
import type { LinkInfo, ObstacleInfo } from '../../protocol/survey.js';
import type { WorldStats } from '../../protocol/worlds.js';
import { Crowd } from './crowd.js';
import type { Field, Fog, Ground, Influence, Portals } from './ground.js';
import type { Position3 } from './plane.js';
import { ALL_STOREYS, type Storey, storeyLike, storeysOf } from './storeys.js';
import { TickHistory } from './tick-history.js';

export interface Route {
  agent: number;
  /** For an agent that follows a field, and so has no waypoints of its own. */
  isEstimate: boolean;
  waypoints: Position3[];
}

export class Scene {
  readonly world: string;
  readonly crowd: Crowd;
  readonly tickHistory = new TickHistory();
  /** Those that this page has given out, which the server may not have told of yet. */
  readonly usedIds = new Set<number>();
  stats: WorldStats;
  ground: Ground;
  storeys: Storey[] = [];
  portals: Portals | undefined;
  field: Field | undefined;
  fog: Fog | undefined;
  influence: Influence | undefined;
  obstacles: ObstacleInfo[] = [];
  links: LinkInfo[] = [];
  observers: ObserverInfo[] = [];
  routes: Route[] = [];
  /** The target of each agent that has one in range. */
  readonly targets = new Map<number, number>();

  storey = ALL_STOREYS;
  movementClass: string | undefined;
  /** Whose fog is drawn. */
  fogTeam: number | undefined;
  /** The name of the layer of influence that is drawn. */
  influenceLayer: string | undefined;
  /** Where the field leads. */
  goal: Position3;
  inspected: number | undefined;
  explanation: Explanation | undefined;

  constructor(stats: WorldStats, ground: Ground) {
    const { left, top, right, bottom } = ground.extent;
    this.world = stats.world;
    this.stats = stats;
    this.ground = ground;
    this.crowd = new Crowd(ground.plane);
    this.goal = { x: (left + right) / 2, y: (top + bottom) / 2, height: 0 };
    this.setGround(ground);
  }

  /** Added geometry may make a storey, and its removal may take the chosen one away. */
  setGround(ground: Ground): void {
    this.ground = ground;
    this.storeys = ground.kind === 'mesh' ? storeysOf(ground.mesh) : [];
    this.storey = storeyLike(this.storey, this.storeys);
  }

  inspect(id: number | undefined): void {
    this.inspected = id;
    this.explanation = undefined;
  }

  /** With no explanation, the agent is gone. */
  explain(explanation: Explanation | undefined): void {
    this.inspected = explanation?.id;
    this.explanation = explanation;
  }

  /** Takes over what was picked in an earlier scene, if that was of the same world. Returns whether it was. */
  resume(earlier: Scene): boolean {
    const boundsOf = ({ ground }: Scene): string => JSON.stringify([ground.plane, ground.extent]);
    if (earlier.world !== this.world || boundsOf(earlier) !== boundsOf(this)) return false;
    this.storey = storeyLike(earlier.storey, this.storeys);
    this.movementClass = this.ground.classes.find((name) => name === earlier.movementClass);
    this.fogTeam = earlier.fogTeam;
    this.influenceLayer = earlier.influenceLayer;
    this.goal = earlier.goal;
    this.inspected = earlier.inspected;
    return true;
  }
}
