// Scripted games, which between them use every feature that changes a world.
import * as army from './army-game.js';
import * as building from './building-game.js';
import * as fight from './fight-game.js';
import * as flight from './flight-game.js';
import * as fog from './fog-game.js';
import * as graph from './graph-game.js';
import * as ground from './ground-game.js';
import * as influence from './influence-game.js';
import * as jam from './jam-game.js';
import * as player from './player-game.js';
import * as position from './position-game.js';
import * as sight from './sight-game.js';
import * as slit from './slit-game.js';
import * as task from './task-game.js';
import * as tier from './tier-game.js';

const game = ({ command, ROUNDS }, ticks, source, options = {}) => ({
  command,
  rounds: ROUNDS,
  ticks,
  source,
  options,
});
const each = (title, scenes, make) =>
  Object.entries(scenes).map(([name, scene]) => [`${title} on ${name}`, make(scene)]);

export const GAMES = Object.fromEntries([
  ...each('armies', army.SCENES, ({ source }) => game(army, 40, source, army.OPTIONS)),
  ...each('tasks', task.SCENES, (source) => game(task, 120, source, { lod: { near: 8, far: 20 } })),
  ...each('fights', fight.SCENES, (source) => game(fight, 40, source)),
  ...each('tiers', tier.SCENES, ({ source, lod }) => game(tier, 60, source, { lod })),
  ...each('graphs', graph.SCENES, (source) => game(graph, 80, source, { lod: { near: 10, far: 20 } })),
  ...each('fog', fog.SCENES, (source) => game(fog, 20, source, fog.OPTIONS)),
  ...each('influence', influence.SCENES, (source) => game(influence, 30, source)),
  ...each('position queries', position.SCENES, (source) => game(position, 15, source)),
  ...each('sight', sight.SCENES, (source) => game(sight, 20, source)),
  ['flights on a level', game(flight, 40, flight.SOURCE, flight.OPTIONS)],
  ...each('changing ground', ground.SCENES, (source) => game(ground, 15, source)),
  ['players on a shore', game(player, 7, player.SOURCE, player.OPTIONS)],
  ['building on hills', game(building, 15, building.SCENE)],
  ...each('jams', jam.SCENES, (source) => game(jam, 400, source, { stuckSeconds: 4 })),
  ['streams in a slit', game(slit, 120, slit.SOURCE)],
]);

/** Plays a game to its end, and returns the events of each round, where its agents then stood and what its teams saw. */
export async function playGame(engine, { command, rounds, ticks, source, options }, afterTick = (_world) => {}) {
  const world = await engine.world(source, options);
  const played = [];
  for (let round = 0; round < rounds; round++) {
    await command(world, round, played.at(-1)?.events ?? []);
    const events = [];
    for (let tick = 0; tick < ticks; tick++) {
      events.push(...(await world.step()));
      await afterTick(world);
    }
    const fog = await Promise.all((await world.stats()).fogTeams.map((team) => world.call('fog.get', { team })));
    played.push({ events, agents: await world.agents(), ...(fog.length > 0 && { fog }) });
  }
  return played;
}
