import type { Box } from '../model/plane.js';
import type { Route, Scene } from '../model/scene.js';
import type { Rpc } from './rpc.js';

/** More lines than this hide the map. */
const MAX_ROUTES = 64;

/** Those of the selection, or with none, of a sample of the agents within `box`. */
export async function readRoutes(rpc: Rpc, scene: Scene, box: Box | undefined): Promise<Route[]> {
  const { world, crowd, ground } = scene;
  const selected = crowd.selectedIds();
  const ids = sampleOf(selected.length > 0 || box === undefined ? selected : crowd.idsWithin(box, scene.storey));
  if (ids.length === 0) return [];
  const [explained, detailed] = await Promise.all([
    rpc.call('agents.explain', { world, ids }),
    rpc.call('agents.get', { world, ids, detail: true }),
  ]);
  const goals = new Map(explained.agents.map(({ id, route }) => [id, route?.goal]));
  const routes = detailed.agents.map(async ({ id, at, route = [], onField, radius, team, class: movementClass }) => {
    const to = goals.get(id);
    let points = route;
    // An agent on a field has no waypoints, but the field leads it close to the cheapest path.
    if (onField && to) {
      const body = { world, radius, team, class: movementClass };
      points = (await rpc.call('paths.find', { ...body, queries: [{ from: at, to }] })).paths[0].points.slice(1);
    }
    return { agent: id, isEstimate: onField === true, waypoints: points.map((point) => ground.plane.project(point)) };
  });
  return (await Promise.all(routes)).filter(({ waypoints }) => waypoints.length > 0);
}

/** By the ids' own values, so that the sample stays much the same while agents come and go. */
function sampleOf(ids: number[]): number[] {
  let sample = ids;
  for (let shift = 31; sample.length > MAX_ROUTES; shift--)
    sample = sample.filter((id) => Math.imul(id, 0x9e3779b1) >>> shift === 0);
  return sample;
}
