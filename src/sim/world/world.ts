import { type Box, enclose } from '../../core/geometry.js';
import type { Ticket } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { classOfLayer, type NavMap } from '../../nav/nav-map.js';
import { DynamicMap } from '../../nav/obstacles/dynamic-map.js';
import type { Link } from '../../nav/obstacles/link.js';
import { boundsOf, type Obstacle } from '../../nav/obstacles/obstacle.js';
import { DEFAULT_SNAP, type Terrain } from '../../nav/terrain.js';
import { Groups } from '../ai/groups.js';
import { MindBook } from '../ai/mind-book.js';
import { catchUpBeforeEdit } from '../body/catch-up.js';
import type { Parallel } from '../kernels/parallel.js';
import { Observers } from '../lod/observers.js';
import type { Crossing } from '../navigation/crossings.js';
import { Flows } from '../navigation/flows/flows.js';
import { Gatherings } from '../navigation/formations/arrival-slots.js';
import type { JobSystem } from '../navigation/job-system.js';
import { EditLog, NO_OBSTACLE } from '../navigation/replanning/edit-log.js';
import { Graphs } from '../navigation/replanning/graphs.js';
import { Planner } from '../navigation/requests/planner.js';
import type { Affliction, Avatar } from '../orders/forces/saved-forces.js';
import { Agents } from '../state/agents.js';
import { EventLog } from '../state/events.js';
import { Hostility } from '../state/hostility.js';
import { OrderBook } from '../state/order-book.js';
import type { LodSettings } from '../state/settings.js';
import { SpatialHash } from '../state/spatial-hash.js';
import { TaskTable } from '../state/task-table.js';
import { Triggers } from '../state/triggers.js';

/** Everything besides the map and the calls that a world's course depends on. */
export interface WorldSettings {
  readonly tickRate: number;
  readonly seed: number;
  /** The estimated time of the routes that one tick may start. */
  readonly routeBudget: number;
  readonly stuckSeconds: number;
  readonly lod: LodSettings;
}

export interface PendingJob {
  readonly header: { readonly dueTick: number; readonly mapVersion: number; readonly slots: readonly number[] };
  readonly ticket: Ticket<unknown>;
}

/** All simulated state. The functions that act on it are in the folders beside this one. */
export class World {
  /** Between ticks, the count of those finished. Within one, its own number. */
  tick = 0;
  /** The latest tick in which all agents have moved. */
  movedTick = 0;
  /** How many failed jobs have ended their orders. A replay need not meet the same failures. It is not saved. */
  failedJobs = 0;
  /** Replaced only when the world is carried over to another map. */
  settings: WorldSettings;
  readonly dynamicMap: DynamicMap;
  readonly planner: Planner;
  readonly flows: Flows;
  readonly parallel: Parallel;
  readonly agents = new Agents();
  readonly orders = new OrderBook();
  readonly gatherings = new Gatherings();
  readonly graphs = new Graphs();
  readonly events = new EventLog();
  readonly edits = new EditLog();
  readonly observers = new Observers();
  readonly triggers = new Triggers();
  readonly tasks = new TaskTable();
  readonly minds = new MindBook();
  readonly groups = new Groups();
  readonly hostility = new Hostility();
  /** By slot. */
  readonly afflictions = new Map<number, Affliction>();
  readonly avatars = new Map<number, Avatar>();
  /** By slot, the lead of each that an order has taken from its player. Otherwise orders would wipe it out. */
  readonly leads = new Map<number, number>();
  readonly spatialHash: SpatialHash = new SpatialHash(this);
  /** By slot, for the agents that are on a link. */
  readonly crossings = new Map<number, Crossing>();

  private readonly jobSystem: JobSystem;

  constructor(map: NavMap, settings: WorldSettings, jobSystem: JobSystem) {
    this.settings = settings;
    this.dynamicMap = new DynamicMap(map);
    this.planner = new Planner(jobSystem, this);
    this.flows = new Flows(jobSystem, this);
    this.parallel = jobSystem.parallel;
    this.jobSystem = jobSystem;
  }

  /** In flight, or waiting for their tick. */
  get jobs(): readonly PendingJob[] {
    return [...this.planner.batches, ...this.flows.planner.corridors, ...this.flows.planner.fields];
  }

  /** What to wait for before the jobs due by `tick` can be read, if anything. */
  finishJobsBy(tick: number): Promise<unknown> | undefined {
    const due = this.jobs.filter(({ header, ticket }) => header.dueTick <= tick && !ticket.result && !ticket.hasFailed);
    return due.length === 0 ? undefined : this.jobSystem.hurry(due.map(({ ticket }) => ticket));
  }

  /** Agents of one filter key have the same class and the same doors, so a slim one can walk where a wide one can. */
  filterKeyOf(slot: number): number {
    const { layer, team } = this.agents.columns;
    return this.dynamicMap.filterTeamOf(team[slot]) * LIMITS.movementClasses + classOfLayer(layer[slot]);
  }

  /** The ground as an agent finds it. Valid until the next edit. */
  terrainOf(slot: number): Terrain {
    return this.dynamicMap.terrain(this.agents.columns.layer[slot], this.agents.columns.team[slot]);
  }

  addObstacle(obstacle: Obstacle): void {
    catchUpBeforeEdit(this, boundsOf(obstacle.shape));
    this.dynamicMap.add(obstacle);
    if (obstacle.open !== true) this.noteEdit(true, obstacle.classes, boundsOf(obstacle.shape), obstacle.id);
  }

  removeObstacle(obstacle: Obstacle): void {
    catchUpBeforeEdit(this, boundsOf(obstacle.shape));
    this.dynamicMap.remove(obstacle);
    if (obstacle.open !== true) this.noteEdit(false, obstacle.classes, boundsOf(obstacle.shape));
  }

  addLink(link: Link): void {
    this.dynamicMap.addLink(link);
    this.noteEdit(false, link.classes, enclose([around(link.from), around(link.to)]));
  }

  /** A route to a link ends at it, so closing the ground at its ends renews just those routes. */
  removeLink(link: Link): void {
    this.dynamicMap.removeLink(link);
    for (const end of [link.from, link.to]) this.noteEdit(true, link.classes, around(end));
  }

  dispose(): void {
    this.planner.cancelAll();
    this.flows.dispose();
    this.dynamicMap.dispose();
    const { columns, routes } = this.agents;
    this.jobSystem.sweeper.noteDropped('world', columns.id.buffer.byteLength + routes.points.byteLength);
  }

  private noteEdit(closes: boolean, classes: number, box: Box, obstacle = NO_OBSTACLE): void {
    this.edits.recent.push({ mapVersion: this.dynamicMap.version, closes, classes, box, obstacle });
  }
}

function around([x, y]: readonly number[]): Box {
  return boundsOf({ kind: 'circle', x, y, radius: DEFAULT_SNAP });
}
