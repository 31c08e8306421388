import { describe, expect, it } from 'vitest';
import { EventLog } from '../../src/sim/state/events.js';

describe('the event log', () => {
  it('keeps its latest events whole, in little more memory than they take', () => {
    const log = new EventLog();
    const kept = 10_000;
    for (let tick = 1; tick <= 1000; tick++) {
      for (let agent = 0; agent < 100; agent++) log.raise('arrived', tick, log.lastSeq + 1, agent);
      log.keepLatest(kept);
    }
    const events = log.read(0, Infinity);
    expect(events).toHaveLength(kept);
    expect(events.filter(({ seq, order, tick }) => order !== seq || tick !== Math.ceil(seq / 100))).toEqual([]);
    const bytes = log.save().kept;
    expect(bytes.buffer.byteLength).toBeLessThan(1.5 * bytes.length);
  });
});
