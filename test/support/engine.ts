import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { Engine } from '../../src/engine/engine.js';
import { engineSettings } from '../../src/engine/settings.js';
import { validate } from '../../src/sim/world/world.js';

/** A larger world takes far longer to check than to step. */
const MAX_AGENTS_VALIDATED = 600;

/**
 * An engine for one test. With workers it is the build's, since a thread cannot load TypeScript. With options for its
 * pool it is the build's too, so that a comparison of worker counts warms up only one copy of the code.
 */
export async function startEngine(settings = {}, poolOptions = undefined) {
  const checked = engineSettings.parse({ workers: 0, ...settings });
  const Type =
    checked.workers === 0 && !poolOptions ? Engine : (await import('../../dist/src/engine/engine.js')).Engine;
  const engine = await Type.start({ ...checked, ...poolOptions }, pino({ level: 'silent' }));
  onTestFinished(() => engine.stop());
  let count = 0;
  const call = async (method, params = {}) => engine.call(method, params);
  return {
    call,
    context: engine.context,
    attach: (name) => new TestWorld(engine, name),
    worldNamed: (name) => engine.worldNamed(name),
    /** Loads a map and makes a world of the same name on it. */
    async world(source, options = {}) {
      const name = `w${++count}`;
      const map = await call('map.load', { name, ...source });
      await call('world.create', { world: name, map: name, ...options });
      return new TestWorld(engine, name, map);
    },
  };
}

export async function worldOn(source, options = {}) {
  return (await startEngine()).world(Array.isArray(source) ? { rows: source } : source, options);
}

export const move = (agents, to, more = {}) => ({ type: 'move', agents, to, ...more });

class TestWorld {
  constructor(
    private readonly engine,
    readonly name,
    readonly map?,
  ) {}

  call = async (method, params = {}, caller = undefined) =>
    this.engine.call(method, { world: this.name, ...params }, caller);

  /** A batch in which every item must be accepted. */
  async batch(method, params) {
    const result = await this.call(method, params);
    if (result.errors.length > 0) throw new Error(result.errors[0].error);
    return result;
  }

  spawn = (...agents) => this.batch('agents.spawn', { agents });
  set = (...agents) => this.batch('agents.set', { agents });
  order = async (...orders) => (await this.batch('orders.submit', { orders })).ids;
  add = (...obstacles) => this.batch('obstacles.add', { obstacles });
  clear = (...ids) => this.batch('obstacles.remove', { ids });
  agents = async () => (await this.call('agents.get')).agents;
  agent = async (id) => (await this.call('agents.get', { ids: [id], detail: true })).agents[0];
  hash = async () => (await this.call('world.hash')).hash;
  stats = () => this.call('world.stats');
  paths = async (queries, options = {}) => (await this.call('paths.find', { queries, ...options })).paths;
  path = async (from, to, options = {}) => (await this.paths([{ from, to }], options))[0];

  /** Checks the world's invariants afterward. */
  async step(ticks = 1) {
    const { events } = await this.call('world.step', { ticks });
    const { world } = this.engine.context.worlds.get(this.name);
    if (world.agents.count <= MAX_AGENTS_VALIDATED) validate(world);
    return events;
  }

  /** Steps until `count` orders have ended, showing the agents to `watch` after each tick. */
  async finish(count, ticks, watch?) {
    const done = [];
    for (let tick = 0; done.length < count; tick++) {
      if (tick === ticks) {
        const busy = (await this.call('agents.get', { detail: true })).agents.find(({ order }) => order !== null);
        throw new Error(`only ${done.length} of ${count} orders ended in ${ticks} ticks: ${JSON.stringify(busy)}`);
      }
      done.push(...(await this.step()).filter(({ type }) => type === 'done'));
      if (watch) watch(await this.agents());
    }
    return done;
  }
}
