import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/client/index.js';
import { Engine } from '../../src/engine/engine.js';
import { engineSettings } from '../../src/engine/settings.js';
import { move } from '../support/engine.js';
import { apart } from '../support/minds.js';
import { listen, testContext } from './harness.js';

const world = 'w';
const HOME = [8, 8];

it('the shipped guard notices, chases, loses and goes home, through a socket', async () => {
  const engine = await Engine.start(engineSettings.parse({ workers: 0 }), pino({ level: 'silent' }));
  onTestFinished(() => engine.stop());
  const { socket } = await listen(testContext((...call) => engine.call(...call)));
  const game = await connect({ socket });
  await game.call('map.load', { name: 'yard', rows: Array(16).fill('.'.repeat(80)) });
  await game.call('world.create', { world, map: 'yard' });
  await game.call('minds.define', { world, files: ['guard.yaml'] });
  const agents = [
    { id: 1, at: HOME, mind: 'guard' },
    { id: 2, at: [30, 8], team: 1, speed: 8 },
  ];
  await game.call('agents.spawn', { world, agents });

  const story = [];
  const explain = async () => (await game.call('agents.explain', { world, ids: [1] })).agents[0];
  const homeDistance = async () => apart((await game.call('agents.get', { world, ids: [1] })).agents[0].at, HOME);
  async function playUntil(wanted) {
    for (let round = 0; round < 150 && story.at(-1) !== wanted; round++) {
      const { events } = await game.call('world.step', { world, ticks: 4 });
      const state = (await explain()).mind.active[1]?.path.split('.').at(-1);
      if (state && state !== story.findLast((each) => each.startsWith('in '))?.slice(3))
        events.push({ type: `in ${state}`, agent: 1 });
      for (const { type, agent, request } of events) {
        if (agent === 1) story.push(type);
        if (type === 'action') await game.call('minds.answer', { world, answers: [{ request }] });
      }
    }
  }

  await playUntil('in idle');
  await game.call('orders.submit', { world, orders: [move([2], [15, 8])] });
  await playUntil('action');
  expect((await explain()).order).toMatchObject({ type: 'chase', target: 2 });
  await game.call('orders.submit', { world, orders: [move([2], [75, 8])] });
  await game.call('blackboard.set', { world, boards: [{ agent: 1, values: { leash: 100 } }] });
  await playUntil('in goHome');
  expect(await homeDistance()).toBeGreaterThan(12);
  await playUntil('in idle');
  expect(await homeDistance()).toBeLessThan(1);
  expect(story).toEqual([
    'in idle',
    'noticed',
    'in hunt',
    'inRange',
    'action',
    'outOfRange',
    'forgot',
    'in goHome',
    'in idle',
  ]);
});
