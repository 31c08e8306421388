import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { HostedWorld } from './hosted-world.js';

type Noun = 'map' | 'world';

export function unknownName(noun: Noun, name: string): CallError {
  return new CallError(noun === 'map' ? 'unknownMap' : 'unknownWorld', `there is no ${noun} ${quote(name)}`);
}

export function nameTaken(noun: Noun, name: string): CallError {
  return new CallError('duplicateId', `there is a ${noun} ${quote(name)} already`);
}

/** The maps, or the worlds, by name. */
export class Registry<Entry> {
  private readonly noun: Noun;
  private readonly entries = new Map<string, Entry>();

  constructor(noun: Noun) {
    this.noun = noun;
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  find(name: string): Entry | undefined {
    return this.entries.get(name);
  }

  get(name: string): Entry {
    const entry = this.entries.get(name);
    if (entry !== undefined) return entry;
    throw unknownName(this.noun, name);
  }

  checkCanAdd(name: string): void {
    const { noun, entries } = this;
    const limit = LIMITS[`${noun}s`];
    if (entries.has(name)) throw nameTaken(noun, name);
    if (entries.size >= limit) throw new CallError('tooLarge', `the limit ${noun}s of ${limit} is reached`);
  }

  add(name: string, entry: Entry): void {
    this.checkCanAdd(name);
    this.entries.set(name, entry);
  }

  delete(name: string): void {
    this.entries.delete(name);
  }
}

export class WorldRegistry extends Registry<HostedWorld> {
  constructor() {
    super('world');
  }

  override get(name: string): HostedWorld {
    const hosted = super.get(name);
    hosted.requireRunning();
    return hosted;
  }

  getEvenIfStopped(name: string): HostedWorld {
    return super.get(name);
  }
}
