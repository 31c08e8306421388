import { CallError, type ItemError, refusal } from '../../core/errors.js';
import { mapInSteps } from '../../core/steps.js';
import { checkPoint, toMapSpace } from '../../nav/map-transform.js';
import { teamsOf } from '../../nav/obstacles/filters.js';
import type { Link } from '../../nav/obstacles/link.js';
import type { Obstacle } from '../../nav/obstacles/obstacle.js';
import { extentOf } from '../../nav/obstacles/outline.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import type { Checked } from '../../protocol/calls.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { obstacleCalls } from '../../protocol/obstacles.js';
import { commands, type DynamicMapView } from '../../sim/world/index.js';
import { inSlices } from '../dispatch/time-slicing.js';
import { orRefusal, overLimit, unknownObstacle } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import { requestGround, walkersOf } from '../hosting/prepare-ground.js';
import type { Handlers } from './handler.js';
import { classesOf } from './params/movement-classes.js';

type Edited = { mapVersion: number } & BatchResult;
type LinkParams = Checked<'links.add'>['links'][number];

/** A free link could be taken there and back for ever at no cost. */
const MIN_LINK_COST = 0.01;
const DEFAULT_TELEPORTER_COST = 1;

export const obstacleHandlers: Handlers<
  Exclude<keyof typeof obstacleCalls, 'obstacles.check' | 'cells.set' | `geometry.${string}`>
> = {
  *'obstacles.add'({ worlds }, { world: name, obstacles: items }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    const { dynamicMap } = world;
    const obstacles = yield* mapInSteps(items, (item, index) => {
      const extent = extentOf(map.transform, item, `obstacles[${index}]`);
      const { opaque, height, team, kind } = item;
      if (height !== undefined && map.transform.up !== undefined)
        throw new CallError('badParams', `obstacles[${index}].height: it is for flat maps; give heights on this one`);
      return orRefusal(
        (): Obstacle => ({
          id: item.id,
          ...extent,
          cost: item.cost,
          classes: classesOf(map, item.classes),
          ...(opaque !== undefined && { opaque }),
          ...(team !== undefined && { team }),
          ...(kind !== undefined && { kind }),
          ...(height !== undefined && { height: height / map.transform.scale }),
          open: item.open,
        }),
      );
    });
    return editEach(hosted, obstacles, (obstacle) => {
      if (dynamicMap.obstacles.has(obstacle.id))
        return refusal('duplicateId', `there is an obstacle ${obstacle.id} already`);
      return (
        overLimit('obstacles', dynamicMap.obstacles.size + 1) ??
        tooManyTeams(dynamicMap, teamsOf(obstacle)) ??
        void commands.addObstacle(world, obstacle)
      );
    });
  },

  'obstacles.remove'({ worlds }, { world: name, ids }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return editEach(hosted, ids, (id) => {
      const obstacle = world.dynamicMap.obstacles.get(id);
      return obstacle ? void commands.removeObstacle(world, obstacle) : unknownObstacle(id);
    });
  },

  'doors.set'({ worlds }, { world: name, doors }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return editEach(hosted, doors, ({ id, open }) => {
      const door = world.dynamicMap.obstacles.get(id);
      const refused = door ? tooManyTeams(world.dynamicMap, teamsOf({ open })) : unknownObstacle(id);
      if (!door || refused || door.open === open) return refused;
      return void commands.setDoor(world, door, open);
    });
  },

  *'links.add'({ worlds }, { world: name, links: items }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    const { dynamicMap } = world;
    const links = yield* mapInSteps(items, (item, index) => {
      for (const end of ['from', 'to'] as const) checkPoint(map.transform, item[end], () => `links[${index}].${end}`);
      return orRefusal(() => linkOf(map, item));
    });
    const layers = links.flatMap((link) => (typeof link === 'string' ? [] : [firstLayerOf(map, link)]));
    return (
      map.requestLayers(layers) ??
      editEach(hosted, links, (link) => {
        if (dynamicMap.links.has(link.id)) return refusal('duplicateId', `there is a link ${link.id} already`);
        return (
          overLimit('links', dynamicMap.links.size + 1) ??
          tooManyTeams(dynamicMap, link.teams ?? []) ??
          endOffMap(hosted, link) ??
          void commands.addLink(world, link)
        );
      })
    );
  },

  'links.remove'({ worlds }, { world: name, ids }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return editEach(hosted, ids, (id) => {
      const link = world.dynamicMap.links.get(id);
      return link ? void commands.removeLink(world, link) : refusal('unknownLink', `there is no link ${id}`);
    });
  },
};

/** An item that is text has been refused already. */
function editEach<Item extends object | number>(
  hosted: HostedWorld,
  items: readonly (Item | string)[],
  carryOut: (item: Item) => string | undefined,
): Edited | Promise<Edited> {
  const { world } = hosted;
  const named = new Set(world.dynamicMap.namedTeams);
  const finish = (errors: ItemError[]): Edited | Promise<Edited> => {
    const edited = { mapVersion: world.dynamicMap.version, errors };
    // A team that a door or a link names for the first time gets terrains of its own.
    const namesTeam = [...world.dynamicMap.namedTeams].some((team) => !named.has(team));
    return requestGround(hosted, namesTeam ? walkersOf(world) : [])?.ready.then(() => edited) ?? edited;
  };
  return inSlices(hosted, items, (item) => (typeof item === 'string' ? item : carryOut(item)), finish) as
    | Edited
    | Promise<Edited>;
}

function tooManyTeams({ namedTeams }: DynamicMapView, teams: readonly number[]): string | undefined {
  return teams.length === 0 ? undefined : overLimit('namedTeams', new Set([...namedTeams, ...teams]).size);
}

function linkOf(map: LoadedMap, { id, kind, twoWay, cost, duration, classes, teams, ...ends }: LinkParams): Link {
  const [from, to] = [ends.from, ends.to].map((end) => toMapSpace(map.transform, end, new Vector3()));
  const defaultCost = kind === 'teleporter' ? DEFAULT_TELEPORTER_COST : from.distanceTo(to);
  const toll = Math.max(MIN_LINK_COST, cost === undefined ? defaultCost : cost / map.transform.scale);
  return {
    id,
    kind,
    from: from.toTuple(),
    to: to.toTuple(),
    twoWay,
    cost: toll,
    duration,
    classes: classesOf(map, classes),
    teams,
  };
}

function firstLayerOf(map: LoadedMap, { classes }: Link): number {
  return map.nav.layerOf(
    Math.max(
      0,
      map.nav.classes.findIndex((_, index) => (classes >> index) & 1),
    ),
    0,
  );
}

/** It goes by the bare ground, since an obstacle over an end closes the link only while it stands. */
function endOffMap({ map, world }: HostedWorld, link: Link): string | undefined {
  const terrain = world.dynamicMap.bareTerrain(firstLayerOf(map, link));
  const off = (['from', 'to'] as const).find(
    (end) => !terrain.nearest(new Vector3(...link[end]), 0, DEFAULT_SNAP, undefined, new Vector3()),
  );
  return off && refusal('offMap', `there is no ground near the end "${off}" of link ${link.id}`);
}
