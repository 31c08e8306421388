import type { Reader } from './reader.js';
import { type Parcel, Round } from './round.js';
import type { Stream } from './stream.js';

/** The streams that a world pushes to one reader. Under backpressure they make no frames, and one each when it ends. */
export class Outlet {
  private readonly reader: Reader;
  /** In turn. */
  private readonly waiting = new Set<Stream>();
  private isQueued = false;

  constructor(reader: Reader) {
    this.reader = reader;
  }

  /** Returns whether the stream's frame can go now. If not, it goes when the reader is writable again. */
  admit(stream: Stream): boolean {
    if (this.waiting.size === 0 && this.reader.isWritable) return true;
    this.waiting.add(stream);
    this.queue();
    return false;
  }

  forget(stream: Stream): void {
    this.waiting.delete(stream);
  }

  /** Adds the frames of these streams to the round, as far as the reader can take them. What it returns makes them once that is packed. */
  frame(round: Round, streams: readonly Stream[]): () => Parcel[] {
    const { parcels, count } = round.addParcels(streams, this.reader);
    for (let index = 0; index < streams.length; index++) {
      if (index < count) this.waiting.delete(streams[index]);
      else this.waiting.add(streams[index]);
    }
    return () => parcels.map((parcel) => parcel());
  }

  /** A reader in this process may answer at once with calls that begin other rounds. */
  send(parcels: readonly Parcel[]): void {
    this.push(parcels);
    while (this.waiting.size > 0 && this.reader.isWritable) this.sendWaiting();
    this.queue();
  }

  private push(parcels: readonly Parcel[]): void {
    for (const parcel of parcels) {
      if (Buffer.isBuffer(parcel)) this.reader.pushEncoded?.(parcel);
      else this.reader.push(parcel);
    }
  }

  private queue(): void {
    if (this.isQueued || this.waiting.size === 0) return;
    this.isQueued = true;
    this.reader.whenWritable(() => this.resume());
  }

  private resume(): void {
    this.isQueued = false;
    const [first] = this.waiting;
    if (first === undefined) return;
    const startedAt = performance.now();
    this.sendWaiting();
    this.queue();
    first.source.deferredMilliseconds += performance.now() - startedAt;
  }

  /** Only as many as are likely to fit, since the work on any others would be done again. */
  private sendWaiting(): void {
    const streams: Stream[] = [];
    let { freeBytes } = this.reader;
    for (const stream of this.waiting) {
      streams.push(stream);
      freeBytes -= stream.expectedBytes;
      if (freeBytes <= 0) break;
    }
    const round = new Round(streams[0].source, streams, []);
    const parcels = this.frame(round, streams);
    round.pack();
    this.push(parcels());
  }
}
