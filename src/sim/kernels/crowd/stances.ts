// The table from which the SIMD kernel tells allies, as layout.ts describes it.
import type { Hostility } from '../../state/hostility.js';
import { STANCE_BEGIN, STANCE_END, STANCE_LISTS_FRIENDS, STANCE_TEAM, STANCE_WORDS } from './layout.js';

const NO_STANCES = Uint32Array.of(0);

const tables = new WeakMap<Hostility, { revision: number; table: Uint32Array }>();

/** The same array for as long as no stance changes. */
export function stanceTableOf(hostility: Hostility): Uint32Array {
  // It takes two to be allies.
  if (hostility.size < 2) return NO_STANCES;
  const known = tables.get(hostility);
  if (known?.revision === hostility.revision) return known.table;
  const { stances } = hostility.save();
  let end = 1 + STANCE_WORDS * stances.length;
  const table = new Uint32Array(stances.reduce((words, [, { teams }]) => words + teams.length, end));
  table[0] = stances.length;
  for (const [index, [team, { lists, teams }]] of stances.entries()) {
    const at = 1 + STANCE_WORDS * index;
    table[at + STANCE_TEAM] = team;
    table[at + STANCE_LISTS_FRIENDS] = Number(lists === 'friendly');
    table[at + STANCE_BEGIN] = end;
    table.set(teams, end);
    end += teams.length;
    table[at + STANCE_END] = end;
  }
  tables.set(hostility, { revision: hostility.revision, table });
  return table;
}
