import type { PlainFog, PlainFrame, StreamedAgent } from '../protocol/frames.js';
import type { WorldEvent } from '../protocol/worlds.js';

/** As many as the server keeps for a slow reader. */
export const KEPT_EVENTS = 262_144;

/** Makes one frame of several in a row. Its size goes by the agents in view, and not by the number of frames. */
export class FrameMerger {
  /** One that the reader has yet to hear of is in `entered`, and one that it knows in `changed` or `left`. */
  readonly #entered = new Map<number, StreamedAgent>();
  readonly #changed = new Map<number, StreamedAgent>();
  readonly #left = new Set<number>();
  readonly #events: WorldEvent[] = [];
  /** By word. */
  readonly #fogWords = new Map<number, [explored: number, visible: number]>();
  #fog: PlainFog | undefined;
  #missed = 0;
  #keyframe = false;
  #latest: PlainFrame | undefined;

  add(frame: PlainFrame): void {
    const [entered, changed, left, events] = [this.#entered, this.#changed, this.#left, this.#events];
    if (frame.keyframe) for (const known of [entered, changed, left]) known.clear();
    for (const id of frame.left) {
      changed.delete(id);
      if (!entered.delete(id)) left.add(id);
    }
    for (const agent of frame.entered) (left.delete(agent.id) ? changed : entered).set(agent.id, agent);
    for (const agent of frame.changed) (entered.has(agent.id) ? entered : changed).set(agent.id, agent);
    // A frame's gap is before all of its events, so a gap in the middle takes the earlier ones too.
    if (frame.missed > 0) this.#missed += frame.missed + events.splice(0).length;
    for (const event of frame.events) events.push(event);
    // Dropped in bulk, since each drop moves the rest.
    if (events.length > 2 * KEPT_EVENTS) this.#missed += events.splice(0, events.length - KEPT_EVENTS).length;
    this.#addFog(frame);
    this.#keyframe ||= frame.keyframe;
    this.#latest = frame;
  }

  result(): PlainFrame {
    const byId = (agents: Map<number, StreamedAgent>): StreamedAgent[] =>
      [...agents.values()].sort((first, second) => first.id - second.id);
    return {
      ...(this.#latest as PlainFrame),
      keyframe: this.#keyframe,
      entered: byId(this.#entered),
      changed: byId(this.#changed),
      left: [...this.#left].sort((first, second) => first - second),
      events: this.#events,
      missed: this.#missed,
      ...(this.#fog && { fog: this.#mergedFog(this.#fog) }),
    };
  }

  #addFog({ keyframe, fog }: PlainFrame): void {
    if (keyframe) this.#fogWords.clear();
    if (keyframe || fog) this.#fog = fog;
    for (let index = 0; fog && index < fog.word.length; index++)
      this.#fogWords.set(fog.word[index], [fog.explored[index], fog.visible[index]]);
  }

  #mergedFog({ width, height }: PlainFog): PlainFog {
    const words = [...this.#fogWords].sort(([first], [second]) => first - second);
    return {
      width,
      height,
      word: words.map(([word]) => word),
      explored: words.map(([, [explored]]) => explored),
      visible: words.map(([, [, visible]]) => visible),
    };
  }
}
