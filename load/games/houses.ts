// The houses that players put up in the open, as geometry that is walked round, seen round and flown over.
import type { Point } from '../../src/client/index.js';
import { accepted, type Dice, type GameContext, range } from './game.js';
import { FIRST_AVATAR, type Players } from './players.js';

/** In metres. */
const HOUSE = { side: 8, eaves: 4, ridge: 9, door: 3 };
const METRES_FROM_OWNER = 25;
/** Room to walk round it. */
const YARD_METRES = 2;
const SITES_TRIED = 8;
/** Past this, the oldest is pulled down for each new one. */
const MAX_HOUSES = 40;

type Plot = [Point, Point];

export class Houses {
  private readonly context: GameContext;
  private readonly dice: Dice;
  private readonly world: string;
  private readonly players: Players;
  private readonly standing: { id: number; plot: Plot }[] = [];

  constructor(context: GameContext, dice: Dice, world: string, players: Players) {
    this.context = context;
    this.dice = dice;
    this.world = world;
    this.players = players;
  }

  /** Near a player, on level ground where no player stands. NPCs must make way. */
  async build(id: number): Promise<void> {
    const { world, context, dice, players, standing } = this;
    const corners = range(SITES_TRIED).map(() => {
      const [x, , z] = players.anyPosition();
      return [x, z].map((middle) => Math.floor(middle) - METRES_FROM_OWNER + dice.below(2 * METRES_FROM_OWNER));
    });
    const plots = corners.map(
      ([x, z]): Plot => [
        [x, -1, z],
        [x + HOUSE.side, HOUSE.ridge, z + HOUSE.side],
      ],
    );
    const { sites } = await context.client.obstacles.check({
      world,
      sites: plots.map((plot) => ({ box: withYard(plot) })),
    });
    const plot = plots.find(
      (each, index) =>
        sites[index].fits && sites[index].covers.every((agent) => agent < FIRST_AVATAR) && players.isUnderSky(each[0]),
    );
    if (plot === undefined) return;
    players.plots.add(plot);
    standing.push({ id, plot });
    accepted(await context.client.geometry.add({ world, pieces: [{ id, ...shapeOf(plot) }] }));
    context.count('houses placed');
    for (const oldest of standing.splice(0, standing.length - MAX_HOUSES)) {
      accepted(await context.client.geometry.remove({ world, ids: [oldest.id] }));
      players.plots.delete(oldest.plot);
    }
  }
}

function withYard([[west, bottom, north], [east, top, south]]: Plot): Plot {
  return [
    [west - YARD_METRES, bottom, north - YARD_METRES],
    [east + YARD_METRES, top, south + YARD_METRES],
  ];
}

/** Four walls with a doorway at one corner, under a roof that is too steep to stand on. */
function shapeOf([[west, , north], [east, , south]]: Plot): { vertices: Point[]; triangles: number[][] } {
  const outline = [
    [west + HOUSE.door, north],
    [east, north],
    [east, south],
    [west, south],
    [west, north],
  ];
  const vertices = [0, HOUSE.eaves].flatMap((height) => outline.map(([x, z]) => [x, height, z]));
  const peak = vertices.push([(west + east) / 2, HOUSE.ridge, (north + south) / 2]) - 1;
  const over = outline.length;
  const triangles = range(outline.length - 1).flatMap((corner) => [
    [corner, corner + over, corner + 1],
    [corner + 1, corner + over, corner + 1 + over],
    [over + (corner || outline.length - 1), peak, corner + 1 + over],
  ]);
  return { vertices, triangles };
}
