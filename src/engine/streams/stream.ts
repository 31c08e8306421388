import type { MapTransform } from '../../nav/map-transform.js';
import { plainFrame, type StreamEnd, type StreamFrame } from '../../protocol/frames.js';
import type { WorldView } from '../../sim/world/index.js';
import { wideInteger } from '../dispatch/wire.js';
import type { Radii } from './area-of-interest.js';
import { Baseline } from './baseline.js';
import { EventCursor } from './event-cursor.js';
import type { EventFeed } from './event-feed.js';
import { EventFilter } from './event-filter.js';
import { aroundObserver, aroundTeam, type InterestFilter, NOBODY, wholeWorld } from './interest-filters.js';
import type { Scratch } from './scratch.js';
import { Members, View } from './view.js';

export interface StreamOptions {
  readonly observer: number | undefined;
  readonly team: number | undefined;
  readonly radii: Radii | undefined;
  readonly agents: boolean;
  readonly events: 'all' | 'seen' | 'none';
  /** The events since this one come first, as far as the world still has them. */
  readonly after: number | undefined;
  readonly format: 'packed' | 'plain';
  /** In ticks. */
  readonly period: number;
}

/** What the streams of one world share. */
export interface Source {
  readonly world: WorldView;
  readonly transform: MapTransform;
  readonly feed: EventFeed;
  readonly scratch: Scratch;
}

const NO_MEMBERS = new Members();

/** Makes the frames of one subscription, whenever it is asked. */
export class Stream {
  readonly options: StreamOptions;
  private readonly id: number;
  private readonly source: Source;
  private readonly view: View;
  private readonly baseline: Baseline;
  private readonly cursor: EventCursor | undefined;
  /** Who is in view depends on the updates before. */
  private readonly hasRadii: boolean;
  private frameCount = 0;
  private isKeyframeDue = true;

  constructor(id: number, source: Source, options: StreamOptions) {
    const { world, transform, feed, scratch } = source;
    this.id = id;
    this.source = source;
    this.options = options;
    this.hasRadii = options.observer !== undefined || options.team !== undefined;
    this.view = new View(world.agents, interestFilterFor(world, options), scratch);
    this.baseline = new Baseline(world, transform, scratch);
    const filter = this.hasRadii && options.events === 'seen' ? new EventFilter(world, this.view, scratch) : undefined;
    if (options.events !== 'none') this.cursor = new EventCursor(feed, filter);
    this.skipFrame();
    if (options.after !== undefined) this.cursor?.goBackTo(options.after, world.events);
  }

  /** The last event that the feed need not keep for it. */
  get readSeq(): number {
    return this.cursor?.seq ?? Infinity;
  }

  wantKeyframe(): void {
    this.isKeyframeDue = true;
  }

  /** In place of a frame that is not made, so that how fast a reader is does not decide whom and what it is told of. */
  skipFrame(): void {
    if (this.hasRadii) this.update();
  }

  nextFrame(ended: StreamEnd | null = null): StreamFrame {
    // A stopped world is in the middle of something that a restart undoes, so its last frame shows nothing.
    const isBlank = ended === 'worldStopped';
    const keyframe = this.isKeyframeDue || isBlank;
    this.isKeyframeDue = false;
    if (!isBlank) this.update();
    if (keyframe) this.baseline.forget();
    const shown = this.options.agents && !isBlank ? this.view.now : NO_MEMBERS;
    const { entered, changed, left } = this.baseline.advance(shown);
    const { events, missed } = this.cursor && !isBlank ? this.cursor.take() : { events: [], missed: 0 };
    const frame = {
      subscription: wideInteger(this.id),
      number: wideInteger(++this.frameCount),
      tick: wideInteger(this.source.world.tick),
      keyframe,
      entered,
      changed,
      left,
      events,
      missed: wideInteger(missed),
      cursor: wideInteger(this.source.world.events.lastSeq),
      ended,
    };
    return this.options.format === 'plain' ? plainFrame(frame) : frame;
  }

  private update(): void {
    this.view.update();
    if (this.cursor === undefined) return;
    this.source.feed.catchUp();
    this.cursor.applyFilter();
  }
}

function interestFilterFor(world: WorldView, { observer, team, radii, agents }: StreamOptions): InterestFilter {
  if (observer !== undefined) return aroundObserver(world, observer, radii);
  if (team !== undefined) return aroundTeam(world, team, radii);
  return agents ? wholeWorld(world) : NOBODY;
}
