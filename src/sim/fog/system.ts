import { z } from 'zod';
import { LIMITS } from '../../core/limits.js';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import type { PerceptionContext } from '../perception/system.js';
import type { Remapping } from '../state/remapping.js';
import { type System, section } from '../state/sim-state.js';
import { type GridSize, hasBit, rowWordsOf } from './bit-rows.js';
import type { Fog } from './fog.js';
import { cellsOf } from './occlusion.js';
import { type TeamCells, unexploredCells } from './team-cells.js';

export interface FogContext extends PerceptionContext {
  readonly fog: Fog;
}

const side = savedCount.min(1).max(LIMITS.gridSide);
const bits = savedArray(Int32Array);

const savedFog = z.object({
  version: z.literal(1),
  period: savedCount.min(1),
  width: side,
  height: side,
  teams: z.array(z.object({ team: savedCount, tick: savedCount, explored: bits, visible: bits })).max(LIMITS.fogTeams),
});

export const FOG = {
  sections: {
    // A world with no fog has no such section, and so the hash that it would have anyway.
    fog: section(savedFog.optional(), saveFog, restoreFog),
  },

  /** On a map that is no grid the fog is gone. */
  remap({ fog, dynamicMap: { staticMap } }, remapping) {
    fog.teams = staticMap.isGrid ? fog.teams.map((cells) => resampled(cells, cellsOf(staticMap), remapping)) : [];
  },

  validate({ fog, dynamicMap: { staticMap } }, check) {
    for (const [index, cells] of fog.teams.entries()) {
      const { team, width, height, explored, visible } = cells;
      const rowWords = rowWordsOf(cells);
      const padding = ~(-1 >>> -width);
      check(index === 0 || fog.teams[index - 1].team < team, 'the teams with fog are in order');
      check(width === cellsOf(staticMap).width && height === cellsOf(staticMap).height, 'fog has the size of the grid');
      check(
        visible.every((word, at) => (word & ~explored[at]) === 0),
        'a visible cell is explored',
      );
      check(
        explored.every((word, at) => (at + 1) % rowWords > 0 || (word & padding) === 0),
        'fog ends at the edge',
      );
    }
  },
} satisfies System<FogContext>;

function saveFog({ fog: { teams, period } }: FogContext): z.input<typeof savedFog> | undefined {
  if (teams.length === 0) return undefined;
  const [{ width, height }] = teams;
  const saved = teams.map(({ team, tick, explored, visible }) => ({
    team,
    tick,
    explored: bytesOf(explored),
    visible: bytesOf(visible),
  }));
  return { version: 1, period, width, height, teams: saved };
}

function restoreFog({ fog }: FogContext, saved: z.output<typeof savedFog> | undefined): void {
  if (saved === undefined) return;
  fog.period = saved.period;
  fog.teams = saved.teams.map(({ team, tick, explored, visible }) => {
    const cells = unexploredCells(team, saved, tick);
    if (explored.length !== cells.explored.length || visible.length !== explored.length)
      throw new Error(`the fog of team ${team} is not of the size of its grid`);
    cells.explored.set(explored);
    cells.visible.set(visible);
    return cells;
  });
}

/** Each new cell takes the state of the old one that held its centre. */
function resampled(old: TeamCells, size: GridSize, remapping: Remapping): TeamCells {
  const cells = unexploredCells(old.team, size, old.tick);
  const [left, top] = remapping.point([0, 0, 0]);
  const [rowWords, oldRowWords] = [rowWordsOf(size), rowWordsOf(old)];
  for (let y = 0; y < size.height; y++) {
    const oldY = Math.floor((y + 0.5 - top) / remapping.scale);
    for (let x = 0; x < size.width && oldY >= 0 && oldY < old.height; x++) {
      const oldX = Math.floor((x + 0.5 - left) / remapping.scale);
      if (oldX < 0 || oldX >= old.width || !hasBit(old.explored, oldY * oldRowWords, oldX)) continue;
      cells.explored[y * rowWords + (x >> 5)] |= 1 << x;
      if (hasBit(old.visible, oldY * oldRowWords, oldX)) cells.visible[y * rowWords + (x >> 5)] |= 1 << x;
    }
  }
  return cells;
}
