import { CallError, quote } from '../../core/errors.js';
import { bytesOf } from '../../core/saved.js';
import type { fogCalls } from '../../protocol/fog.js';
import { commands, type TeamCellsView } from '../../sim/world/index.js';
import { wideInteger } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { Handlers } from './handler.js';

export const fogHandlers: Handlers<keyof typeof fogCalls> = {
  'fog.set'({ worlds }, { world: name, teams, rate }) {
    const hosted = worlds.get(name);
    const { world, publisher } = hosted;
    requireGrid(hosted);
    const period = periodFor(hosted, rate);
    commands.setFog(world, teams, period);
    publisher.endThoseOfLostSubjects();
    return { period, rate: world.settings.tickRate / period };
  },

  'fog.get'({ worlds }, { world: name, team }) {
    const hosted = worlds.get(name);
    const { tick, width, height, explored, visible } = cellsOfTeam(hosted, team);
    const { origin, scale } = hosted.map.transform;
    return {
      tick: wideInteger(tick),
      width,
      height,
      origin: [...origin],
      cellSize: scale,
      rowBytes: explored.byteLength / height,
      explored: Buffer.from(bytesOf(explored)),
      visible: Buffer.from(bytesOf(visible)),
    };
  },
};

export function cellsOfTeam(hosted: HostedWorld, team: number): TeamCellsView {
  requireGrid(hosted);
  const cells = hosted.world.fog.get(team);
  if (cells === undefined) throw new CallError('unknownFog', `team ${team} has no fog; list it in fog.set`);
  return cells;
}

/** The whole ticks that come nearest to so many times a second. */
export function periodFor({ world }: HostedWorld, rate: number): number {
  return Math.max(1, Math.round(world.settings.tickRate / rate));
}

function requireGrid({ map }: HostedWorld): void {
  if (map.nav.isGrid) return;
  const kind = map.nav.hexes ? 'has hexagons' : 'is a navmesh';
  throw new CallError(
    'badParams',
    `world: only a grid of squares has cells of fog, and map ${quote(map.name)} ${kind}. A team's stream works on any map`,
  );
}
