// What a team may know of the events of those in its view: all of its own, and of others only what can be watched.
import type { WorldEvent } from '../../../protocol/worlds.js';
import type { WorldView } from '../../../sim/world/index.js';
import { indexOfMember } from '../kernels/layout.js';
import type { Members, View } from '../view.js';

/** The events that end what another began, by when their target is often out of sight. */
const OPENER_OF: Partial<Record<WorldEvent['type'], WorldEvent['type']>> = { forgot: 'noticed', outOfRange: 'inRange' };
const OPENERS: ReadonlySet<string> = new Set(Object.values(OPENER_OF));
/** Beyond what the view's agents can have open, so that pruning is seldom. */
const SPARE_WITHHELD = 64;

export class TeamEvents {
  private readonly world: WorldView;
  private readonly view: View;
  private readonly team: number;
  /** By the type of an opener and its agent, for those that were withheld and are still open. */
  private readonly withheld = new Map<string, { agent: number; target: number }>();

  constructor(world: WorldView, view: View, team: number) {
    this.world = world;
    this.view = view;
    this.team = team;
  }

  /**
   * The event as the team may know it, if at all. It is for each event of one in view, in order, just after an update.
   * A group's is the team's own.
   */
  censor(event: WorldEvent): WorldEvent | undefined {
    const { agent, target } = event as { agent?: number; target?: number };
    if (agent !== undefined && !this.isOwn(agent)) return this.asWatched(event);
    if (target === undefined || 'isObstacle' in event) return event;
    const isTargetSeen = this.isIn(this.view.now, target) || this.isIn(this.view.before, target);
    const isKnown = agent === undefined ? isTargetSeen : this.keepPaired(event.type, agent, target, isTargetSeen);
    return isKnown ? event : undefined;
  }

  /** The team that it has now decides, or for one that is gone the team that it had. */
  private isOwn(id: number): boolean {
    const { agents } = this.world;
    const slot = agents.slotOf(id);
    if (slot !== undefined) return agents.columns.team[slot] === this.team;
    const { before, memory } = this.view;
    const place = indexOfMember(id, memory.words, before.offset, before.count);
    return place >= 0 && memory.words[before.teams + place] === this.team;
  }

  /** Any other type is private, and so is one that is added later. Who left or came meanwhile may have done it unseen. */
  private asWatched(event: WorldEvent): WorldEvent | undefined {
    switch (event.type) {
      case 'linkEntered':
      case 'linkLeft':
        return this.hasStayed(event.agent) ? { ...event, order: 0 } : undefined;
      case 'fell':
      case 'landed':
        return this.hasStayed(event.agent) ? event : undefined;
      case 'mounted':
      case 'dismounted':
        return this.hasStayed(event.carrier) ? event : undefined;
      default:
        return undefined;
    }
  }

  /** A closer goes wherever its opener went. */
  private keepPaired(type: WorldEvent['type'], agent: number, target: number, isTargetSeen: boolean): boolean {
    const { withheld } = this;
    const opener = OPENER_OF[type];
    if (opener !== undefined) {
      const wasWithheld = withheld.get(`${opener} ${agent}`)?.target === target;
      if (wasWithheld) withheld.delete(`${opener} ${agent}`);
      return !wasWithheld;
    }
    if (!OPENERS.has(type)) return isTargetSeen;
    if (isTargetSeen) withheld.delete(`${type} ${agent}`);
    else withheld.set(`${type} ${agent}`, { agent, target });
    if (withheld.size > 2 * OPENERS.size * this.view.count + SPARE_WITHHELD)
      for (const [key, each] of withheld) if (!this.view.has(each.agent)) withheld.delete(key);
    return isTargetSeen;
  }

  private hasStayed(id: number): boolean {
    return this.isIn(this.view.now, id) && this.isIn(this.view.before, id);
  }

  private isIn({ offset, count }: Members, id: number): boolean {
    return indexOfMember(id, this.view.memory.words, offset, count) >= 0;
  }
}
