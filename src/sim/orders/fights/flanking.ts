// A chaser whose way is barred by others who stand goes along their backs to the end of the line, which forms an arc.
// Where the line is wide, a friend in it steps nearer to let the chaser into range.

import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { MANOEUVRE, NOBODY } from '../../state/task-table.js';
import { costsFarMore } from '../tasks/costly-ground.js';
import { isWalking } from '../tasks/legs.js';
import { COURSE, chooseCourse } from '../tasks/moving-goal.js';
import { SECONDS_BETWEEN_UPDATES } from '../tasks/update-times.js';
import { Aim, isMelee } from './aim.js';
import { alongBearing, HALF_TURN } from './bearings.js';
import { isPressing } from './chase-progress.js';
import { type FrozenFight, fightKernelSet } from './fight-view.js';
import { Nearby } from './nearby.js';

/** A way is probed for so many radii, beyond what the chaser walks until its next update. */
const PROBE_RADII = 6;
/** In bearings: a turn that is no detour yet, and the widest along a line. */
const TURN = { small: 2, widest: 5 } as const;
/** A friend steps nearer by this many of the chaser's radii, and keeps this share of its range from every enemy. */
const STEP_RADII = 2.1;
const KEPT_SHARE = 0.67;
/** The most friends in a row who step up, one after another, for one chaser. */
const MAX_RANKS = 3;
/** The end of a line is sought up to so many bodies to each side. */
const MAX_LINE_CONTACTS = 48;
const LINE_SAMPLE_RATIO = 1.6;

const position = new Vector3();
const probe = new Vector3();
const friendAt = new Vector3();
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
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  private reach = 0.5;
  private isBacking = false;

  constructor(world: FrozenFight) {
    this.world = world;
    this.nearby = new Nearby(world);
  }

  /** For a chaser that is out of range, and bound for `goal`. It may change that, and sets the manoeuvre. */
  courseOf(aim: Aim): number {
    const { world, goal, nearby } = this;
    const { slot, radius } = aim;
    const before = world.tasks.columns.manoeuvre[slot];
    const kept = before === MANOEUVRE.flanksLeft ? 1 : before === MANOEUVRE.flanksRight ? -1 : 0;
    const distance = currentPosition(world, slot, position).distanceTo(goal);
    this.reach = PROBE_RADII * radius + SECONDS_BETWEEN_UPDATES * world.agents.columns.speed[slot];
    this.isBacking = aim.minRange > 0 && aim.gapFrom(position) < aim.minRange;
    this.stepper = NOBODY;
    this.manoeuvre = kept === 0 ? MANOEUVRE.none : before;
    nearby.findStanding(slot, aim.target, position, this.reach);
    const blocker = nearby.firstInWay(position, alongBearing(position, goal, 0, Math.min(this.reach, distance), probe));
    if (blocker === NOBODY && (!this.isBacking || this.isOpen(slot, position, goal)))
      return chooseCourse(world, slot, goal);

    const left = kept < 0 && !this.isBacking ? Infinity : this.minTurn(aim, 1);
    const right = kept > 0 && !this.isBacking ? Infinity : this.minTurn(aim, -1);
    const isSmall = Math.min(left, right) <= TURN.small;
    const mayAsk = !isSmall && !this.isBacking && distance <= this.reach + STEP_RADII * radius;
    if (mayAsk && this.askToStep(blocker, slot)) return COURSE.stop;
    if (left === Infinity && right === Infinity) {
      if (!isWalking(world, slot)) this.manoeuvre = MANOEUVRE.waits;
      return COURSE.stop;
    }
    const isUndecided = !this.isBacking && (isSmall ? left === right : Math.max(left, right) < Infinity);
    const goesLeft = isUndecided ? this.endsSoonerOnLeft(slot, blocker) : left <= right;
    this.manoeuvre = goesLeft ? MANOEUVRE.flanksLeft : MANOEUVRE.flanksRight;
    this.isOpen(slot, position, alongBearing(position, goal, goesLeft ? left : -right, this.reach, probe));
    return chooseCourse(world, slot, goal.copy(probe));
  }

  /** In bearings to the side, which is 1 for the left. Infinity if none is free. */
  private minTurn({ slot, at }: Aim, side: number): number {
    const { goal } = this;
    const widest = isPressing(this.world, slot) ? TURN.widest : TURN.small;
    for (let steps = 1; steps <= widest; steps++) {
      alongBearing(position, goal, side * steps, this.reach, probe);
      if (this.nearby.firstInWay(position, probe) !== NOBODY || !this.isOpen(slot, position, probe)) continue;
      if (this.isBacking ? probe.distanceTo(at) > position.distanceTo(at) : this.isOpen(slot, probe, goal))
        return steps;
    }
    return Infinity;
  }

  /** Those who flank make for the nearer end of the line, so that they do not cross. */
  private endsSoonerOnLeft(slot: number, blocker: number): boolean {
    const { world } = this;
    const { radius, id } = world.agents.columns;
    const contact = radius[slot] + radius[blocker];
    const { x, y, height } = currentPosition(world, blocker, probe);
    const goesOn = (side: number, length: number): boolean => {
      alongBearing(position, this.goal, (side * HALF_TURN) / 2, length, probe);
      return this.nearby.hasStanding(probe.set(probe.x + x - position.x, probe.y + y - position.y, height), contact);
    };
    for (let contacts = 2; contacts <= MAX_LINE_CONTACTS; contacts *= LINE_SAMPLE_RATIO) {
      const onLeft = goesOn(1, contacts * contact);
      if (onLeft !== goesOn(-1, contacts * contact)) return !onLeft;
      if (!onLeft) break;
    }
    return id[slot] % 2 === 0;
  }

  /** Whether the walk is clear, and keeps off costly ground. It puts `to` on the ground. */
  private isOpen(slot: number, from: Vector3, to: Vector3): boolean {
    const terrain = this.world.terrainOf(slot);
    terrain.raycast(from, to, this.world.agents.columns.radius[slot], hit);
    return hit.fraction === 1 && !costsFarMore(terrain, to.copy(hit.at), from);
  }

  /** Finds the friend who can step nearer: the one in the chaser's way, or else one who is in that one's way. */
  private askToStep(blocker: number, chaser: number): boolean {
    const { world, step, nearby } = this;
    const { isPlanted, holding, speed, slowing, turnRadius, team, radius } = world.agents.columns;
    const length = STEP_RADII * radius[chaser];
    for (let rank = 0, friend = blocker; rank < MAX_RANKS; rank++) {
      const isMobile = holding[friend] === 0 && speed[friend] > 0 && slowing[friend] < 1 && turnRadius[friend] === 0;
      if (isPlanted[friend] === 0 || !isMobile || !world.hostility.areFriends(team[chaser], team[friend])) return false;
      const aim = friendsAim.recall(world, friend);
      const kept = Math.max(KEPT_SHARE * aim.range, aim.minRange);
      alongBearing(currentPosition(world, friend, friendAt), aim.at, 0, length, step);
      if (isMelee(world, friend, aim.range) || aim.gapFrom(friendAt) - length < kept) return false;
      if (nearby.hasEnemy(team[friend], step, kept + aim.contact)) return false;
      nearby.findStanding(friend, aim.target, friendAt, length);
      const ahead = nearby.firstInWay(friendAt, step);
      if (ahead === NOBODY) {
        if (this.isOpen(friend, friendAt, step) && aim.isInRangeFrom(world, step)) this.stepper = friend;
        break;
      }
      friend = ahead;
    }
    return this.stepper !== NOBODY;
  }
}
