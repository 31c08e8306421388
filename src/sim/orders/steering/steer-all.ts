// Runs the steering of all agents whose turn it is as a kernel, and then drives each.

import { sharedArray, sharedGrown } from '../../../core/arrays.js';
import { NotShared } from '../../../core/jobs.js';
import type { TaskOf, TaskSpec } from '../../../protocol/tasks.js';
import { OUTCOMES } from '../../../protocol/worlds.js';
import { Pose, poseOf } from '../../body/pose.js';
import type { Kernel, KernelSet } from '../../kernels/parallel.js';
import { type RowArrays, SlotRows } from '../../kernels/rows.js';
import { drive } from '../../navigation/transitions.js';
import {
  AttachedSurroundings,
  type SharedSurroundings,
  type Surroundings,
  shareSurroundings,
} from '../../perception/surroundings.js';
import { STEERING_SIZE, steeringSizeFor } from '../../state/task-table.js';
import { finishTask } from '../orders.js';
import type { OrdersContext } from '../system.js';
import { steer, ticksToNextStep } from './steer.js';
import { SteeredAgent } from './steered-agent.js';

/** Sending an order to the workers takes about as long as steering so many agents. */
const MIN_AGENTS_PER_SPEC = 8;
const SPECS_ALWAYS_SENT = 32;
const GOES_ON = -1;

interface SteeringInput {
  readonly world: Surroundings;
  /** A row's numbers are its agent's memory after this turn. */
  readonly rows: RowArrays;
  /** The task table's, by slot. */
  readonly memory: Float64Array;
  /** By row, an index into `specs`. A worker gets none of those if there are too many. */
  readonly specIndices: Int32Array;
  readonly specs: readonly TaskOf<'steer'>[];
}

const steering = new SlotRows(STEERING_SIZE);
let specIndices = sharedArray(Int32Array, 0);
const pose = new Pose();

const steerRows: Kernel<SteeringInput> = ({ world, rows, memory, specIndices, specs }, begin, end) => {
  if (specs.length === 0) throw new NotShared();
  const agent = new SteeredAgent(world, rows.numbers);
  for (let row = begin; row < end; row++) {
    const slot = rows.slots[row];
    const spec = specs[specIndices[row]];
    agent.start = row * STEERING_SIZE;
    copyMemory(memory, slot, rows.numbers, row, steeringSizeFor(spec.behaviours.length));
    const outcome = steer(agent, slot, spec);
    rows.outcomes[row] = outcome ? OUTCOMES.indexOf(outcome) : GOES_ON;
  }
};

export const STEERING: KernelSet<SteeringInput, SharedSurroundings & Omit<SteeringInput, 'world'>> = {
  name: 'steering',
  kernels: [steerRows],
  attach: (shared) => {
    const { rows, memory, specIndices, specs } = shared;
    return { world: new AttachedSurroundings(shared), rows, memory, specIndices, specs };
  },
};

/** `slots` all have a steering task. */
export function steerAll(world: OrdersContext, slots: readonly number[]): void {
  if (slots.length === 0) return;
  const specs = listRows(world, slots);
  const own = { rows: steering.arrays, memory: world.tasks.steering, specIndices, specs };
  const isWorthSending = (specs.length - SPECS_ALWAYS_SENT) * MIN_AGENTS_PER_SPEC <= slots.length;
  const share = () => ({ ...shareSurroundings(world), ...own, specs: isWorthSending ? specs : [] });
  world.parallel.parallelFor(steerRows, { set: STEERING, input: { world, ...own }, share }, slots.length);
  for (let row = 0; row < slots.length; row++) applyRow(world, row);
}

/** Returns each distinct order once. */
function listRows(world: OrdersContext, slots: readonly number[]): TaskOf<'steer'>[] {
  const { tasks } = world;
  const indices = new Map<TaskSpec, number>();
  if (specIndices.length < slots.length) specIndices = sharedGrown(specIndices, slots.length);
  steering.clear();
  for (const slot of slots) {
    const spec = tasks.specOf(slot) as TaskOf<'steer'>;
    if (tasks.steeringSizes[slot] === 0) {
      const { x, y } = poseOf(world, slot, pose).velocity;
      tasks.beginSteering(slot, [x, y], steeringSizeFor(spec.behaviours.length));
    }
    specIndices[steering.add(slot)] = indices.get(spec) ?? indices.set(spec, indices.size).size - 1;
  }
  return [...indices.keys()] as TaskOf<'steer'>[];
}

function applyRow(world: OrdersContext, row: number): void {
  const { tasks } = world;
  const { slots, outcomes, numbers } = steering.arrays;
  const slot = slots[row];
  if (outcomes[row] !== GOES_ON) {
    finishTask(world, slot, OUTCOMES[outcomes[row]]);
    return;
  }
  copyMemory(numbers, row, tasks.steering, slot, tasks.steeringSizes[slot]);
  tasks.columns.dueAt[slot] = world.tick + ticksToNextStep(world, slot);
  const x = numbers[row * STEERING_SIZE];
  const y = numbers[row * STEERING_SIZE + 1];
  drive(world, slot, x, y, x !== 0 || y !== 0);
}

function copyMemory(from: Float64Array, fromRow: number, to: Float64Array, toRow: number, size: number): void {
  for (let index = 0; index < size; index++) to[toRow * STEERING_SIZE + index] = from[fromRow * STEERING_SIZE + index];
}
