import { z } from 'zod';
import { savedCount } from '../../core/saved.js';

const edit = z.object({
  mapVersion: savedCount,
  /** Whether it closes ground or makes it dearer, as opposed to opening a way. */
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

/** The edits that no tick has seen, or that a route in flight knows nothing of. */
export class EditLog {
  seenVersion = 0;
  recent: Edit[] = [];

  since(mapVersion: number): Edit[] {
    return this.recent.filter((each) => each.mapVersion > mapVersion);
  }
}
