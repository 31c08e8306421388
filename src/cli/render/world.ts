// What a snapshot has on its map.

import { addToSet } from '../../core/lists.js';
import { routeOf } from '../../engine/handlers/results/describe-agent.js';
import { boundsOf, type Obstacle, WALL } from '../../nav/obstacles/obstacle.js';
import { Vector3 } from '../../nav/vector.js';
import { queries, type WorldView } from '../../sim/world/index.js';
import { teamColour } from './colours.js';
import { lineWithinSlab, vectorsOf } from './route.js';
import { counted, type Drawing, path, stroke } from './svg.js';
import { tenths, type View } from './view.js';

const OBSTACLE_STYLES = {
  obstacle: { colour: '#6b4a3a', style: 'stroke="#2b1c14"' },
  'open door': { colour: '#3fb98a', style: 'fill-opacity="0.3" stroke="#1c7d59" stroke-dasharray="4 3"' },
  stamp: { colour: '#d98a2b', style: 'fill-opacity="0.45"' },
};
/** An agent is drawn no narrower, however large the map. */
const MIN_AGENT_PIXELS = 3;
/** From this width on it has a dark rim, which keeps neighbours apart. */
const MIN_RIMMED_PIXELS = 6;
const TEAMS_IN_LEGEND = 8;

export function drawObstacles(view: View, { dynamicMap }: WorldView): Drawing {
  const inView = [...dynamicMap.obstacles.values()].filter(({ shape, heights = [-Infinity, Infinity] }) =>
    view.shows(boundsOf(shape), heights[0], heights[1]),
  );
  const layer: Drawing = { marks: [], legend: [] };
  for (const [kind, { colour, style }] of Object.entries(OBSTACLE_STYLES).reverse()) {
    const outlines = inView
      .filter((obstacle) => kindOf(obstacle) === kind)
      .map((obstacle) => outlineOf(view, obstacle));
    layer.marks.push(`<g fill="${colour}" ${style}>`, ...outlines, '</g>');
    if (outlines.length > 0) layer.legend.push({ colour, text: counted(outlines.length, kind) });
  }
  return layer;
}

export function drawAgents(view: View, world: WorldView, detail: 'bodies' | 'rims' | 'routes'): Drawing {
  const { team, radius } = world.agents.columns;
  const counts = new Map<number, number>();
  const [routes, bodies] = [new Strokes(), new Strokes()];
  const rims = new Strokes();
  const vector = new Vector3();
  for (const slot of world.agents.liveSlots()) {
    const { x, y, height } = queries.currentPosition(world, slot, vector);
    const [colour, reach] = [teamColour(team[slot]), radius[slot]];
    const ahead = detail === 'routes' ? vectorsOf(world.dynamicMap.staticMap.transform, routeOf(world, slot)) : [];
    if (ahead.length > 0)
      routes.add(`${stroke(colour, 1)} stroke-opacity="0.5"`, lineWithinSlab(view, [x, y, height, ...ahead]));
    if (!view.shows({ minX: x - reach, minY: y - reach, maxX: x + reach, maxY: y + reach }, height)) continue;
    counts.set(team[slot], (counts.get(team[slot]) ?? 0) + 1);
    // A round stroke of no length is a disc, in a fifth of the bytes. The smallest share a mark if they share a pixel.
    const width = Math.max(MIN_AGENT_PIXELS, tenths(2 * reach * view.scale));
    const centre = [view.x(x), view.y(y)].map((pixels) => (width > MIN_AGENT_PIXELS ? pixels : Math.round(pixels)));
    const disc = `M${centre.join(' ')}h0`;
    if (width >= MIN_RIMMED_PIXELS && detail !== 'bodies') rims.add(stroke('#111', width), disc);
    bodies.add(stroke(colour, width >= MIN_RIMMED_PIXELS ? tenths(width - 1.5) : width), disc);
  }
  const teams = [...counts].sort(([first], [second]) => first - second);
  const legend = teams
    .slice(0, TEAMS_IN_LEGEND)
    .map(([id, count]) => ({ colour: teamColour(id), text: `team ${id}: ${counted(count, 'agent')}` }));
  if (teams.length > TEAMS_IN_LEGEND)
    legend.push({ colour: 'none', text: counted(teams.length - TEAMS_IN_LEGEND, 'more team') });
  return { marks: [routes, rims, bodies].flatMap((strokes) => strokes.marks()), legend };
}

/** Path data, gathered by style. */
export class Strokes {
  private readonly byStyle = new Map<string, Set<string>>();

  add(style: string, data: string): void {
    addToSet(this.byStyle, style, data);
  }

  marks(): string[] {
    return Array.from(this.byStyle, ([style, data]) => path([...data].join(''), style));
  }
}

function kindOf({ open, cost }: Obstacle): keyof typeof OBSTACLE_STYLES {
  const isOpen = typeof open === 'object' ? open.length > 0 : open;
  return isOpen ? 'open door' : cost < WALL ? 'stamp' : 'obstacle';
}

function outlineOf(view: View, { shape }: Obstacle): string {
  if (shape.kind === 'polygon') return `<path d="${view.line(shape.corners, 2)}z"/>`;
  return `<circle cx="${view.x(shape.x)}" cy="${view.y(shape.y)}" r="${tenths(shape.radius * view.scale)}"/>`;
}
