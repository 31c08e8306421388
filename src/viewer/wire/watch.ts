// Keeps a scene up to date with its world.
import type { CompactFrame } from '../../protocol/frames.js';
import { Scene } from '../model/scene.js';
import type { Session } from '../session.js';
import { Commands } from './commands.js';
import { allPages } from './pages.js';
import { Poll } from './poll.js';
import { FightReader } from './read-fights.js';
import { readField, readFog, readGround, readInfluence, readPortals } from './read-ground.js';
import { readRoutes } from './read-routes.js';
import { hasCode, type Rpc } from './rpc.js';

const SHORTEST_FRAME_MS = 50;
/** Each frame passes over all agents, here and on the server. */
const AGENTS_A_MILLISECOND = 500;
/** A survey sorts all ids on the server's main thread. */
const SURVEYED_A_MILLISECOND = 50;
/** About 4 MB a second. */
const FOG_CELLS_A_MILLISECOND = 16_000;
/** As often as a layer is updated by default. */
const INFLUENCE_MS = 500;
const DETAIL_MS = 250;
/** A pulled frame is of the present whatever the rate, and the least rate costs the world's ticks the least. */
const MIN_RATE = 0.01;
/** In cells. Much more, and bodies that touch would be seen to overlap. */
const TOLERANCE = 0.03;

export class Watch {
  readonly rpc: Rpc;
  readonly scene: Scene;
  readonly commands: Commands;
  readonly #session: Session;
  readonly #subscription: number;
  readonly #ending = new AbortController();
  readonly #ended: AbortSignal;
  readonly #polls: Poll[];
  /** What each costly read was last made for. */
  readonly #readFor = new Map<string, string>();
  readonly #fights: FightReader;
  /** Undefined until the first frame. */
  #latestEvent: number | undefined;

  static async open(rpc: Rpc, session: Session, world: string): Promise<Watch> {
    const stats = await rpc.call('world.stats', { world });
    const scene = new Scene(stats, await readGround(rpc, { world }));
    const { subscription } = await rpc.call('subscribe', {
      world,
      push: false,
      events: 'none',
      rate: MIN_RATE,
      format: 'compact',
      tolerance: TOLERANCE * scene.ground.plane.unit,
      routes: 'none',
    });
    return new Watch(rpc, session, scene, subscription);
  }

