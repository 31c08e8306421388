// Drops and jumps for one size class of a baked level. All that is asked of a place is near it, so the time is linear.
import { setImmediate } from 'node:timers/promises';
import { lengthOf } from '../../../core/geometry.js';
import type { Surface } from '../../../nav/mesh/surface.js';
import type { TriangleBvh } from '../../../nav/sight/triangle-bvh.js';
import type { BakeSettings } from '../../../protocol/bake.js';
import { distanceBetween, pointBetween } from '../face-geometry.js';
import { type Abilities, abilitiesOf } from './abilities.js';
import { Leaps } from './leaps.js';
import { isOpen, ShortPaths } from './short-paths.js';
import { checkLinkCount, type SurfaceLink, withLinks } from './surface-links.js';
import { type Course, edgeOf, type Footing, SurfaceProbe } from './surface-probe.js';

interface Candidate {
  readonly from: Footing;
  readonly to: Footing;
  readonly twoWay: boolean;
  readonly lift: number;
  /** Its length as seen from above. */
  readonly columns: number;
}

interface Site {
  readonly surface: Surface;
  readonly level: TriangleBvh;
  readonly body: Abilities;
  readonly probe: SurfaceProbe;
  readonly shortPaths: ShortPaths;
}

/** Places to leap from are tried this many times as densely as links are wanted. */
const TRIES_PER_SPACING = 4;
/** With no worker threads, the worlds tick on this one. This many polygons or links take some milliseconds. */
const ITEMS_BETWEEN_YIELDS = 128;

export async function generateLinks(
  surface: Surface,
  level: TriangleBvh,
  settings: BakeSettings,
  radius: number,
): Promise<Surface> {
  const body = abilitiesOf(settings, radius);
  const site: Site = { surface, level, body, probe: new SurfaceProbe(surface), shortPaths: new ShortPaths(surface) };
  const candidates: Candidate[] = [];
  for (let polygon = 0; polygon < surface.costs.length; polygon++) {
    for (const course of coursesFrom(surface, polygon, body)) candidates.push(...findLeaps(site, polygon, course));
    if (polygon % ITEMS_BETWEEN_YIELDS === 0) await setImmediate();
  }
  return withLinks(surface, await thinOut(site, candidates));
}

/** Straight out from points along each open edge, and aslant from its end, for the gap between two corners. */
function* coursesFrom(
  surface: Surface,
  polygon: number,
  { spacing, reach: length, jumpDistance }: Abilities,
): Generator<Course> {
  const { firstCorners, neighbours } = surface;
  if (!isOpen(surface, polygon)) return;
  for (let corner = firstCorners[polygon]; corner < firstCorners[polygon + 1]; corner++) {
    if (isOpen(surface, neighbours[corner])) continue;
    const [from, to] = edgeOf(surface, polygon, corner);
    const span = lengthOf(to[0] - from[0], to[1] - from[1]);
    const [alongX, alongY] = [(to[1] - from[1]) / span, (from[0] - to[0]) / span];
    const tries = Math.ceil((span * TRIES_PER_SPACING) / spacing);
    // From the middle to each end, since the first of equal candidates is kept.
    for (let turn = 0; turn < tries; turn++) {
      const index = turn < tries / 2 ? (tries >> 1) + turn : tries - 1 - turn;
      const [x, y] = pointBetween(from, to, (index + 1 / 2) / tries);
      yield { x, y, alongX, alongY, length };
    }
    if (jumpDistance > 0 && tries > 1)
      yield {
        x: to[0],
        y: to[1],
        alongX: (alongX - alongY) * Math.SQRT1_2,
        alongY: (alongY + alongX) * Math.SQRT1_2,
        length,
      };
  }
}

/** The nearest landing on each piece of ground along a course. */
function findLeaps(site: Site, polygon: number, course: Course): Candidate[] {
  const { surface, level, body, probe } = site;
  const { columnWidth, tolerance } = body;
  const from = probe.footing(polygon, course.x, course.y);
  const start = { column: 0, height: from.at[2] };
  const found: Candidate[] = [];
  /** Polygons that have been landed on, or are a short walk away. So are their neighbours along the course. */
  const settled = new Set([polygon]);
  let leaps: Leaps | undefined;
  for (const stretch of probe.stretchesOf(course)) {
    const { polygon: landing } = stretch;
    if (landing === polygon || !isOpen(surface, landing)) continue;
    const around = surface.neighbours.subarray(surface.firstCorners[landing], surface.firstCorners[landing + 1]);
    if (stretch.start > 0 && around.some((neighbour) => neighbour !== polygon && settled.has(neighbour)))
      settled.add(landing);
    let isWorthIt: boolean | undefined;
    for (let column = Math.floor(stretch.start / columnWidth) + 1; !settled.has(landing); column++) {
      const along = column * columnWidth;
      if (along > stretch.end) break;
      const to = probe.footing(landing, course.x + course.alongX * along, course.y + course.alongY * along);
      const end = { column, height: to.at[2] };
      if (end.height - start.height > body.lift + tolerance || start.height - end.height > body.drop + tolerance)
        continue;
      isWorthIt ??= savesWalk(site, from, to);
      if (isWorthIt) {
        leaps ??= new Leaps(level, course, body);
        const lift = leaps.liftOf(start, end);
        if (lift === undefined) continue;
        found.push({ from, to, lift, twoWay: leaps.liftOf(end, start) !== undefined, columns: column });
      }
      settled.add(landing);
    }
  }
  return found;
}

/**
 * Takes the best first, and each only if it saves a walk that those before it do not. Beside another link that walk is
 * there and back along the ledge, which spaces them out.
 */
async function thinOut(site: Site, candidates: Candidate[]): Promise<SurfaceLink[]> {
  candidates.sort((first, second) => Number(second.twoWay) - Number(first.twoWay) || first.columns - second.columns);
  const links: SurfaceLink[] = [];
  for (const [index, { from, to, twoWay, lift }] of candidates.entries()) {
    if (index % ITEMS_BETWEEN_YIELDS === 0) await setImmediate();
    if (!savesWalk(site, from, to)) continue;
    checkLinkCount(links.push({ from: from.at, to: to.at, twoWay, cost: 0, lift }));
    site.shortPaths.addLink(from, to);
    if (twoWay) site.shortPaths.addLink(to, from);
  }
  return links;
}

function savesWalk({ shortPaths, body }: Site, from: Footing, to: Footing): boolean {
  return !shortPaths.hasPathWithin(from, to, distanceBetween(from.at, to.at) + 2 * body.spacing);
}
