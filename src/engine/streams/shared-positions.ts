import { LIMITS } from '../../core/limits.js';
import type { MapTransform } from '../../nav/map-transform.js';
import type { StreamEnd } from '../../protocol/frames.js';
import {
  endOfPositions,
  endPositions,
  type PositionMemory,
  TripleBufferWriter,
} from '../../protocol/position-buffer.js';
import type { WorldView } from '../../sim/world/index.js';
import { wholeWorld } from './interest-filters.js';
import { packRowsInto, rowSize, writeRows } from './rows.js';
import { Scratch, withCapacity } from './scratch.js';
import { View } from './view.js';

/** Writes a world's agents into shared memory, for the readers in this process. */
export class SharedPositions {
  private readonly world: WorldView;
  private readonly transform: MapTransform;
  private readonly scratch = new Scratch();
  private readonly view: View;
  private writers: TripleBufferWriter[] = [];

  constructor(world: WorldView, transform: MapTransform) {
    this.world = world;
    this.transform = transform;
    this.view = new View(world.agents, wholeWorld(world), this.scratch);
  }

  /** It shows the present at once. */
  add(): PositionMemory {
    const writer = new TripleBufferWriter(this.transform.origin.length, LIMITS.agents);
    this.writers.push(writer);
    this.publish();
    return writer.memory;
  }

  /** Returns whether any is still read. */
  publish(): boolean {
    const { world, transform, scratch, view } = this;
    this.writers = this.writers.filter(({ memory }) => endOfPositions(memory.control) === null);
    if (this.writers.length === 0) return false;
    view.update();
    const { count } = view.now;
    const size = rowSize(transform);
    scratch.rows = withCapacity(scratch.rows, count * size);
    scratch.entered = withCapacity(scratch.entered, count);
    const { rows, entered: chosen } = scratch;
    writeRows(world, transform, view.now, rows);
    for (let index = 0; index < count; index++) chosen[index] = index * size;
    for (const writer of this.writers)
      writer.write(world.tick, count, (bytes) => packRowsInto(bytes, transform, rows, chosen, count));
    return true;
  }

  end(reason: StreamEnd): void {
    for (const { memory } of this.writers) endPositions(memory.control, reason);
  }
}
