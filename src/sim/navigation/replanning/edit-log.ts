import { z } from 'zod';
import { BoxTree } from '../../../core/box-tree.js';
import { addToList } from '../../../core/lists.js';
import { savedCount } from '../../../core/saved.js';

const edit = z.object({
  mapVersion: savedCount,
  /** Whether it closes ground or makes it costlier, as opposed to opening a way. */
  closes: z.boolean(),
  /** The id of the obstacle that it adds, or `NO_OBSTACLE`. */
  obstacle: z.int(),
  classes: savedCount,
  box: z.object({ minX: z.number(), minY: z.number(), maxX: z.number(), maxY: z.number() }),
  /** Only for a change to a waypoint graph. */
  graph: z.string().optional(),
});

export type Edit = z.output<typeof edit>;

export const savedEdits = z.object({ seenVersion: savedCount, recent: z.array(edit) });

export const NO_OBSTACLE = -1;

/** Edits that differ only in where they are. */
export interface EditGroup extends Pick<Edit, 'closes' | 'classes' | 'graph'> {
  readonly boxes: BoxTree;
}

/** So that a route is tested against the edits near it, and not against them all. */
export function groupEdits(edits: readonly Edit[]): EditGroup[] {
  const alike = new Map<string, Edit[]>();
  for (const each of edits) addToList(alike, `${each.closes} ${each.classes} ${each.graph ?? ''}`, each);
  return Array.from(alike.values(), (list) => {
    const [{ closes, classes, graph }] = list;
    return { closes, classes, graph, boxes: new BoxTree(list.map(({ box }) => box)) };
  });
}

/** The edits that no tick has seen, or that a route in flight knows nothing of. */
export class EditLog {
  seenVersion = 0;
  recent: Edit[] = [];

  since(mapVersion: number): Edit[] {
    return this.recent.filter((each) => each.mapVersion > mapVersion);
  }
}
