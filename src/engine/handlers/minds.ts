import { z } from 'zod';
import { CallError, quote, refusal } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { eachInSteps } from '../../core/steps.js';
import { checkPoint, toMapSpace } from '../../nav/map-transform.js';
import { Vector3 } from '../../nav/vector.js';
import type { Checked, Result } from '../../protocol/calls.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { MindInfo, mindCalls } from '../../protocol/minds.js';
import { requireWellFormed } from '../../protocol/well-formed.js';
import { commands, type Mind, pointsIn, queries, type WorldView } from '../../sim/world/index.js';
import type { Context } from '../context.js';
import { THE_SERVER } from '../dispatch/caller.js';
import { batchInSlices, inSlices } from '../dispatch/time-slicing.js';
import { orRefusal, overLimit, unknownAgent } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { Handlers } from './handler.js';
import { readBlackboard, unknownGroup, writeBlackboard } from './params/blackboards.js';
import { influenceOf } from './params/influence-layers.js';
import { compileOrRefuse, mindFromFile, mindFromText, mindNumberOf } from './params/read-minds.js';
import { checkTypes } from './params/terrain-weights.js';

/** From an agent's edge to an offer's point, which may lie within the object that makes it. */
const DEFAULT_REACH = 1;

export const mindHandlers: Handlers<keyof typeof mindCalls> = {
  'minds.define'(context, params, caller) {
    const { world } = context.worlds.get(params.world);
    const minds = compileAll(context, params);
    for (const { code } of minds)
      checkTypes(
        context.worlds.get(params.world).map,
        code.weightedTypes,
        `mind ${quote(code.definition.name)}: `,
        'badMind',
      );
    for (const { name, code } of minds)
      for (const [layer, path] of code.influenceLayers)
        influenceOf(world, layer, `mind ${quote(name)}: ${z.core.toDotPath(path)}`, 'badMind');
    // An escape in YAML can give half of a surrogate pair. A journal's calls were acknowledged, and are taken as they are.
    if (caller !== THE_SERVER) for (const { code } of minds) requireWellFormed(code.definition, 'the mind', 'badMind');
    const names = minds.map((mind) => mind.name);
    const twice = names.find((each, index) => names.indexOf(each) !== index);
    if (twice !== undefined) throw new CallError('duplicateId', `the mind ${quote(twice)} is in this call twice`);
    if (world.minds.list.length + names.filter((each) => world.minds.numberOf(each) === 0).length > LIMITS.minds)
      throw new CallError('tooLarge', `the world would have more than the limit minds of ${LIMITS.minds}`);
    for (const mind of minds) commands.defineMind(world, mind);
    const described = describeMinds(world);
    return { minds: names.map((each) => described[world.minds.numberOf(each) - 1]) };
  },

  'minds.list': ({ worlds }, { world }) => ({ minds: describeMinds(worlds.get(world).world) }),
  'minds.pause': ({ worlds }, params) => pause(worlds.get(params.world), params, true),
  'minds.resume': ({ worlds }, params) => pause(worlds.get(params.world), params, false),

  'minds.answer'({ worlds }, { world: name, answers }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return batchInSlices(hosted, answers, ({ request, success }) =>
      commands.answerRequest(world, request, success)
        ? undefined
        : refusal('unknownRequest', `no mind waits for an answer to request ${request}`),
    );
  },

  *'blackboard.set'({ worlds }, { world: name, boards }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    yield* eachInSteps(boards, (board, index) => {
      checkOwner(board, index);
      for (const [key, value] of Object.entries(board.values))
        for (const point of pointsIn(value))
          checkPoint(map.transform, point, () => `boards[${index}].values[${quote(key)}]`);
    });
    return batchInSlices(hosted, boards, (board) => writeBlackboard(world, board));
  },

  'blackboard.get'({ worlds }, { world: name, boards: wanted }) {
    const hosted = worlds.get(name);
    wanted.forEach(checkOwner);
    const boards: Result<'blackboard.get'>['boards'] = [];
    const read = (owner: (typeof wanted)[number]): string | undefined => {
      const board = orRefusal(() => readBlackboard(hosted.world, owner));
      boards.push(typeof board === 'string' ? null : board);
      return typeof board === 'string' ? board : undefined;
    };
    return inSlices(hosted, wanted, read, (errors) => ({ boards, errors }));
  },

  'groups.set'({ worlds }, { world: name, groups }) {
    const hosted = worlds.get(name);
    return batchInSlices(hosted, groups, (group) => setGroup(hosted.world, group));
  },

  'groups.remove'({ worlds }, { world: name, ids }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return batchInSlices(hosted, ids, (id) =>
      world.groups.byId.has(id) ? void commands.removeGroup(world, id) : unknownGroup(id).message,
    );
  },

  *'offers.add'({ worlds }, { world: name, offers: items }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    const { offers } = world.minds;
    yield* eachInSteps(items, ({ at }, index) => checkPoint(map.transform, at, () => `offers[${index}].at`));
    return batchInSlices(hosted, items, ({ at, reach, ...rest }) => {
      if (offers.byId.has(rest.id)) return refusal('duplicateId', `there is an offer ${rest.id} already`);
      const position = toMapSpace(map.transform, at, new Vector3()).toTuple();
      return (
        overLimit('offers', offers.byId.size + 1) ??
        void commands.addOffer(world, { ...rest, at: position, reach: queries.lengthOr(world, reach, DEFAULT_REACH) })
      );
    });
  },

  'offers.remove'({ worlds }, { world: name, ids }) {
    const hosted = worlds.get(name);
    return batchInSlices(hosted, ids, (id) =>
      commands.removeOffer(hosted.world, id) ? undefined : refusal('unknownOffer', `there is no offer ${id}`),
    );
  },
};

