import { pino } from 'pino';
import { Engine } from '../../src/engine/engine.js';
import { type EngineSettings, engineSettings } from '../../src/engine/settings.js';
import type { Method, Params, Result } from '../../src/protocol/calls.js';
import type { World } from '../../src/sim/world/world.js';
import type { GridCase } from './paths/grid-cases.js';

/** An engine in this process, called as a client would call it but with no encoding. */
export class Rig {
  readonly engine: Engine;

  private constructor(engine: Engine) {
    this.engine = engine;
  }

  static async start(workers: number, settings: Partial<EngineSettings> = {}): Promise<Rig> {
    return new Rig(
      await Engine.start(engineSettings.parse({ workers, ...settings }), pino({ level: 'warn' }, process.stderr)),
    );
  }

  async call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    return this.engine.call(method, params) as Result<Name>;
  }

  /** Loads the case's map, and makes a world of the same name on it. */
  async open({ name, source: { width, height, costs } }: GridCase): Promise<Result<'map.load'>> {
    const map = await this.call('map.load', { name, grid: { width, height, costs } });
    await this.call('world.create', { world: name, map: name });
    return map;
  }

  /** Writable, so that a benchmark can run one phase of a tick by itself. */
  worldNamed(name: string): World {
    return this.engine.worldNamed(name) as World;
  }

  stop(): Promise<void> {
    return this.engine.stop();
  }
}

export function centreOf([x, y]: readonly [number, number]): number[] {
  return [x + 0.5, y + 0.5];
}
