import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { move, worldOn } from '../support/engine.js';
import { openRows, range } from '../support/oracle.js';

describe('a realtime world', () => {
  let frozenFor = 0;
  beforeEach(() => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
    frozenFor = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => Date.now() + frozenFor);
  });
  afterEach(() => {
    vi.useRealTimers();
    vi.restoreAllMocks();
  });

  async function pass(milliseconds) {
    for (const _ of range(milliseconds / 10)) {
      vi.advanceTimersByTime(10);
      for (const _ of range(8)) await new Promise(setImmediate);
    }
  }

  it('ticks at its rate, stands still while paused, and is stepped only then', async () => {
    const world = await worldOn(openRows(8, 8), { clock: 'realtime', tickRate: 10 });
    await pass(1050);
    await expect(world.step()).rejects.toThrow(/^badState: .*pause/);
    expect(await world.call('world.pause')).toEqual({ tick: 10 });
    await pass(1000);
    await world.step(3);
    await world.call('world.resume');
    await pass(250);
    expect(await world.stats()).toMatchObject({ tick: 15, paused: false, lateTicks: 0, skippedTicks: 0 });
  });

  it('catches up a few ticks after a freeze, and reports those that it gave up', async () => {
    const world = await worldOn(openRows(8, 8), { clock: 'realtime', tickRate: 10 });
    frozenFor = 2000;
    await pass(110);
    expect(await world.stats()).toMatchObject({ tick: 6, lateTicks: 5, skippedTicks: 15 });
  });

  it('lets any number of readers follow its events by cursor', async () => {
    const world = await worldOn(openRows(8, 8), { clock: 'realtime' });
    await world.spawn(...range(3).map((id) => ({ id, at: [1, 1 + id] })));
    await world.order(...range(3).map((id) => move([id], [2 + id, 1 + id])));
    await pass(2000);
    const first = await world.call('events.read', { limit: 2 });
    expect(first).toMatchObject({
      events: [
        { seq: 1, agent: 0 },
        { seq: 2, agent: 1 },
      ],
      cursor: 2,
      more: true,
      missed: 0,
    });
    expect(await world.call('events.read', { after: first.cursor })).toMatchObject({
      events: [{ seq: 3 }],
      cursor: 3,
      more: false,
    });
    expect((await world.call('events.read')).events).toHaveLength(3);
  });

  it('tells a reader that fell too far behind how many it missed', async () => {
    const world = await worldOn(openRows(8, 8), { clock: 'realtime' });
    const ids = range(1024);
    await world.spawn(...ids.map((id) => ({ id, at: [4, 4] })));
    await world.order(...range(LIMITS.eventHistory / 1024 + 1).map(() => move(ids, [1, 1])), {
      type: 'stop',
      agents: ids,
    });
    await pass(60);
    expect(await world.call('events.read', { after: 24, limit: 1 })).toMatchObject({
      missed: 1000,
      events: [{ seq: 1025 }],
      cursor: 1025,
    });
  });
});
