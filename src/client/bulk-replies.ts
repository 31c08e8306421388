// Decodes messages. The lists of bulk reads are read in the layout in which the server writes them.
import type { FoundAgents } from '../protocol/agent-queries.js';
import type { AgentInfo } from '../protocol/agents.js';
import { decode, REPLY } from '../protocol/codec.js';
import { PATH_STATUS_NAMES, RAY_STATUS_NAMES } from '../protocol/columns.js';
import type { Point } from '../protocol/fields.js';
import { TIERS } from '../protocol/frames.js';
import { attempt, BULK_BYTES, expect, type ListCursor, wordOf } from '../protocol/list-cursor.js';
import type { PathInfo, RayInfo, TraceInfo } from '../protocol/queries.js';

const [STATUS, AT, FRACTION, NORMAL, OBSTACLE, TYPE] = ['status', 'at', 'fraction', 'normal', 'obstacle', 'type'].map(
  wordOf,
);
const [POINTS, LENGTH, COST, EXPANDED] = ['points', 'length', 'cost', 'expanded'].map(wordOf);
const [IDS, DISTANCES, TRUNCATED] = ['ids', 'distances', 'truncated'].map(wordOf);
const [ID, VELOCITY, HEADING, TIER, INPUT] = ['id', 'velocity', 'heading', 'tier', 'input'].map(wordOf);
const [RAY_STATUSES, PATH_STATUSES, TIER_WORDS] = [RAY_STATUS_NAMES, PATH_STATUS_NAMES, TIERS].map((names) =>
  names.map(wordOf),
);
const RARE_PATH_KEYS = ['links', 'cells'] as const;
const RARE_PATH_WORDS = RARE_PATH_KEYS.map(wordOf);

/** By the key of the result that their list is under. */
const ITEM_READERS = new Map<string, (cursor: ListCursor) => unknown>([
  ['rays', readRay],
  ['paths', readPath],
  ['points', readPointOrNil],
  ['results', readFound],
  ['agents', readAgent],
]);

/** Gives just what `decode` does. */
export function decodeMessage(bytes: Buffer): unknown[] {
  const isBulk = bytes.length >= BULK_BYTES && bytes[1] === REPLY;
  return (isBulk && attempt(bytes, readReply)) || (decode(bytes) as unknown[]);
}

function readReply(cursor: ListCursor): unknown[] {
  expect(cursor.items() === 4);
  const head = [cursor.any(), cursor.any(), cursor.any()];
  const readField = (key: string): unknown => {
    if (key === 'columns') return cursor.record(() => cursor.largeBin() ?? cursor.any());
    if (!cursor.isAtList) return cursor.largeBin() ?? cursor.any();
    const readItem = ITEM_READERS.get(key);
    if (readItem === undefined) return cursor.any();
    const list = new Array<unknown>(cursor.items());
    for (let index = 0; index < list.length; index++) list[index] = readItem(cursor);
    return list;
  };
  return [...head, cursor.record(readField)];
}

function readPoint(cursor: ListCursor): Point {
  const axes = cursor.items();
  if (axes === 2) return [cursor.number(), cursor.number()];
  expect(axes === 3);
  return [cursor.number(), cursor.number(), cursor.number()];
}

function readPointOrNil(cursor: ListCursor): Point | null {
  return cursor.takesNil() ? null : readPoint(cursor);
}

function readRay(cursor: ListCursor): RayInfo | Omit<TraceInfo, 'status' | 'at'> {
  const pairs = cursor.pairs();
  const status = RAY_STATUS_NAMES[cursor.key(STATUS).oneOf(RAY_STATUSES)];
  const at = readPointOrNil(cursor.key(AT));
  const fraction = cursor.key(FRACTION).number();
  const normal = readPointOrNil(cursor.key(NORMAL));
  if (pairs === 4) return { status, at, fraction, normal };
  expect(pairs === 6);
  const obstacle = cursor.key(OBSTACLE).takesNil() ? null : cursor.shortNumber();
  return { status, at, fraction, normal, obstacle, type: cursor.key(TYPE).takesNil() ? null : cursor.text() };
}

function readPath(cursor: ListCursor): PathInfo {
  const pairs = cursor.pairs();
  const status = PATH_STATUS_NAMES[cursor.key(STATUS).oneOf(PATH_STATUSES)];
  const points = new Array<Point>(cursor.key(POINTS).items());
  for (let index = 0; index < points.length; index++) points[index] = readPoint(cursor);
  const path: PathInfo = {
    status,
    points,
    length: cursor.key(LENGTH).number(),
    cost: cursor.key(COST).number(),
    expanded: cursor.key(EXPANDED).shortNumber(),
  };
  expect(pairs >= 5);
  for (let left = pairs - 5; left > 0; left--)
    path[RARE_PATH_KEYS[cursor.oneOf(RARE_PATH_WORDS)]] = cursor.any() as never;
  return path;
}

function readFound(cursor: ListCursor): FoundAgents | null {
  if (cursor.takesNil()) return null;
  expect(cursor.pairs() === 3);
  const ids = new Array<number>(cursor.key(IDS).items());
  for (let index = 0; index < ids.length; index++) ids[index] = cursor.shortNumber();
  const distances = new Array<number>(cursor.key(DISTANCES).items());
  for (let index = 0; index < distances.length; index++) distances[index] = cursor.number();
  return { ids, distances, truncated: cursor.key(TRUNCATED).boolean() };
}

function readAgent(cursor: ListCursor): AgentInfo {
  const pairs = cursor.pairs();
  expect(pairs === 5 || pairs === 6);
  const agent: AgentInfo = {
    id: cursor.key(ID).shortNumber(),
    at: readPoint(cursor.key(AT)),
    velocity: readPoint(cursor.key(VELOCITY)),
    heading: readPoint(cursor.key(HEADING)),
    tier: TIERS[cursor.key(TIER).oneOf(TIER_WORDS)],
  };
  if (pairs === 6) agent.input = cursor.key(INPUT).any() as number;
  return agent;
}
