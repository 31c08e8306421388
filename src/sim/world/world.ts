import { Ground } from '../../nav/ground.js';
import type { NavMap } from '../../nav/nav-map.js';
import { boundsOf, type Obstacle } from '../../nav/obstacle.js';
import { Agents } from '../agents/agents.js';
import { EventLog } from '../orders/events.js';
import { OrderBook } from '../orders/order-book.js';
import { EditLog } from '../routing/edits.js';
import { type PlanExecutor, Planner } from '../routing/planner.js';

/** Everything besides the map and the calls that a world's course depends on. */
export interface WorldSettings {
  readonly tickRate: number;
  readonly seed: number;
  /** The price of the routes that one tick may start. */
  readonly routeBudget: number;
  readonly stuckSeconds: number;
}

/** All simulated state. The functions that act on it are in the folders beside this one. */
export class World {
  /** Between ticks, the count of those finished. Within one, its own number. */
  tick = 0;
  readonly settings: WorldSettings;
  readonly ground: Ground;
  readonly planner: Planner;
  readonly agents = new Agents();
  readonly orders = new OrderBook();
  readonly events = new EventLog();
  readonly edits = new EditLog();

  constructor(map: NavMap, settings: WorldSettings, executor: PlanExecutor) {
    this.settings = settings;
    this.ground = new Ground(map);
    this.planner = new Planner(executor);
  }

  addObstacle(obstacle: Obstacle): void {
    this.ground.add(obstacle);
    this.noteEdit(obstacle, true);
  }

  removeObstacle(obstacle: Obstacle): void {
    this.ground.remove(obstacle);
    this.noteEdit(obstacle, false);
  }

  dispose(): void {
    this.planner.cancelAll();
    this.ground.dispose();
  }

  private noteEdit({ classes, shape }: Obstacle, added: boolean): void {
    this.edits.recent.push({ mapVersion: this.ground.version, added, classes, box: boundsOf(shape) });
  }
}
