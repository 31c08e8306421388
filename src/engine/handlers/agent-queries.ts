import type { z } from 'zod';
import { CallError } from '../../core/errors.js';
import { checkPoint, levelsOf, type MapTransform, toMapSpace } from '../../nav/map-transform.js';
import { boundsOf } from '../../nav/obstacles/obstacle.js';
import { extentOf } from '../../nav/obstacles/outline.js';
import { Vector3 } from '../../nav/vector.js';
import { agentCount, type agentQueryCalls } from '../../protocol/agent-queries.js';
import type { Checked } from '../../protocol/calls.js';
import type { Column } from '../../protocol/columns.js';
import { coordinate, id, length } from '../../protocol/fields.js';
import { arePacked } from '../../protocol/plain-column.js';
import { type AgentSearch, DEFAULT_TRAITS, type Past, Pose, queries, type WorldView } from '../../sim/world/index.js';
import { inSlices } from '../dispatch/time-slicing.js';
import { overLimit, unknownAgent, wideInteger } from '../dispatch/wire.js';
import { FoundList } from '../lists/agent-lists.js';
import type { Handlers } from './handler.js';
import { requirePast } from './params/at-tick.js';
import { ColumnReader, requireOneForm } from './params/columns.js';

type Query = NonNullable<Checked<'agents.find'>['queries']>[number];
type Columns = NonNullable<Checked<'agents.find'>['columns']>;
type Finder = Pick<Past, 'find' | 'bodyOf'>;

interface Batch {
  readonly count: number;
  queryAt(index: number): Query;
}

const pose = new Pose();

export const agentQueryHandlers: Handlers<keyof typeof agentQueryCalls> = {
  'agents.find'({ worlds }, { world: name, queries: items, columns, limit, atTick }, caller) {
    const hosted = worlds.get(name);
    const { transform } = hosted.map;
    requireOneForm('queries', items, columns);
    const { count, queryAt } = columns ? readColumns(transform, columns) : readQueries(transform, items as Query[]);
    const finder = atTick === undefined ? presentOf(hosted.world) : requirePast(hosted.world, atTick);
    const list = new FoundList(caller, arePacked(columns), count);
    return inSlices(
      hosted,
      { length: count },
      (_, index) => {
        // A reply grows with queries times agents, so it is held to about the size of one that lists a full world.
        const found = overLimit('agents', list.total + 1) ?? answerQuery(transform, finder, queryAt(index), limit);
        const isRefused = typeof found === 'string';
        list.add(isRefused ? undefined : found, limit, transform.scale);
        return isRefused ? found : undefined;
      },
      (errors) => list.finish({ tick: wideInteger(atTick ?? hosted.world.tick) }, { errors }),
    );
  },
};

function readQueries(transform: MapTransform, items: readonly Query[]): Batch {
  let index = 0;
  const [key, atKey, boxKey] = ['', '.at', '.box'].map((suffix) => () => `queries[${index}]${suffix}`);
  for (; index < items.length; index++) {
    const { at, box } = items[index];
    checkKeys(transform, items[index], key);
    checkPoint(transform, at, atKey);
    if (box) for (const corner of box) checkPoint(transform, corner, boxKey);
  }
  return { count: items.length, queryAt: (at) => items[at] };
}

function readColumns(transform: MapTransform, columns: Columns): Batch {
  checkKeys(transform, columns, () => 'columns');
  const [reader, axes] = [new ColumnReader(), transform.origin.length];
  const read = (
    name: 'at' | 'agent' | 'box' | 'radius' | 'nearest',
    schema: z.ZodNumber,
    size = 1,
  ): Column | undefined => (columns[name] === undefined ? undefined : reader.read(name, columns[name], schema, size));
  const [at, agent, box] = [read('at', coordinate, axes), read('agent', id), read('box', coordinate, 2 * axes)];
  const [radius, nearest] = [read('radius', length), read('nearest', agentCount)];
  const pointIn = (column: Column, index: number): number[] =>
    axes === 2
      ? [column[2 * index], column[2 * index + 1]]
      : [column[3 * index], column[3 * index + 1], column[3 * index + 2]];
  const { teams, exceptTeams, heights, sameStorey } = columns;
  return {
    count: reader.count,
    queryAt: (index) => ({
      at: at && pointIn(at, index),
      agent: agent?.[index],
      box: box && [pointIn(box, 2 * index), pointIn(box, 2 * index + 1)],
      radius: radius?.[index],
      nearest: nearest?.[index],
      teams,
      exceptTeams,
      heights,
      sameStorey,
    }),
  };
}

function checkKeys(
  transform: MapTransform,
  { at, agent, box, radius, nearest, heights, sameStorey }: Query | Columns,
  key: () => string,
): void {
  if (Number(at !== undefined) + Number(agent !== undefined) + Number(box !== undefined) !== 1)
    throw new CallError('badParams', `${key()}: give one of at, agent and box`);
  if (box === undefined && radius === undefined && nearest === undefined)
    throw new CallError('badParams', `${key()}: give radius, nearest or both`);
  if (box !== undefined && sameStorey)
    throw new CallError('badParams', `${key()}.sameStorey: a box has its own heights`);
  if (heights && transform.up === undefined) throw new CallError('badParams', `${key()}.heights: this map is flat`);
}

function presentOf(world: WorldView): Finder {
  const finder = queries.createAgentFinder(world);
  return {
    find: (search, limit) => finder.find(search, limit),
    bodyOf(id) {
      const slot = world.agents.slotOf(id);
      if (slot === undefined) return undefined;
      return { pose: queries.poseOf(world, slot, pose), height: world.agents.columns.height[slot] };
    },
  };
}

/** Or the text of a refusal. */
function answerQuery(
  transform: MapTransform,
  finder: Finder,
  query: Query,
  limit: number,
): ReturnType<Finder['find']> | string {
  const body = query.agent === undefined ? undefined : finder.bodyOf(query.agent);
  if (query.agent !== undefined && body === undefined) return unknownAgent(query.agent);
  // One more than the limit tells whether it cuts.
  return finder.find(searchFor(transform, query, body), Math.min(query.nearest ?? Infinity, limit + 1));
}

function searchFor(transform: MapTransform, query: Query, body: ReturnType<Finder['bodyOf']>): AgentSearch {
  const { at, box, radius = Infinity, heights, sameStorey, teams, exceptTeams } = query;
  const point = box ? box[0].map((value, axis) => (value + box[1][axis]) / 2) : (at as number[]);
  const extent = box && extentOf(transform, { box, heights }, 'queries');
  return {
    centre: body?.pose.at ?? toMapSpace(transform, point, new Vector3()),
    range: radius / transform.scale,
    box: extent && boundsOf(extent.shape),
    heights: extent ? extent.heights : heights && levelsOf(transform, heights),
    storeyHeight: sameStorey ? (body?.height ?? DEFAULT_TRAITS.height) : undefined,
    teams,
    exceptTeams,
    exceptId: query.agent,
  };
}
