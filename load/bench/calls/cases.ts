// What is timed for each call. The compiler asks for a case when a call is added to the table.
import { type Method, type Point, packColumns } from '../../../src/client/index.js';
import { LIMITS } from '../../../src/core/limits.js';
import { type InWorld, LEVEL, LEVEL_SIDE, MAP, type Stage } from './stage.js';

/** Runs before each timed call. It puts the world in the state that the call needs, and gives the call's params. */
export type Prepare<Name extends Method> = (stage: Stage, count: number) => InWorld<Name> | Promise<InWorld<Name>>;

export type Case<Name extends Method> =
  | { readonly single: Prepare<Name> }
  | {
      readonly batch: Prepare<Name>;
      readonly packed?: Prepare<Name>;
      /** Where a limit allows fewer. */
      readonly most?: number;
      /** Where only some of the agents can take part. */
      readonly share?: number;
    }
  | { readonly untimed: string };

const OTHER = 'other';
const NO_PARAMS = { single: () => ({}) };
const IN_A_CLUSTER = { untimed: 'it needs a cluster' };
const MIND = { name: 'asker', blackboard: { mood: 0 }, root: { type: 'ask', action: 'wave' } };
const [LAYER, GRAPH] = [{ layer: 'danger' }, { graph: 'roads' }];

const nearby = ([x, y]: Point): Point => [x + 9, y + 4];
const cellAround = ([x, y]: Point): Point[] => [
  [x - 0.5, y - 0.5],
  [x + 0.5, y + 0.5],
];
const byIds = (stage: Stage, count: number): { ids: number[] } => ({ ids: stage.ids(count) });
const pointsOf = (stage: Stage, count: number): Point[] => stage.items(count, (_, at) => at);

/** A case whose call needs another to have been made just before it. That one may be refused, in part or whole. */
function after<Before extends Method, Params>(
  method: Before,
  before: Prepare<Before>,
  params: (stage: Stage, count: number) => Params,
): (stage: Stage, count: number) => Promise<Awaited<Params>> {
  return async (stage, count): Promise<Awaited<Params>> => {
    await stage.ifNeeded(method, await before(stage, count));
    return await params(stage, count);
  };
}

function journeys(endOf: (stage: Stage, index: number, from: Point) => Point): Case<'rays.trace'> & Case<'rays.cast'> {
  return {
    batch: (stage: Stage, count: number) => ({
      queries: stage.items(count, (index, from) => ({ from, to: endOf(stage, index, from) })),
    }),
    packed: (stage: Stage, count: number) => ({
      columns: packColumns({
        from: pointsOf(stage, count).flat(),
        to: stage.items(count, (index, from) => endOf(stage, index, from)).flat(),
      }),
    }),
  };
}

const ACROSS_THE_MAP = journeys((stage, index) => stage.farFrom(index));
const SHORT_LINES = journeys((_stage, _index, from) => nearby(from));
const SPOTS: Case<'points.nearest'> = {
  batch: (stage, count) => ({ points: pointsOf(stage, count).map(nearby) }),
  packed: (stage, count) => ({ columns: packColumns({ at: pointsOf(stage, count).flatMap(nearby) }) }),
};