  private constructor(rpc: Rpc, session: Session, scene: Scene, subscription: number) {
    this.rpc = rpc;
    this.scene = scene;
    this.commands = new Commands(rpc, scene);
    this.#fights = new FightReader(rpc, scene);
    this.#session = session;
    this.#subscription = subscription;
    this.#ended = AbortSignal.any([rpc.ended, this.#ending.signal]);
    const { crowd } = scene;
    this.#polls = [
      this.#poll(this.#pullFrame, () => Math.max(SHORTEST_FRAME_MS, crowd.count / AGENTS_A_MILLISECOND)),
      this.#poll(this.#survey, () => Math.max(DETAIL_MS, crowd.count / SURVEYED_A_MILLISECOND)),
      this.#poll(this.#readFog, () => Math.max(DETAIL_MS, scene.ground.costs.length / FOG_CELLS_A_MILLISECOND)),
      this.#poll(this.#readInfluence, () => INFLUENCE_MS),
      ...[this.#readStats, this.#readMap, this.#readLayers, this.#readFights, this.#explain].map((work) =>
        this.#poll(work),
      ),
    ];
  }

  get hasEnded(): boolean {
    return this.#ended.aborted;
  }

  hurry(): void {
    for (const poll of this.#polls) poll.hurry();
  }

  end(): void {
    if (this.hasEnded) return;
    this.#ending.abort();
    this.rpc.unsubscribe(this.#subscription);
    this.#fights.stop();
  }

  #poll(work: (this: Watch, scene: Scene) => Promise<void>, periodMs = (): number => DETAIL_MS): Poll {
    return new Poll(this.#ended, periodMs, async () => {
      try {
        await work.call(this, this.scene);
      } catch (error) {
        if (hasCode(error, 'unknownWorld', 'unknownSubscription')) this.end();
        if (!this.hasEnded) this.#session.warn(error);
      }
      this.#session.changed();
    });
  }

  async #pullFrame({ crowd }: Scene): Promise<void> {
    const frame = (await this.rpc.call('frames.pull', { subscription: this.#subscription })) as CompactFrame;
    crowd.apply(frame, performance.now());
    this.#latestEvent = frame.cursor;
    if (frame.ended) this.end();
    else if (frame.keyframe) await this.#survey(this.scene);
  }

  async #survey({ world, crowd }: Scene): Promise<void> {
    if (crowd.count > 0) crowd.takeSurvey(await this.rpc.call('agents.survey', { world }));
  }

  async #readStats(scene: Scene): Promise<void> {
    const { world } = scene;
    const ticksAfter = scene.stats.ticks ? scene.stats.tick : 0;
    scene.stats = await this.rpc.call('world.stats', { world, ticksAfter });
    scene.tickHistory.add(scene.stats.ticks ?? []);
    if (scene.stats.observers + scene.observers.length > 0)
      scene.observers = (await this.rpc.call('observers.get', { world })).observers;
  }

  async #readMap(scene: Scene): Promise<void> {
    const { world, movementClass, stats } = scene;
    if (scene.ground.mapVersion < stats.mapVersion || scene.ground.movementClass !== movementClass) {
      scene.setGround(await readGround(this.rpc, { world, class: movementClass }, scene.ground.plane));
      if (!this.hasEnded) this.#session.camera.cover(scene.ground.extent);
    }
    await this.#whenChanged('obstacles', [stats.mapVersion], async () => {
      const pages = await allPages((first) => this.rpc.call('obstacles.get', { world, first }));
      scene.obstacles = pages.flatMap(({ obstacles }) => obstacles);
      scene.links = (await this.rpc.call('links.get', { world })).links;
    });
  }

  async #readLayers(scene: Scene): Promise<void> {
    const { layers } = this.#session;
    const { world, movementClass, stats, ground, goal } = scene;
    const body = { world, class: movementClass };
    if (layers.portals)
      await this.#whenChanged('portals', [stats.mapVersion, movementClass], async () => {
        scene.portals = await readPortals(this.rpc, body, ground.plane);
      });
    if (ground.kind === 'grid' && (layers.integration || layers.flow))
      await this.#whenChanged('field', [stats.mapVersion, movementClass, goal], async () => {
        scene.field = await readField(this.rpc, body, ground, goal).catch((error) => {
          scene.field = undefined;
          throw error;
        });
      });
  }

  async #readFights(): Promise<void> {
    const isWanted = (): boolean => this.#session.layers.fights && !this.hasEnded;
    if (isWanted() && this.#latestEvent !== undefined) await this.#fights.read(this.#latestEvent);
    // The watch may have ended while the stream was being opened.
    if (!isWanted()) this.#fights.stop();
  }

  async #readFog(scene: Scene): Promise<void> {
    const { world, stats, ground } = scene;
    if (!stats.fogTeams.some((team) => team === scene.fogTeam)) scene.fogTeam = undefined;
    const { fogTeam } = scene;
    await this.#whenChanged('fog', [fogTeam, stats.tick], async () => {
      scene.fog = fogTeam === undefined ? undefined : await readFog(this.rpc, world, fogTeam, ground.plane);
    });
  }

  /** A layer may be set again while the world stands still, so it is read whatever the tick. */
  async #readInfluence(scene: Scene): Promise<void> {
    const { world, stats, ground } = scene;
    if (!stats.influenceLayers.some((name) => name === scene.influenceLayer)) scene.influenceLayer = undefined;
    const layer = scene.influenceLayer;
    scene.influence = layer === undefined ? undefined : await readInfluence(this.rpc, world, layer, ground.plane);
  }

  async #explain(scene: Scene): Promise<void> {
    const { world, inspected } = scene;
    const { layers, camera } = this.#session;
    if (inspected !== undefined) {
      const [explanation] = (await this.rpc.call('agents.explain', { world, ids: [inspected] })).agents;
      if (scene.inspected === inspected) scene.explain(explanation);
    }
    scene.routes = await readRoutes(this.rpc, scene, layers.routes ? camera.visible() : undefined);
  }

  /** A read that is refused is not tried again until its inputs change, or its error would never go away. */
  async #whenChanged(name: string, inputs: unknown[], read: () => Promise<void>): Promise<void> {
    const key = JSON.stringify(inputs);
    if (this.#readFor.get(name) === key) return;
    this.#readFor.set(name, key);
    await read();
  }
}
