import type { WorldEvent } from '../protocol/worlds.js';
import { wideInteger } from './wire.js';

/** Changes the events in place. */
export function eventsForWire(events: WorldEvent[]): WorldEvent[] {
  for (const event of events) {
    event.seq = wideInteger(event.seq);
    event.tick = wideInteger(event.tick);
    if ('order' in event) event.order = wideInteger(event.order);
    if ('request' in event) event.request = wideInteger(event.request);
  }
  return events;
}