const otherWorld = (): InWorld<'world.create'> => ({ world: OTHER, map: MAP });
const inOther = (): { world: string } => ({ world: OTHER });
const realtime = (): InWorld<'world.create'> => ({ ...otherWorld(), clock: 'realtime' });
const otherMap: Prepare<'map.load'> = ({ grid: { width, height, costs } }) => ({
  name: OTHER,
  grid: { width, height, costs },
});
const agents: Prepare<'agents.spawn'> = (stage, count) => ({ agents: stage.items(count, (id, at) => ({ id, at })) });
const obstacles: Prepare<'obstacles.add'> = (stage, count) => ({
  obstacles: stage.items(count, (id, at) => ({ id, box: cellAround(at) })),
});
const doors: Prepare<'obstacles.add'> = (stage, count) => ({
  obstacles: stage.items(count, (id, at) => ({ id, box: cellAround(at), open: false })),
});
const links: Prepare<'links.add'> = (stage, count) => ({
  links: stage.items(count, (id, from) => ({ id, from, to: stage.farFrom(id) })),
});
const observers: Prepare<'observers.set'> = (stage, count) => ({
  observers: stage.items(count, (id, at) => ({ id, at })),
});
const triggers: Prepare<'triggers.add'> = (stage, count) => ({
  triggers: stage.items(count, (id, at) => ({ id, circle: { at, radius: 3 } })),
});
const offers: Prepare<'offers.add'> = (stage, count) => ({
  offers: stage.items(count, (id, at) => ({ id, at, action: 'rest' })),
});
const groups: Prepare<'groups.set'> = (stage, count) => ({
  groups: stage.items(count, (id) => ({ id, agents: [id] })),
});
const fog = (): InWorld<'fog.set'> => ({ teams: [0] });
const influence: Prepare<'influence.set'> = () => ({ ...LAYER, agents: [{ radius: 8 }] });
const graph: Prepare<'graphs.define'> = (stage, count) => ({
  ...GRAPH,
  nodes: [...pointsOf(stage, count), stage.farFrom(count)].map(([x, y], index) => [x, y + index * 1e-6]),
  edges: stage.items(count, (from) => ({ from, to: from + 1 })),
});
/** The first half of the agents, each on one of the second half. */
const riders: Prepare<'agents.mount'> = (stage, count) => ({
  riders: stage.items(count, (agent) => ({ agent, carrier: stage.points.length - 1 - (agent >> 6) })),
});
const riding = (stage: Stage, count: number): InWorld<'agents.dismount'> => ({
  riders: stage.items(count, (agent) => ({ agent })),
});

async function withMinds(stage: Stage, count: number): Promise<number[]> {
  await stage.call('minds.define', { minds: [MIND as never] });
  await stage.call('agents.set', { agents: stage.items(count, (id) => ({ id, mind: MIND.name })) });
  return stage.ids(count);
}

async function withRequests(stage: Stage, count: number): Promise<InWorld<'minds.answer'>> {
  await stage.call('agents.set', { agents: stage.items(count, (id) => ({ id, mind: false })) });
  await withMinds(stage, count);
  const { events } = await stage.call('world.step', { ticks: 10 });
  return { answers: events.flatMap((event) => (event.type === 'action' ? [{ request: event.request }] : [])) };
}

/** Small blocks on the level, in a world of their own. */
async function pieces(stage: Stage, count: number): Promise<InWorld<'geometry.add'>> {
  await stage.ifNeeded('world.destroy', inOther());
  await stage.call('world.create', { world: OTHER, map: LEVEL });
  const pieceAt = (x: number, z: number): { vertices: Point[]; triangles: number[][] } => ({
    vertices: [
      [x, 1, z],
      [x, 1, z + 1],
      [x + 1, 1, z],
    ],
    triangles: [[0, 1, 2]],
  });
  const across = LEVEL_SIDE / 2;
  return {
    ...inOther(),
    pieces: stage.items(count, (id) => ({ id, ...pieceAt(2 * (id % across), 2 * Math.floor(id / across)) })),
  };
}

async function pulledStream(stage: Stage): Promise<{ subscription: number }> {
  const { subscription } = await stage.call('subscribe', { push: false });
  return { subscription };
}

async function snapshot(stage: Stage): Promise<{ world: string; data: Uint8Array }> {
  await stage.ifNeeded('world.destroy', inOther());
  return { ...inOther(), data: (await stage.call('world.snapshot', {})).data };
}

