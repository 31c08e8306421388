// A chaser whose way is barred by others who stand goes along their backs to the end of the line, which forms an arc.
// Where the line is wide, a friend in it steps nearer to let the chaser into range.

import { clamp, cross, lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { type Neighbour, overlaps } from '../../body/free-ground.js';
import { currentPosition } from '../../body/pose.js';
import { collidesWith } from '../../state/collisions.js';
import { isFlank, MANOEUVRE, NOBODY } from '../../state/task-table.js';
import { costsFarMore } from '../tasks/costly-ground.js';
import { isWalking } from '../tasks/legs.js';
import { COURSE, chooseCourse, SECONDS_BETWEEN_UPDATES } from '../tasks/moving-goal.js';
import { Aim, isMelee } from './aim.js';
import { alongBearing, HALF_TURN } from './bearings.js';
import { isPressing } from './chase-progress.js';
import { type FrozenFight, fightKernelSet } from './fight-view.js';
import { Nearby } from './nearby.js';

/** A way is probed for so many radii, beyond what the chaser walks until its next update. */
const PROBE_RADII = 6;
/** The nearest so many who stand are heeded, which is all that touch the probes unless they are packed all round. */
const MAX_NEIGHBOURS = 32;
/** The centres of neighbours are sought this much further than the probes, to take in large bodies. */
const SEARCH_MARGIN = 1.5;
/** A probe may graze a body by this share of their contact, since those in a crowd touch already. */
const GRAZING = 0.1;
/** In bearings: a turn that is no detour yet, one that still brings a chaser nearer, and the widest along a line. */
const TURN = { slight: 2, forward: 3, widest: 5 } as const;
/** A friend steps nearer by this many of the chaser's radii, and keeps this share of its range from every enemy. */
const STEP_RADII = 2.1;
const KEPT_SHARE = 0.67;
/** The most friends in a row who step up, one after another, for one chaser. */
const MAX_RANKS = 3;
/** The end of a line is sought up to so many bodies to each side. */
const MAX_LINE_CONTACTS = 48;

const position = new Vector3();
const probe = new Vector3();
const level = new Vector3();
const hit = new RayHit();
const ownAim = new Aim();
const friendsAim = new Aim();

/** A row's numbers. The main thread gives `wanted`, the goal that it had, and takes the rest. Its outcome is its course. */
export const FLANKER = { wanted: 0, goal: 3, manoeuvre: 6, stepper: 7, step: 8, width: 11 } as const;

export const FLANKING = fightKernelSet('flanking', ({ world, rows: { slots, outcomes, numbers } }, begin, end) => {
  const flanking = new Flanking(world);
  for (let row = begin; row < end; row++) {
    const own = row * FLANKER.width;
    flanking.goal.read(numbers, own + FLANKER.wanted);
    outcomes[row] = flanking.courseOf(ownAim.recall(world, slots[row]));
    flanking.goal.write(numbers, own + FLANKER.goal);
    flanking.step.write(numbers, own + FLANKER.step);
    numbers[own + FLANKER.manoeuvre] = flanking.manoeuvre;
    numbers[own + FLANKER.stepper] = flanking.stepper;
  }
});

class Flanking {
  readonly goal = new Vector3();
  manoeuvre = 0;
  /** After `courseOf`: the friend who is to step nearer, or NOBODY, and to where. */
  stepper = NOBODY;
  readonly step = new Vector3();
  private readonly world: FrozenFight;
  private readonly nearby: Nearby;

  constructor(world: FrozenFight) {
    this.world = world;
    this.nearby = new Nearby(world);
  }

  /** For a chaser that is out of range, and bound for `goal`. It may change that, and sets the manoeuvre. */
  courseOf(aim: Aim): number {
    const { world, goal } = this;
    const { slot, radius } = aim;
    const reach = PROBE_RADII * radius + SECONDS_BETWEEN_UPDATES * world.agents.columns.speed[slot];
    const distance = currentPosition(world, slot, position).distanceTo(goal);
    const isBacking = aim.gapFrom(position) < aim.minRange && aim.minRange > 0;
    const standing = this.standingAround(slot, aim.target, position, reach);
    const blocker = firstInWay(standing, position, alongBearing(position, goal, 0, Math.min(reach, distance), probe));
    this.stepper = NOBODY;
    const before = world.tasks.columns.manoeuvre[slot];
    const isFlanking = isFlank(before);
    this.manoeuvre = isFlanking ? before : MANOEUVRE.none;
    if (!blocker && (!isBacking || this.isOpen(slot, position, goal))) return chooseCourse(world, slot, goal);

    const side = isFlanking ? (before === MANOEUVRE.flanksLeft ? 1 : -1) : this.shorterSide(slot, standing, blocker);
    const widest = isPressing(world, slot) ? TURN.widest : TURN.forward - 1;
    const isFree = (steps: number): boolean =>
      !firstInWay(standing, position, alongBearing(position, goal, steps, reach, probe)) &&
      this.isOpen(slot, position, probe) &&
      (isBacking ? probe.distanceTo(aim.at) > position.distanceTo(aim.at) : this.isOpen(slot, probe, goal));
    let turn = 0;
    for (let steps = 1; steps <= widest && turn === 0; steps++) {
      const mayAsk = steps === TURN.slight + 1 && blocker !== undefined && !isBacking;
      if (mayAsk && distance <= reach + STEP_RADII * radius && this.askToStep(blocker.slot, slot)) return COURSE.stop;
      if (isFree(side * steps)) turn = side;
      else if ((isBacking || (!isFlanking && steps <= TURN.slight)) && isFree(-side * steps)) turn = -side;
    }
    for (let steps = TURN.slight + 1; steps <= widest && turn === 0 && !isFlanking; steps++)
      if (isFree(-side * steps)) turn = -side;
    if (turn === 0) {
      // From rest it may try the other side.
      if (!isWalking(world, slot) && isPressing(world, slot)) this.manoeuvre = MANOEUVRE.none;
      return COURSE.stop;
    }
    this.manoeuvre = turn > 0 ? MANOEUVRE.flanksLeft : MANOEUVRE.flanksRight;
    return chooseCourse(world, slot, goal.copy(probe));
  }

  /** 1 for the left. It goes by where the line ends sooner, so that those who flank do not cross. */
  private shorterSide(slot: number, standing: readonly Neighbour[], blocker: Neighbour | undefined): number {
    const { world, goal } = this;
    for (let contacts = 2; blocker && contacts <= MAX_LINE_CONTACTS; contacts *= Math.SQRT2) {
      const [left, right] = [1, -1].map((side) => {
        alongBearing(position, goal, (side * HALF_TURN) / 2, contacts * blocker.contact, probe);
        probe.set(probe.x + blocker.at.x - position.x, probe.y + blocker.at.y - position.y, blocker.at.height);
        return this.standingAround(slot, undefined, probe, 0).length > 0;
      });
      if (left !== right) return left ? -1 : 1;
      if (!left) break;
    }
    let toLeft = 0;
    for (const { at } of standing)
      toLeft += cross(goal.x - position.x, goal.y - position.y, at.x - position.x, at.y - position.y);
    return Math.sign(-toLeft) || (world.agents.columns.id[slot] % 2 === 0 ? 1 : -1);
  }

  /** Whether the walk is clear, and keeps off costly ground. It puts `to` on the ground. */
  private isOpen(slot: number, from: Vector3, to: Vector3): boolean {
    const terrain = this.world.terrainOf(slot);
    terrain.raycast(from, to, this.world.agents.columns.radius[slot], hit);
    return hit.fraction === 1 && !costsFarMore(terrain, to.copy(hit.at), from);
  }

  /** The bodies that will not make way, nearest first. */
  private standingAround(slot: number, target: number | undefined, at: Vector3, reach: number): Neighbour[] {
    const { world, nearby } = this;
    const { columns } = world.agents;
    const { radius, standsFirm, holding, speed, team } = columns;
    const nearest = nearby.standing(at, reach + radius[slot] + Math.max(SEARCH_MARGIN, radius[slot]), MAX_NEIGHBOURS);
    const standing: Neighbour[] = [];
    for (let index = 0; index < nearest.size; index++) {
      const other = nearest.slots[index];
      if (other === slot || other === target || !collidesWith(columns, slot, other)) continue;
      const stays = standsFirm[other] === 1 || holding[other] === 1 || speed[other] === 0;
      if (!stays && world.hostility.areFriends(team[slot], team[other])) continue;
      const body = {
        slot: other,
        at: currentPosition(world, other, new Vector3()),
        contact: radius[slot] + radius[other],
      };
      if (overlaps(world, slot, level.set(body.at.x, body.at.y, at.height), body)) standing.push(body);
    }
    return standing;
  }

  /** Finds the friend who can step nearer: the one in the chaser's way, or else one who is in that one's way. */
  private askToStep(blocker: number, chaser: number): boolean {
    const { world, step } = this;
    const { isPlanted, holding, speed, slowing, turnRadius, team, radius } = world.agents.columns;
    const length = STEP_RADII * radius[chaser];
    const from = new Vector3();
    let friend: number | undefined = blocker;
    for (let rank = 0; rank < MAX_RANKS; rank++) {
      const isMobile = holding[friend] === 0 && speed[friend] > 0 && slowing[friend] < 1 && turnRadius[friend] === 0;
      if (isPlanted[friend] === 0 || !isMobile || !world.hostility.areFriends(team[chaser], team[friend])) return false;
      const aim = friendsAim.recall(world, friend);
      const kept = Math.max(KEPT_SHARE * aim.range, aim.minRange);
      alongBearing(currentPosition(world, friend, from), aim.at, 0, length, step);
      if (isMelee(world, friend, aim.range) || aim.gapFrom(from) - length < kept) return false;
      const ahead: Neighbour | undefined = firstInWay(
        this.standingAround(friend, aim.target, from, length),
        from,
        step,
      );
      if (ahead === undefined) {
        if (!this.isOpen(friend, from, step) || !aim.isInRangeFrom(world, step)) return false;
        if (this.nearby.hasEnemy(team[friend], step, kept + aim.contact)) return false;
        this.stepper = friend;
        return true;
      }
      friend = ahead.slot;
    }
    return false;
  }
}

function firstInWay(bodies: readonly Neighbour[], from: Vector3, to: Vector3): Neighbour | undefined {
  const [alongX, alongY] = [to.x - from.x, to.y - from.y];
  const squared = alongX * alongX + alongY * alongY;
  for (const body of bodies) {
    const [apartX, apartY] = [body.at.x - from.x, body.at.y - from.y];
    const share = clamp((apartX * alongX + apartY * alongY) / squared, 0, 1);
    if (share > 0 && lengthOf(apartX - share * alongX, apartY - share * alongY) < (1 - GRAZING) * body.contact)
      return body;
  }
  return undefined;
}