function compileAll({ worlds, settings }: Context, { world, minds, texts, files }: Checked<'minds.define'>): Mind[] {
  const { transform } = worlds.get(world).map;
  return [
    ...minds.map((definition, index) => compileOrRefuse(definition, transform, `minds[${index}]`)),
    ...texts.map((text, index) => mindFromText(text, transform, `texts[${index}]`)),
    ...files.map((file) => mindFromFile(settings.minds, file, transform)),
  ];
}

/** The same call with every mind given as data. */
export function withFilesRead(context: Context, params: Checked<'minds.define'>): Checked<'minds.define'> {
  return { ...params, minds: compileAll(context, params).map(({ code }) => code.definition), texts: [], files: [] };
}

function describeMinds({ minds, groups }: WorldView): MindInfo[] {
  return minds.list.map(({ name, code, rowCount, freeRows }, index) => {
    const groupCount = [...groups.byId.values()].filter(({ mind }) => mind === index + 1).length;
    return { name, nodes: code.nodeCount, agents: rowCount - freeRows.length - groupCount, groups: groupCount };
  });
}

/** An error's index counts on through `agents`, `groups` and `minds`. */
function pause(
  hosted: HostedWorld,
  { agents = [], groups = [], minds = [] }: Checked<'minds.pause'>,
  isPaused: boolean,
): BatchResult | Promise<BatchResult> {
  const { world } = hosted;
  const ofAgent = (id: number) => (): string | undefined => {
    const slot = world.agents.slotOf(id);
    return slot === undefined ? unknownAgent(id) : void commands.setPaused(world, slot, isPaused);
  };
  const ofGroup = (id: number) => (): string | undefined =>
    world.groups.byId.has(id) ? void commands.setGroupPaused(world, id, isPaused) : unknownGroup(id).message;
  const ofMind = (name: string) => (): string | undefined => {
    const found = orRefusal(() => ({ number: mindNumberOf(world, name) }));
    return typeof found === 'string' ? found : void commands.setMindPaused(world, found.number, isPaused);
  };
  return batchInSlices(hosted, [...agents.map(ofAgent), ...groups.map(ofGroup), ...minds.map(ofMind)], (carryOut) =>
    carryOut(),
  );
}

function setGroup(
  world: WorldView,
  { id, agents: ids, mind }: Checked<'groups.set'>['groups'][number],
): string | undefined {
  const { groups, agents } = world;
  const unknown = ids?.find((each) => agents.slotOf(each) === undefined);
  if (unknown !== undefined) return unknownAgent(unknown);
  const found = orRefusal(() => ({ number: mind === undefined ? undefined : mindNumberOf(world, mind) }));
  if (typeof found === 'string') return found;
  const refused = groups.byId.has(id) ? undefined : overLimit('groups', groups.byId.size + 1);
  const slots = ids?.map((each) => agents.slotOf(each) as number);
  return refused ?? void commands.setGroup(world, id, slots, found.number);
}

function checkOwner({ agent, group }: { agent?: number; group?: number }, index: number): void {
  if (agent !== undefined && group !== undefined)
    throw new CallError('badParams', `boards[${index}].agent: give agent or group, not both`);
}
