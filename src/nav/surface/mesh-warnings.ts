const WORDING = {
  degenerate: 'degenerate faces, with no area, are left out',
  vertical: 'vertical faces are left out',
  tangled: 'faces that cross themselves are left out',
  repeated: 'faces that repeat another are left out',
  flipped: 'flipped faces, wound against the rest, are taken as ground',
  contested: 'edges with overlapping faces on one side join only the uppermost',
} as const;

/** Enough to find the fault in an editor, and few enough that a broken file does not fill the reply. */
const LOCATIONS_SHOWN = 5;

export const NOTHING_WALKABLE = 'nothing is walkable';

export type Fault = keyof typeof WORDING;

/** What was wrong with a mesh, as one warning for each kind of fault. */
export class MeshWarnings {
  private readonly found = new Map<Fault, { count: number; locations: string[] }>();

  add(fault: Fault, locate: () => string): void {
    const entry = this.found.get(fault) ?? { count: 0, locations: [] };
    this.found.set(fault, entry);
    if (entry.count++ < LOCATIONS_SHOWN) entry.locations.push(locate());
  }

  toWarnings(): string[] {
    return Array.from(this.found, ([fault, { count, locations }]) => {
      const more = count > locations.length ? `; and ${count - locations.length} more` : '';
      return `${WORDING[fault]} (${count}): ${locations.join('; ')}${more}`;
    });
  }
}
