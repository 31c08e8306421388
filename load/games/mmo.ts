// A zone of NPCs with minds, the players who roam it, and the dungeon instances beside it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Level, makeDungeon, makeRealm } from '../../maps/realm.js';
import type { StreamFrame, WorldEvent } from '../../src/client/index.js';
import { Dice, type Game, type GameContext, type Match, range, TICK_RATE } from './game.js';
import { type Population, Zone } from './zone.js';

const world = 'zone';
const NPCS_AN_AVATAR = 100;
const NPCS_AN_INSTANCE = 1000;
const INSTANCE: Population = { npcs: 80, avatars: 1, doorSeconds: 10 };
/** One instance is cleared and begun anew this often. */
const SECONDS_BETWEEN_RESETS = 5;

export const mmo: Game = {
  title: 'MMO',
  targets: { medianMs: 30, routeTicks: 4, stuckShare: 0.001, megabytes: 1500 },
  settings: () => ({}),

  async setUp(context) {
    const [realm, dungeon] = [makeRealm(context.size, 1), makeDungeon(7)];
    await bake(context, 'realm', realm);
    await bake(context, 'dungeon', dungeon);
    const dice = new Dice(1);
    const population = {
      npcs: context.agents,
      avatars: Math.ceil(context.agents / NPCS_AN_AVATAR),
      doorSeconds: 0.5,
      houseSeconds: 2,
    };
    const zone = await Zone.open(context, dice, { world, map: 'realm', level: realm, population });
    const shard = new Shard(context, dice, zone, dungeon);
    for (const index of range(Math.ceil(context.agents / NPCS_AN_INSTANCE))) await shard.openInstance(index);
    return shard;
  },
};

async function bake({ client, folder }: GameContext, name: string, { obj }: Level): Promise<void> {
  writeFileSync(join(folder, `${name}.obj`), obj);
  const areas = obj.includes('usemtl mud') ? { mud: { type: 'swamp', cost: 2 } } : undefined;
  await client.map.load({ name, file: `${name}.obj`, radii: [0.5], areas, bake: { cellSize: 0.5 } });
}

class Shard implements Match {
  readonly world = world;
  private readonly context: GameContext;
  private readonly dice: Dice;
  private readonly zone: Zone;
  private readonly dungeon: Level;
  /** An entry is empty while its instance is being reset. */
  private readonly instances: (Zone | undefined)[] = [];
  private opened = 0;

  constructor(context: GameContext, dice: Dice, zone: Zone, dungeon: Level) {
    this.context = context;
    this.dice = dice;
    this.zone = zone;
    this.dungeon = dungeon;
  }

  async openInstance(index: number): Promise<void> {
    const name = `instance-${++this.opened}`;
    const plan = { world: name, map: 'dungeon', level: this.dungeon, population: INSTANCE };
    const instance = await Zone.open(this.context, this.dice, plan);
    await this.context.client.world.resume({ world: name });
    this.instances[index] = instance;
  }

  /** Instances go by the zone's clock, each at a tick of its own. */
  play(tick: number, events: readonly WorldEvent[]): Promise<unknown> {
    this.zone.note(events);
    return Promise.all([
      this.zone.play(tick),
      ...this.instances.map((instance, index) => instance?.play(tick + index)),
      tick % (SECONDS_BETWEEN_RESETS * TICK_RATE) === 0 && this.reset(this.dice.below(this.instances.length)),
    ]);
  }

  /** A real game would pass the frame on to its player. */
  see({ subscription, events }: StreamFrame): void {
    if (events.length > 0) this.instances.find((instance) => instance?.streams.includes(subscription))?.note(events);
  }

  private async reset(index: number): Promise<void> {
    const instance = this.instances[index];
    if (instance === undefined) return;
    this.instances[index] = undefined;
    await instance.close();
    await this.openInstance(index);
    this.context.count('instances reset');
  }
}
