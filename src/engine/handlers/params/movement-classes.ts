import type { LoadedMap } from '../../hosting/loaded-map.js';

/** A bit for each class that an obstacle affects. With no names, those that do not fly. */
export function classesOf(map: LoadedMap, names: readonly string[] | undefined): number {
  const affected = names ?? map.nav.classes.flatMap(({ name, flies }) => (flies ? [] : [name]));
  return affected.reduce((bits, name) => bits | (1 << map.classIndexOf(name)), 0);
}
