// The names by which editors' layers, properties and values are chosen.
import { CallError, listNames, quote } from '../../core/errors.js';
import type { UsedPart } from '../../protocol/maps.js';

const WALL_WORDS = 'collisions?|collides?|colliders?|solids?|walls?|obstacles?|blocked';
const WALL_NAME = new RegExp(`^\\s*(${WALL_WORDS})\\s*$`, 'i');
const WALL_HINT = new RegExp(WALL_WORDS, 'i');

export function isWallName(name: string): boolean {
  return WALL_NAME.test(name);
}

/** As in "Walls 2", which may be walls or only their picture. */
export function hintsAtWalls(name: string): boolean {
  return WALL_HINT.test(name);
}

/** The names of the file that an option's name means: itself, or failing that those in another letter case. */
export function matchName(option: string, wanted: string, known: ReadonlySet<string>, what: string): string[] {
  if (known.has(wanted)) return [wanted];
  const alike = [...known].filter((name) => name.trim().toLowerCase() === wanted.trim().toLowerCase());
  if (alike.length > 0) return alike;
  throw new CallError('badParams', `${option}: the file has no ${what} ${quote(wanted)}; it has ${listNames(known)}`);
}

/** The parts that made walls or costs, each once. */
export class UsedParts {
  private readonly parts = new Map<string, UsedPart>();

  add(kind: UsedPart['kind'], name: string, as: UsedPart['as']): void {
    this.parts.set(`${kind} ${as} ${name}`, { kind, name, as });
  }

  list(): UsedPart[] {
    return [...this.parts.values()];
  }
}
