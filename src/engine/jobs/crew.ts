// Runs a tick's phases on the main thread and on whichever workers turn up. It never waits for one to come.
import type { CrowdKernel } from '../../sim/kernels/crowd/crowd-kernel.js';
import { type Crew, runPhase, type Shift } from '../../sim/kernels/movement/phases.js';
import type { Stage, StageView } from '../../sim/kernels/movement/step-context.js';
import { Board, type Work } from './board.js';
import type { ShiftJob } from './shift-job.js';

export interface Hand {
  readonly id: number;
  readonly hasStopped: boolean;
  /** Stops the thread for good. Another takes its place. */
  dismiss(cause: unknown): void;
}

export interface Workers {
  readonly count: number;
  /** How many could join a shift now. */
  available(): number;
  callIn(job: Omit<ShiftJob, 'seat'>, count: number): Hand[];
}

/** A worker is called in for each so many awake agents. For fewer, sending it the job costs more than it saves. */
const AGENTS_PER_WORKER = 2500;
/** Mid agents lie scattered through the columns and ask the ground more, so each costs this many near ones. */
const WEIGHT_OF_STRIDER = 3;
const MILLISECONDS_PER_WAIT = 20;
/** A chunk takes about a tenth of a millisecond. A worker that has been on one for 2 s hangs. */
const WAITS_FOR_CHUNK = 100;
/** A dismissed thread stops within microseconds once the system lets it run. */
const WAITS_FOR_STOP = 500;

export class PoolCrew implements Crew {
  readonly kernel: CrowdKernel;
  /** While it is true, no job is to be started. */
  isKeepingWorkers = false;
  private isOwedTurn = false;
  private readonly workers: Workers;
  private readonly onRelease: () => void;
  private board = new Board();

  constructor(kernel: CrowdKernel, workers: Workers, onRelease: () => void) {
    this.kernel = kernel;
    this.workers = workers;
    this.onRelease = onRelease;
  }

  takeOwedTurn(): boolean {
    const { isOwedTurn } = this;
    this.isOwedTurn = false;
    return isOwedTurn;
  }

  keepWorkersFor(agentCount: number, moving: () => void): void {
    this.isKeepingWorkers = agentCount >= this.workers.count * AGENTS_PER_WORKER;
    try {
      moving();
    } finally {
      this.isKeepingWorkers = false;
      this.onRelease();
    }
  }

  beginShift(stage: Stage, view: () => StageView): Shift {
    const { board, kernel, workers } = this;
    const work: Work = (phase, begin, end) => runPhase(stage, kernel, 0, phase, begin, end);
    const useful = Math.floor((stage.awake.length * (stage.strides ? WEIGHT_OF_STRIDER : 1)) / AGENTS_PER_WORKER);
    const wanted = Math.min(workers.available(), useful);
    this.isOwedTurn ||= useful > 0 && workers.count > 0;
    if (wanted === 0) return { run: (phase, count) => work(phase, 0, count), end: () => {} };

    const job = {
      kind: 'shift',
      board: board.words,
      shift: board.turnShift(),
      capacity: kernel.rows.capacity,
      stage: view(),
    } as const;
    const hands = workers.callIn(job, wanted);
    return { run: (phase, count) => this.share(phase, count, work, hands), end: () => void board.turnShift() };
  }

  private share(phase: number, count: number, work: Work, hands: readonly Hand[]): void {
    const { board } = this;
    board.post(phase, count);
    board.drain(work);
    if (!board.awaitChunks(MILLISECONDS_PER_WAIT)) this.outwait(hands);
    board.redoUnfinished(work);
  }

  /**
   * Returns when no thread can write to a chunk any more. Waits are counted, and not the time, so that a pause of the
   * whole process is not held against a worker.
   */
  private outwait(hands: readonly Hand[]): void {
    const { board } = this;
    for (let waits = 0; waits < WAITS_FOR_CHUNK + WAITS_FOR_STOP; waits++) {
      if (board.awaitChunks(MILLISECONDS_PER_WAIT)) return;
      const owners = board.laggards();
      const late = hands.filter(({ id, hasStopped }) => !hasStopped && (owners.includes(id) || owners.includes(0)));
      if (late.length === 0) break;
      if (waits >= WAITS_FOR_CHUNK) for (const hand of late) hand.dismiss(new Error('the worker hung during a tick'));
    }
    // One that has finished its chunk and not yet counted it must not count it toward a later phase.
    board.turnShift();
    this.board = new Board();
  }
}
