// One thread: one think of a tree of 15 nodes, beside the same tree in mistreevous.
import { BehaviourTree, State } from 'mistreevous';
import { seededRandom } from '../../src/core/random.js';
import { thinkForAgent } from '../../src/sim/ai/think.js';
import { table } from '../table.js';
import { checkAccepted } from './crowds/crowd-contender.js';
import { Rig } from './engine-rig.js';
import { figure, milliseconds, race } from './measure.js';

const AGENTS = 1000;
const THINKS_PER_RUN = 20;
const RUNS = 15;
/** Each branch has two conditions and then does one thing, and the last needs none. With the root that makes 15 nodes. */
const BRANCHES = [
  ['threat', 'weakness'],
  ['threat', 'courage'],
  ['hunger', 'food'],
] as const;
const KEYS = [...new Set(BRANCHES.flat())];

type Facts = Record<string, number>;

export async function benchThoughts(): Promise<string> {
  const random = seededRandom(AGENTS);
  const facts = Array.from({ length: AGENTS }, (): Facts => Object.fromEntries(KEYS.map((key) => [key, random()])));
  const rig = await Rig.start(0);
  const thinkAll = await ourTrees(rig, facts);
  const peers = facts.map((each) => new Peer(each));
  const trees = peers.map((peer) => new BehaviourTree(PEER_TREE, peer as never));
  const stepAll = (): void => {
    for (const tree of trees) tree.step();
  };
  const timerOf = (runAll: () => void) => (): number =>
    milliseconds(() => {
      for (let round = 0; round < THINKS_PER_RUN; round++) runAll();
    });
  const times = await race({ ours: timerOf(thinkAll), mistreevous: timerOf(stepAll) }, RUNS);
  const { boards } = await rig.call('blackboard.get', { world: 'trees', boards: facts.map((_, agent) => ({ agent })) });
  if (boards.some((board, index) => board?.choice !== peers[index].choice))
    throw new Error('the two trees chose differently');
  await rig.stop();
  const [ours, theirs] = [times.ours, times.mistreevous].map((time) => (1e6 * time) / (AGENTS * THINKS_PER_RUN));
  return table([
    [`A tree of 15 nodes, ${figure(AGENTS)} agents`, 'ours ns a think', 'mistreevous', 'ratio'],
    ['from the root to an action', ...[ours, theirs, theirs / ours].map(figure)],
  ]);
}

async function ourTrees(rig: Rig, facts: readonly Facts[]): Promise<() => void> {
  const world = 'trees';
  const choose = (choice: number): object => ({ type: 'set', key: 'self.choice', value: choice });
  const branches = BRANCHES.map((keys, choice) => ({
    type: 'sequence',
    children: [...keys.map((key) => ({ type: 'condition', if: ['>', `self.${key}`, 0.5] })), choose(choice)],
  }));
  const root = { type: 'selector', children: [...branches, { type: 'sequence', children: [choose(BRANCHES.length)] }] };
  await rig.call('map.load', { name: world, rows: ['.'] });
  await rig.call('world.create', { world, map: world });
  const { minds } = await rig.call('minds.define', {
    world,
    minds: [{ name: 'tree', blackboard: { ...facts[0], choice: -1 }, root }],
  });
  if (minds[0].nodes !== 15) throw new Error(`the tree has ${minds[0].nodes} nodes`);
  checkAccepted(
    await rig.call('agents.spawn', { world, agents: facts.map((_, id) => ({ id, at: [0.5, 0.5], mind: 'tree' })) }),
  );
  checkAccepted(await rig.call('blackboard.set', { world, boards: facts.map((values, agent) => ({ agent, values })) }));
  const simulated = rig.worldNamed(world);
  return () => {
    for (let slot = 0; slot < AGENTS; slot++) thinkForAgent(simulated, slot);
  };
}

const PEER_TREE = `root { selector {
  ${BRANCHES.map((keys, choice) => `sequence { ${keys.map((key) => `condition [${key}IsHigh]`).join(' ')} action [choose, ${choice}] }`).join('\n')}
  sequence { action [choose, ${BRANCHES.length}] }
} }`;

/** Its conditions are plain methods, the cheapest that the library takes. */
class Peer {
  choice = -1;
  private readonly facts: Facts;

  constructor(facts: Facts) {
    this.facts = facts;
  }

  threatIsHigh(): boolean {
    return this.facts.threat > 0.5;
  }

  weaknessIsHigh(): boolean {
    return this.facts.weakness > 0.5;
  }

  courageIsHigh(): boolean {
    return this.facts.courage > 0.5;
  }

  hungerIsHigh(): boolean {
    return this.facts.hunger > 0.5;
  }

  foodIsHigh(): boolean {
    return this.facts.food > 0.5;
  }

  choose(choice: number): State {
    this.choice = choice;
    return State.SUCCEEDED;
  }
}
