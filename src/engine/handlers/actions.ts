import { CallError, refusal } from '../../core/errors.js';
import { eachInSteps, mapInSteps } from '../../core/steps.js';
import { checkPoint, directionOf, toGamePoint, toMapOffset, toMapSpace } from '../../nav/map-transform.js';
import { Vector3 } from '../../nav/vector.js';
import type { actionCalls, Explanation, InputResult } from '../../protocol/actions.js';
import type { Checked } from '../../protocol/calls.js';
import { commands, type Input, queries } from '../../sim/world/index.js';
import { batchInSlices, inSlices } from '../dispatch/time-slicing.js';
import { forEachItem, overLimit, unknownAgent, wideInteger } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { transferAgents } from '../transfer/transfer.js';
import type { Handlers } from './handler.js';
import { explainAgent } from './results/explain-agent.js';
import { refuseRider } from './riding.js';

type Force = Checked<'agents.force'>['forces'][number];
type InputParams = Checked<'avatars.input'>['inputs'][number];

const vector = new Vector3();

export const actionHandlers: Handlers<keyof typeof actionCalls> = {
  *'agents.force'({ worlds }, { world: name, forces }) {
    const hosted = worlds.get(name);
    yield* eachInSteps(forces, (force, index) => {
      if (force.type === 'teleport') checkPoint(hosted.map.transform, force.to, () => `forces[${index}].to`);
      if (force.type === 'knockBack') checkPoint(hosted.map.transform, force.by, () => `forces[${index}].by`);
    });
    return batchInSlices(hosted, forces, (force) => apply(hosted, force));
  },

  *'avatars.input'({ worlds }, { world: name, inputs: items }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    const inputs = yield* mapInSteps(items, (item, index) => ({
      agent: item.agent,
      input: readInput(hosted, item, index),
    }));
    const results: (InputResult | null)[] = [];
    return inSlices(
      hosted,
      inputs,
      ({ agent, input }) => {
        const slot = world.agents.slotOf(agent);
        if (slot === undefined) {
          results.push(null);
          return unknownAgent(agent);
        }
        const status = commands.takeInput(world, slot, input);
        const number = wideInteger(world.avatars.get(slot)?.number ?? input.number);
        const mode = world.offMesh.get(slot)?.mode ?? 'walking';
        results.push({
          agent,
          number,
          ...status,
          at: toGamePoint(map.transform, queries.currentPosition(world, slot, vector).toTuple(), 0),
          ...(mode !== 'walking' && { state: mode }),
        });
        return undefined;
      },
      (errors) => ({ tick: wideInteger(world.tick), results, errors }),
    );
  },

  'teams.set'({ worlds }, { world: name, teams }) {
    const { world } = worlds.get(name);
    const { hostility } = world;
    const index = teams.findIndex(({ hostile, friendly }) => (hostile === undefined) === (friendly === undefined));
    if (index >= 0) throw new CallError('badParams', `teams[${index}].hostile: give one of hostile and friendly`);
    const errors = forEachItem(teams, ({ team, hostile, friendly }) => {
      const refused = hostility.has(team) ? undefined : overLimit('teamsListed', hostility.size + 1);
      if (!refused)
        commands.setStance(world, team, { lists: hostile ? 'hostile' : 'friendly', teams: hostile ?? friendly ?? [] });
      return refused;
    });
    return { errors };
  },

  *'noises.report'({ worlds }, { world: name, noises }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    const { transform } = hosted.map;
    yield* eachInSteps(noises, ({ at }, index) => checkPoint(transform, at, () => `noises[${index}].at`));
    hosted.requireEventCapacity();
    const heard: number[] = [];
    return inSlices(
      hosted,
      noises,
      ({ at, radius, team }) =>
        void heard.push(
          commands.makeNoise(world, { at: toMapSpace(transform, at, vector), radius: radius / transform.scale, team }),
        ),
      () => ({ heard }),
    );
  },

  'agents.explain'({ worlds }, { world: name, ids }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    const agents: Explanation[] = [];
    return inSlices(
      hosted,
      ids,
      (id) => {
        const slot = world.agents.slotOf(id);
        return slot === undefined ? unknownAgent(id) : void agents.push(explainAgent(world, slot));
      },
      (errors) => ({ tick: wideInteger(world.tick), agents, errors }),
    );
  },

  'agents.transfer': ({ worlds }, { world, toWorld, agents }, _, idempotencyKey) =>
    transferAgents(worlds.get(world), worlds.get(toWorld), agents, idempotencyKey),
};

function apply({ world, map: { transform } }: HostedWorld, force: Force): string | undefined {
  const slot = world.agents.slotOf(force.agent);
  if (slot === undefined) return unknownAgent(force.agent);
  const refused = force.type === 'teleport' || force.type === 'knockBack' ? refuseRider(world, slot) : undefined;
  if (refused) return refused;
  if (force.type === 'teleport') {
    if (commands.teleportWithinIsland(world, slot, toMapSpace(transform, force.to, vector))) return undefined;
    return refusal('offMap', `agent ${force.agent} could not walk to any ground near [${force.to.join(', ')}]`);
  }
  if (force.type === 'knockBack') {
    commands.knockBack(world, slot, toMapOffset(transform, force.by), force.seconds, force.falls ?? false);
  } else if (force.type === 'fight') {
    commands.markInCombat(world, slot, force.seconds);
  } else {
    commands.slow(world, slot, force.type === 'slow' ? force.factor : 0, force.seconds);
  }
  return undefined;
}

function readInput(
  { world, map: { transform } }: HostedWorld,
  { session = 0, number, direction, seconds, jump, at, facing: toward }: InputParams,
  index: number,
): Input {
  if ((direction === undefined) === (at === undefined))
    throw new CallError('badParams', `inputs[${index}].direction: give one of direction and at`);
  if (at && (seconds !== undefined || jump !== undefined))
    throw new CallError(
      'badParams',
      `inputs[${index}].${jump === undefined ? 'seconds' : 'jump'}: it goes with a direction`,
    );
  if (jump && transform.up === undefined) throw new CallError('badParams', `inputs[${index}].jump: this map is flat`);
  checkPoint(transform, at ?? direction, () => `inputs[${index}].${at ? 'at' : 'direction'}`);
  const facing = toward && directionOf(transform, toward, () => `inputs[${index}].facing`);
  if (at) return { session, number, facing, claim: toMapSpace(transform, at, new Vector3()) };
  return {
    session,
    number,
    facing,
    direction: toMapOffset({ ...transform, scale: 1 }, direction as number[]),
    seconds: seconds ?? 1 / world.settings.tickRate,
    jumps: jump ?? false,
  };
}
