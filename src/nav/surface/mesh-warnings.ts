const WORDING = {
  degenerate: 'degenerate faces, with no area, are left out',
  vertical: 'vertical faces are left out',
  tangled: 'faces that cross themselves are left out',
  repeated: 'faces that repeat another are left out',
  flipped: 'flipped faces, wound against the rest, are taken as ground',
  contested: 'edges with overlapping faces on one side join only the uppermost',
} as const;

/** Enough to find the fault in an editor, and few enough that a broken file does not fill the reply. */
const PLACES_SHOWN = 5;

export const NOTHING_WALKABLE = 'nothing is walkable';

export type Fault = keyof typeof WORDING;

/** What was wrong with a mesh, as one warning for each kind of fault. */
export class MeshWarnings {
  private readonly found = new Map<Fault, { count: number; places: string[] }>();

  add(fault: Fault, place: () => string): void {
    const entry = this.found.get(fault) ?? { count: 0, places: [] };
    this.found.set(fault, entry);
    if (entry.count++ < PLACES_SHOWN) entry.places.push(place());
  }

  toWarnings(): string[] {
    return Array.from(this.found, ([fault, { count, places }]) => {
      const more = count > places.length ? `; and ${count - places.length} more` : '';
      return `${WORDING[fault]} (${count}): ${places.join('; ')}${more}`;
    });
  }
}
