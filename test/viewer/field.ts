// The small world that most of the viewer's tests look at.
import { type Served, serve, Viewer } from '../support/browser.js';

export const world = 'field';
const ROWS = Array.from({ length: 30 }, (_, y) => `${'.'.repeat(19)}${y < 20 ? '#' : '.'}${'.'.repeat(15)}55555`);
export const [GROUND, WALL, BLUE, RED, AMBER, GREY] = ['eee9dc', '8d919b', '1f6fe0', 'e03a3e', 'f0a000', '7b8494'];
const AGENTS = [
  { id: 1, at: [5, 5], radius: 1.4 },
  { id: 2, at: [10, 5], radius: 1.4, team: 1 },
  { id: 3, at: [5, 25], radius: 1.4, team: 2 },
];

/** Within a body that stands at a point, and clear of the arrow on it. */
export const beside = (x: number, y: number): [number, number] => [x + 0.75, y + 0.75];

export async function makeField({ client }: Served, clock: 'manual' | 'realtime' = 'manual'): Promise<void> {
  await client.call('map.load', { name: 'field', rows: ROWS });
  await client.call('world.create', { world, map: 'field', clock, lod: { near: 6, far: 14 } });
  await client.call('agents.spawn', { world, agents: AGENTS });
}

export async function viewField(clock?: 'realtime'): Promise<Served & { viewer: Viewer }> {
  const served = await serve();
  await makeField(served, clock);
  const viewer = await Viewer.open(served.port);
  await viewer.shows('#agent-count', /^3$/);
  return { ...served, viewer };
}
