// Runs a tick's phases on the main thread and on whichever workers turn up. It never waits for one to come.
import type { CrowdKernel } from '../../sim/crowd/crowd-kernel.js';
import { type Crew, runPhase, type Shift } from '../../sim/movement/phases.js';
import type { Stage, StageView } from '../../sim/movement/stage.js';
import { Board, type Work } from './board.js';
import type { ShiftJob } from './shift-job.js';

export interface Workers {
  readonly count: number;
  /** How many could take a job now. */
  available(): number;
  start(job: ShiftJob): void;
  /** Stops a thread for good. Another takes its place. */
  dismiss(threadId: number): void;
}

/** A worker is called in for each so many awake agents. For fewer, sending it the job costs more than it saves. */
const AGENTS_PER_WORKER = 2500;
/** A chunk takes about a tenth of a millisecond. A worker that has been on one for this long is dead or hung. */
const PATIENCE = { waits: 40, milliseconds: 50 };
/** For a dismissed thread to stop. It can write nothing but what the redone chunk writes too. */
const MILLISECONDS_TO_STOP = 200;

export class PoolCrew implements Crew {
  readonly kernel: CrowdKernel;
  private isOwedTurn = false;
  private readonly workers: Workers;
  private readonly board = new Board();

  constructor(kernel: CrowdKernel, workers: Workers) {
    this.kernel = kernel;
    this.workers = workers;
  }

  takeTurn(): boolean {
    const { isOwedTurn } = this;
    this.isOwedTurn = false;
    return isOwedTurn;
  }

  beginShift(stage: Stage, view: () => StageView): Shift {
    const { board, kernel, workers } = this;
    const work: Work = (phase, begin, end) => runPhase(stage, kernel, 0, phase, begin, end);
    const useful = Math.floor(stage.awake.length / AGENTS_PER_WORKER);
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
    for (let seat = 1; seat <= wanted; seat++) workers.start({ ...job, seat });
    return { run: (phase, count) => this.share(phase, count, work), end: () => void board.turnShift() };
  }

  private share(phase: number, count: number, work: Work): void {
    const { board } = this;
    board.post(phase, count);
    board.drain(work);
    // Waits are counted, and not the time, so that a pause of the whole process is not held against a worker.
    let waits = 0;
    while (waits < PATIENCE.waits && !board.awaitChunks(PATIENCE.milliseconds)) waits++;
    if (waits === PATIENCE.waits) {
      for (const threadId of board.laggards()) this.workers.dismiss(threadId);
      board.awaitChunks(MILLISECONDS_TO_STOP);
    }
    board.redoUnfinished(work);
  }
}
