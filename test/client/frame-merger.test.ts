import { expect, it } from 'vitest';
import { FrameMerger, KEPT_EVENTS } from '../../src/client/frame-merger.js';

function merged(...frames) {
  const merger = new FrameMerger();
  for (const frame of frames)
    merger.add({ keyframe: false, entered: [], changed: [], left: [], events: [], missed: 0, ...frame });
  return merger.result();
}

it('forgets the agents before a keyframe, and keeps the events', () => {
  const before = { entered: [{ id: 1 }], changed: [{ id: 2 }], left: [3], events: [{ seq: 1 }] };
  expect(merged(before, { keyframe: true, entered: [{ id: 3 }] }, { changed: [{ id: 3, team: 1 }] })).toMatchObject({
    keyframe: true,
    entered: [{ id: 3, team: 1 }],
    changed: [],
    left: [],
    events: [{ seq: 1 }],
  });
});

it('keeps a gap before all the events', () => {
  const frame = merged({ events: [{ seq: 1 }] }, { missed: 3, events: [{ seq: 5 }] });
  expect(frame).toMatchObject({ missed: 4, events: [{ seq: 5 }] });
});

it('bounds the events that it holds, and counts those that it drops', () => {
  const from = (first) => ({ events: Array.from({ length: KEPT_EVENTS }, (_, index) => ({ seq: first + index })) });
  const { events, missed } = merged(from(0), from(KEPT_EVENTS), from(2 * KEPT_EVENTS));
  expect([events.length, missed, events[0].seq]).toEqual([KEPT_EVENTS, 2 * KEPT_EVENTS, 2 * KEPT_EVENTS]);
});