export const CASES: { readonly [Name in Method]: Case<Name> } = {
  hello: NO_PARAMS,
  'map.load': {
    single: async (stage, count) => {
      await stage.client.call('map.unload', { name: OTHER }).catch(() => {});
      return otherMap(stage, count);
    },
  },
  'map.list': NO_PARAMS,
  'map.unload': {
    single: async ({ client }) => {
      await client.call('map.load', { name: 'small', rows: ['..'] });
      return { name: 'small' };
    },
  },
  'map.shape': NO_PARAMS,
  'map.portals': NO_PARAMS,
  'world.create': { single: after('world.destroy', inOther, otherWorld) },
  'world.step': {
    single: after(
      'orders.submit',
      (stage) => ({
        orders: stage.round > 0 ? [] : [{ type: 'wander' as const, agents: stage.ids(stage.points.length) }],
      }),
      () => ({}),
    ),
  },
  'world.pause': { single: after('world.create', realtime, after('world.resume', inOther, inOther)) },
  'world.resume': { single: after('world.create', realtime, after('world.pause', inOther, inOther)) },
  'world.hash': NO_PARAMS,
  'world.snapshot': NO_PARAMS,
  'world.restore': { single: snapshot },
  'world.upload': { single: async (stage) => ({ ...(await snapshot(stage)), offset: 0 }) },
  'world.destroy': { single: after('world.create', otherWorld, inOther) },
  'world.list': NO_PARAMS,
  'world.stats': NO_PARAMS,
  'world.migrate': IN_A_CLUSTER,
  'events.read': {
    batch: async (stage, count) => {
      if (stage.round > 0) return { limit: count };
      await stage.call('orders.submit', {
        orders: stage.items(stage.points.length, (id, to) => ({ type: 'move', agents: [id], to })),
      });
      await stage.call('world.step', { ticks: 10, collect: false });
      return { limit: count };
    },
  },
  'agents.spawn': { batch: after('agents.remove', byIds, agents) },
  'agents.set': {
    batch: (stage, count) => ({ agents: stage.items(count, (id) => ({ id, speed: 2 + (stage.round % 2) })) }),
  },
  'agents.remove': { batch: after('agents.spawn', agents, byIds) },
  'agents.get': { batch: byIds, packed: (stage, count) => ({ columns: packColumns(byIds(stage, count)) }) },
  'agents.find': {
    batch: (stage, count) => ({ queries: stage.items(count, (_, at) => ({ at, radius: 10 })) }),
    packed: (stage, count) => ({
      columns: packColumns({ at: pointsOf(stage, count).flat(), radius: stage.items(count, () => 10) }),
    }),
  },
  'agents.force': {
    batch: (stage, count) => ({
      forces: stage.items(count, (agent) => ({ type: 'teleport', agent, to: stage.farFrom(agent + stage.round) })),
    }),
  },
  'agents.explain': { batch: async (stage, count) => ({ ids: await withMinds(stage, count) }) },
  'agents.survey': NO_PARAMS,
  'agents.transfer': {
    batch: async (stage, count) => {
      await stage.ifNeeded('world.destroy', inOther());
      await stage.call('world.create', otherWorld());
      await stage.spawn(count);
      return { toWorld: OTHER, agents: stage.items(count, (id, at) => ({ id, at })) };
    },
  },
  'agents.mount': { batch: after('agents.dismount', riding, riders), share: 0.5 },
  'agents.dismount': { batch: after('agents.mount', riders, riding), share: 0.5 },
  'orders.submit': {
    batch: (stage, count) => ({
      orders: stage.items(count, (id) => ({ type: 'move', agents: [id], to: stage.farFrom(id) })),
    }),
  },
  'avatars.input': {
    batch: after(
      'world.step',
      () => ({}),
      (stage, count) => ({
        inputs: stage.items(count, (agent) => ({ agent, number: stage.round, direction: [1, 0] })),
      }),
    ),
  },
  'teams.set': {
    batch: (stage, count) => ({ teams: stage.items(count, (team) => ({ team, hostile: [team + 1] })) }),
    most: LIMITS.teamsListed,
  },
  'noises.report': {
    batch: after(
      'world.step',
      () => ({}),
      (stage, count) => ({ noises: stage.items(count, (_, at) => ({ at, radius: 5 })) }),
    ),
  },
  'minds.define': { single: () => ({ minds: [MIND as never] }) },
  'minds.list': NO_PARAMS,
  'minds.pause': { batch: async (stage, count) => ({ agents: await withMinds(stage, count) }) },
  'minds.resume': {
    batch: after(
      'minds.pause',
      async (stage, count) => ({ agents: await withMinds(stage, count) }),
      (stage, count) => ({ agents: stage.ids(count) }),
    ),
  },
  'minds.answer': { batch: withRequests },
  'blackboard.set': {
    batch: async (stage, count) => ({
      boards: (await withMinds(stage, count)).map((agent) => ({ agent, values: { mood: stage.round } })),
    }),
  },
  'blackboard.get': {
    batch: async (stage, count) => ({ boards: (await withMinds(stage, count)).map((agent) => ({ agent })) }),
  },
  'groups.set': { batch: after('groups.remove', byIds, groups) },
  'groups.remove': { batch: after('groups.set', groups, byIds) },
  'offers.add': { batch: after('offers.remove', byIds, offers) },
  'offers.remove': { batch: after('offers.add', offers, byIds) },
  'obstacles.add': { batch: after('obstacles.remove', byIds, obstacles) },
  'obstacles.check': {
    batch: (stage, count) => ({ sites: stage.items(count, (_, at) => ({ box: cellAround(at) })) }),
    most: LIMITS.sites,
  },
  'obstacles.remove': { batch: after('obstacles.add', obstacles, byIds) },
  'obstacles.get': {
    single: after(
      'obstacles.add',
      (stage) => obstacles(stage, LIMITS.pageObstacles),
      () => ({}),
    ),
  },
  'doors.set': {
    batch: after('obstacles.add', doors, (stage, count) => ({
      doors: stage.items(count, (id) => ({ id, open: stage.round % 2 === 0 })),
    })),
  },
  'cells.set': {
    batch: (stage, count) => ({
      patches: stage.items(count, (_, at) => ({ box: cellAround(at), cost: 2 + (stage.round % 2) })),
    }),
  },
  'geometry.add': { batch: pieces, most: LIMITS.pieces },
  'geometry.remove': {
    batch: after('geometry.add', pieces, (stage, count) => ({ ...inOther(), ...byIds(stage, count) })),
    most: LIMITS.pieces,
  },
  'links.add': { batch: after('links.remove', byIds, links), most: LIMITS.links },
  'links.remove': { batch: after('links.add', links, byIds), most: LIMITS.links },
  'links.get': { batch: after('links.add', links, byIds), most: LIMITS.links },
  'observers.set': { batch: observers },
  'observers.remove': { batch: after('observers.set', observers, byIds) },
  'observers.get': { batch: after('observers.set', observers, () => ({})) },
  'triggers.add': { batch: after('triggers.remove', byIds, triggers) },
  'triggers.remove': { batch: after('triggers.add', triggers, byIds) },
  'paths.find': ACROSS_THE_MAP,
  'paths.reachable': ACROSS_THE_MAP,
  'rays.cast': SHORT_LINES,
  'rays.trace': SHORT_LINES,
  'points.nearest': SPOTS,
  'points.below': SPOTS,
  'points.slide': SHORT_LINES,
  'points.random': {
    batch: (stage, count) => ({ queries: stage.items(count, () => ({})) }),
    packed: (_, count) => ({ columns: { count } }),
  },
  'points.find': {
    batch: (stage, count) => ({
      queries: stage.items(count, (_, from) => ({
        from,
        points: { type: 'ring', radius: 5 },
        tests: [{ type: 'sight', from, weight: 1 }],
      })),
    }),
    most: LIMITS.positionQueries,
  },
  'graphs.define': { batch: graph },
  'graphs.get': { batch: after('graphs.define', graph, () => GRAPH) },
  'graphs.block': { batch: after('graphs.define', graph, (stage, count) => ({ ...GRAPH, edges: stage.ids(count) })) },
  'graphs.remove': { single: after('graphs.define', graph, () => GRAPH) },
  'fields.get': { batch: (stage, count) => ({ goals: pointsOf(stage, count) }) },
  'fog.set': { single: after('fog.set', () => ({ teams: [] }), fog) },
  'fog.get': { single: after('fog.set', fog, () => ({ team: 0 })) },
  'influence.set': { single: after('influence.remove', () => LAYER, influence) },
  'influence.remove': { single: after('influence.set', influence, () => LAYER) },
  'influence.read': {
    batch: after('influence.set', influence, (stage, count) => ({ ...LAYER, points: pointsOf(stage, count) })),
  },
  'influence.get': { single: after('influence.set', influence, () => LAYER) },
  subscribe: { single: () => ({ push: false }) },
  unsubscribe: { single: pulledStream },
  'frames.pull': { single: pulledStream },
  'frames.keyframe': { single: pulledStream },
  'cluster.status': IN_A_CLUSTER,
  'cluster.drain': IN_A_CLUSTER,
};
