import { describe, expect, it } from 'vitest';
import { move } from '../../support/engine.js';
import {
  ask,
  condition,
  FIELD,
  goTo,
  guard,
  minded,
  ofType,
  once,
  order,
  parallel,
  priority,
  selector,
  sequence,
  set,
  signal,
  signalsIn,
  stage,
  use,
  wait,
} from '../../support/minds.js';

const no = condition(false);
const [a, b, c] = ['a', 'b', 'c'].map((name) => signal(name));
const busy = (name) => sequence(signal(name), wait());

describe('a behaviour tree', () => {
  it.each([
    ['a sequence stops at a failure', sequence(a, b, no, c), 'a b failure'],
    ['a sequence goes on from its running child', sequence(a, wait(0.5), b), 'a b success'],
    ['a selector stops at a success', selector(sequence(a, no), b, c), 'a b success'],
    ['a selector fails with its last child', selector(no, no), 'failure'],
    ['a parallel waits for all, and runs each once', parallel(sequence(wait(0.5), a), b), 'b a success'],
    ['a parallel fails with one', parallel(sequence(wait(1), a), sequence(wait(0.2), no)), 'failure'],
    [
      'a race ends with the first',
      { ...parallel(sequence(wait(1), a), no, sequence(wait(0.2), b)), succeed: 'any' },
      'b success',
    ],
    ['invert turns a success', { type: 'invert', child: a }, 'a failure'],
    ['invert turns a failure', { type: 'invert', child: sequence(wait(0.2), no) }, 'success'],
    ['repeat counts its rounds', { type: 'repeat', times: 3, child: a }, 'a a a success'],
    ['repeat stops when told', { type: 'repeat', until: 'failure', child: sequence(a, no) }, 'a success'],
    ['repeat fails when its times run out', { type: 'repeat', until: 'failure', times: 2, child: a }, 'a a failure'],
    ['a timeout lets a quick child be', { type: 'timeout', seconds: 1, child: wait(0.2), fallback: b }, 'success'],
    ['a timeout fails', { type: 'timeout', seconds: 0.5, child: wait() }, 'failure'],
    [
      'a timeout falls back',
      { type: 'timeout', seconds: 0.5, child: wait(), fallback: sequence(b, wait(0.2), c) },
      'b c success',
    ],
    ['a guard stops its child', guard(['<', 'time', 0.5], sequence(a, wait(1), b)), 'a failure'],
    ['an order fails without its target', order('chase', { target: 'enemy' }), 'failure'],
    ['an order fails at its timeout', order('hold', { timeout: 0.5 }), 'failure'],
    ['a key that is not set names no agent', signal('a', { target: 'world.nobody' }), 'failure'],
    ['a write fails with no group', set('group.key', 1), 'failure'],
  ])('%s', async (_, node, story) => {
    expect((await (await minded(once(node))).signals(40)).join(' ')).toBe(story);
  });

  it.each([
    ['priority', priority(guard('world.alarm', busy('a')), sequence(b, ask('work')))],
    ['decision', { type: 'decision', if: 'world.alarm', yes: busy('a'), no: sequence(b, ask('work')) }],
    [
      'utility',
      {
        type: 'utility',
        options: [
          { score: 1, do: sequence(b, ask('work')) },
          { score: 2, if: 'world.alarm', do: busy('a') },
        ],
      },
    ],
  ])('%s interrupts a child, and later begins it again', async (_, root) => {
    const world = await minded(root);
    expect(await world.signals(10)).toEqual(['b']);
    await world.write({ alarm: true });
    expect(await world.step(10)).toMatchObject([
      ...(root.type === 'decision'
        ? [{ type: 'actionCancelled' }, { signal: 'a' }]
        : [{ signal: 'a' }, { type: 'actionCancelled' }]),
    ]);
    await world.write({ alarm: false });
    expect(await world.signals(10)).toEqual(['b']);
  });

  it('picks a random child by weight, the same for one seed', async () => {
    const draws = async (seed) =>
      (await minded({ type: 'random', children: [a, b], weights: [1, 4] }, {}, { seed })).signals(1200);
    const first = await draws(1);
    expect(first.filter((each) => each === 'a').length / first.length).toBeCloseTo(0.2, 1);
    expect(await draws(1)).toEqual(first);
    expect(await draws(2)).not.toEqual(first);
  });

  it('cools down after a success', async () => {
    const world = await minded({ type: 'cooldown', seconds: 1, child: a });
    expect((await world.step(70)).map(({ tick }) => tick)).toEqual([1, 24, 44, 64]);
  });

  it('fills in parameters, through subtrees within subtrees', async () => {
    const call = (name, given) => ({ type: 'subtree', use: name, with: given });
    const subtrees = {
      say: { defaults: { word: 'a' }, root: signal({ param: 'word' }) },
      around: {
        params: ['word', 'middle'],
        root: sequence(call('say', { word: { param: 'word' } }), { param: 'middle' }, call('say', {})),
      },
    };
    const world = await minded(once(call('around', { word: 'b', middle: c })), { subtrees });
    expect(await world.signals(1)).toEqual(['b', 'c', 'a', 'success']);
  });

  it('walks to a point, a key and an agent', async () => {
    const root = once(
      sequence(goTo([12, 5]), goTo('self.post'), order('chase', { target: 'world.whom', until: 'inRange' })),
    );
    const world = await minded(root, { blackboard: { post: [12, 12] } });
    await world.spawn({ id: 7, at: [5, 12] });
    await world.write({ whom: 7 });
    const events = await world.step(220);
    expect(signalsIn(events)).toEqual(['success']);
    expect(ofType(events, 'done')).toEqual([]);
    expect(await world.gap(1, [6.3, 12])).toBeLessThan(0.7);
  });

  it('forgets a noise and an enemy', async () => {
    const forget = (what) => ({ type: 'forget', what });
    const noise = sequence(signal('heard', { at: 'noise' }), forget('noise'), condition(['not', 'heardNoise']));
    const enemy = sequence(
      signal('seen', { target: 'enemy', at: 'enemy' }),
      forget('enemy'),
      condition(['not', 'remembersEnemy']),
    );
    const world = await minded(once(sequence(noise, enemy)));
    await world.spawn({ id: 0, at: [8, 5], team: 1 });
    await world.call('noises.report', { noises: [{ at: [5, 9], radius: 6 }] });
    expect(ofType(await world.step(1), 'signal')).toMatchObject([
      { at: [5, 9] },
      { target: 0, at: [8, 5] },
      { signal: 'success' },
    ]);
  });
});

describe('a state machine', () => {
  it('takes its own and shared transitions, through a machine within it', async () => {
    const inner = {
      type: 'machine',
      initial: 'first',
      states: { first: busy('first'), second: signal('second') },
      transitions: [
        { from: 'first', to: 'second', after: 0.5 },
        { from: 'second', end: 'failure', on: 'success' },
      ],
    };
    const world = await minded({
      type: 'machine',
      initial: 'inner',
      states: { inner, rest: busy('rest'), alarm: busy('alarm') },
      transitions: [
        { to: 'alarm', if: 'world.alarm' },
        { from: 'inner', to: 'alarm', on: 'success' },
        { from: 'inner', to: 'rest', on: 'failure' },
        { from: ['alarm'], to: 'inner', if: ['not', 'world.alarm'] },
      ],
    });
    expect(await world.signals(40)).toEqual(['first', 'second', 'rest']);
    await world.write({ alarm: true });
    expect(await world.signals(20)).toEqual(['alarm']);
    await world.write({ alarm: false });
    expect(await world.signals(5)).toEqual(['first']);
  });
});

describe('a utility selector', () => {
  it('keeps to its option within its inertia, and passes over one that fails', async () => {
    const options = [
      { score: 9, do: no },
      { score: 1, do: busy('a') },
      { score: 'world.score', do: busy('b') },
    ];
    const world = await minded({ type: 'utility', inertia: 0.5, options });
    const story = [];
    for (const score of [0, 1.4, 1.6, 0.7, 0.6]) {
      await world.write({ score });
      story.push((await world.signals(8)).join());
    }
    expect(story).toEqual(['a', '', 'b', '', 'a']);
  });

  it('serves the most insistent goal, as goals grow', async () => {
    const goals = { hunger: { growth: 1 }, thirst: {} };
    const options = [
      { effects: { hunger: -10 }, if: ['>', 'self.hunger', 1.5], do: signal('eat') },
      { effects: { thirst: -2 }, do: signal('sip') },
      { effects: { thirst: -5, hunger: 0.5 }, do: signal('drink') },
    ];
    const world = await minded({ type: 'goals', goals, options }, { blackboard: { hunger: 0, thirst: 6 } });
    expect(await world.signals(30)).toEqual(['drink', 'sip', 'eat']);
    expect((await world.read({ agent: 1 })).thirst).toBe(0);
  });
});

describe('expressions', () => {
  it('give what they say', async () => {
    const near = ['is', 'enemyDistance', 'near'];
    const cases = [
      [['+', 1, 2, 3], 6],
      [['-', 5, 1, 1], 3],
      [['*', 2, 'self.three'], 6],
      [['/', 6, 4], 1.5],
      [['/', 1, 0], 0],
      [['min', 4, 2, 3], 2],
      [['max', 4, 2], 4],
      [['abs', -2], 2],
      [['if', 'seesEnemy', 1, 2], 1],
      [['if', false, 1, 2], 2],
      [['<', 1, 1], false],
      [['<=', 1, 1], true],
      [['>', 1, 1], false],
      [['>=', 1, 1], true],
      [['==', 1, 1], true],
      [['!=', 1, 1], false],
      [['and', true, false], false],
      [['or', false, 'remembersEnemy'], true],
      [['not', 'heardNoise'], true],
      [['chance', 1], true],
      [['chance', 0], false],
      [['random', 2, 2], 2],
      [near, 0.75],
      [['is', 3, 'middling'], 0.5],
      [['+', 0, ['and', near, ['not', near]]], 0.25],
      [['+', 0, ['or', near, 0.5]], 0.75],
      [['rules', [near, 8], [0.25, 4]], 7],
      [['rules', [0, 8]], 0],
      [['if', ['is', 9, 'near'], 1, 2], 2],
      [['distance', 'here', ['agent', 'enemy']], 4],
      [['distance', 'home', [8, 9]], 5],
      ['noiseDistance', 1e12],
      ['enemyId', 7],
      ['enemyAt', [9, 5]],
      ['homeDistance', 0],
      ['groupSize', 0],
      ['time', 0.05],
      ['hasOrder', false],
      ['inRange', false],
      [
        [1, 2],
        [1, 2],
      ],
      ['world.point', [3, 4]],
      [['not', 'world.point'], false],
      [['+', 'world.unset', 1], 1],
    ];
    const terms = { near: { falls: [2, 10] }, middling: { rises: [2, 4], falls: [6, 8] } };
    const world = await minded(sequence(...cases.map(([value], index) => set(`world.${index}`, value))), {
      terms,
      blackboard: { three: 3 },
    });
    await world.spawn({ id: 7, at: [9, 5], team: 1 });
    await world.write({ point: [3, 4] });
    await world.step();
    const blackboard = await world.read();
    expect(cases.map(([value], index) => [value, blackboard[index]])).toEqual(cases);
  });

  it.each(['random', 'if'])('read a nested %s once at each level', async (operator) => {
    let value: unknown = 1;
    for (let level = 0; level < 60; level++) value = operator === 'if' ? ['if', value, 1, 0] : ['random', value, 1];
    const world = await minded(set('world.value', value));
    await world.step();
    expect(await world.read()).toEqual({ value: 1 });
  });
});

describe('blackboards', () => {
  it("keep each agent's own values, of their types, and reset them on nil", async () => {
    const world = await minded(once(set('self.count', ['+', 'self.count', 1])), {
      blackboard: { count: 0, isUp: false },
    });
    await world.spawn({ id: 2, at: [9, 9], mind: 'm' });
    await world.write({ count: 10, isUp: true }, { agent: 2 });
    await world.step();
    await expect(world.write({ count: 5, isUp: 1 }, { agent: 1 })).rejects.toThrow('takes values like false');
    await expect(world.write({ cuont: 5 }, { agent: 1 })).rejects.toThrow('has no key "cuont"');
    await world.write({ isUp: null }, { agent: 2 });
    expect([await world.read({ agent: 1 }), await world.read({ agent: 2 })]).toEqual([
      { count: 1, isUp: false },
      { count: 11, isUp: false },
    ]);
  });

  it('let a full blackboard trade one key for another', async () => {
    const world = await stage();
    await world.write(Object.fromEntries(Array.from({ length: 256 }, (_, index) => [`k${index}`, 1])));
    await expect(world.write({ more: 1 })).rejects.toThrow('blackboardKeys');
    await world.write({ more: 1, k0: null });
    expect(await world.read()).toHaveProperty('more');
  });
});

describe('an action that is handed to the game', () => {
  it.each([
    [true, 'success'],
    [false, 'failure'],
  ])('waits for the answer %s, and takes one only', async (success, ending) => {
    const world = await minded(once(ask('cast', { target: 4, at: 'here' })));
    const events = await world.step(40);
    expect(events).toMatchObject([{ type: 'action', agent: 1, action: 'cast', target: 4, at: [5, 5] }]);
    await world.answer(events[0].request, success);
    await expect(world.answer(events[0].request)).rejects.toThrow('unknownRequest');
    expect(await world.signals(1)).toEqual([ending]);
  });
});

describe('offers', () => {
  it('are used by one at a time, the nearest that suits', async () => {
    const rows = FIELD.map((row, y) => (y === 1 ? '#'.repeat(40) : row));
    const world = await stage({ rows });
    await world.define(sequence(use('sit', { within: 15 }), goTo('home'), wait()));
    await world.offer(
      { id: 1, action: 'sit', at: [5, 0.5], seconds: 1, reach: 0.2 },
      { id: 2, action: 'sit', at: [6, 5], seconds: 1, teams: [3] },
      { id: 3, action: 'sit', at: [12, 5], seconds: 1 },
      { id: 4, action: 'sit', at: [35, 5], seconds: 1 },
    );
    await world.spawn({ id: 1, at: [5, 5], mind: 'm' }, { id: 2, at: [5, 7], mind: 'm' });
    const used = ofType(await world.step(200), 'offerUsed');
    expect(used).toMatchObject([
      { agent: 1, offer: 3 },
      { agent: 2, offer: 3 },
    ]);
    expect(used[1].tick - used[0].tick).toBeGreaterThan(40);
  });

  it.each([
    ['removed', (world) => world.batch('agents.remove', { ids: [1] })],
    ['paused', (world) => world.batch('minds.pause', { agents: [1] })],
    ['given an order', (world) => world.order({ type: 'hold', agents: [1] })],
    ['left with no mind', (world) => world.set({ id: 1, mind: false })],
    ['given a new definition', (world) => world.define(wait())],
    ['interrupted', (world) => world.write({ isOver: true })],
  ])('are let go, and the request withdrawn, when the user is %s', async (_, disturb) => {
    const world = await minded(guard(['not', 'world.isOver'], use('forge')));
    await world.call('minds.define', { minds: [{ name: 'next', root: use('forge') }] });
    await world.offer({ id: 9, action: 'forge', at: [6, 5] });
    await world.spawn({ id: 2, at: [7, 5], mind: 'next' });
    const [asked, ...others] = await world.step(20);
    expect([asked, others]).toMatchObject([{ type: 'action', agent: 1, offer: 9 }, []]);
    await disturb(world);
    expect(await world.step(20)).toMatchObject([
      { type: 'actionCancelled', agent: 1, request: asked.request },
      { type: 'action', agent: 2, offer: 9 },
    ]);
    await expect(world.answer(asked.request)).rejects.toThrow('unknownRequest');
  });

  it('fail when taken away, though another has the id', async () => {
    const world = await minded(once(use('sit')));
    await world.offer({ id: 1, action: 'sit', at: [20, 5] });
    await world.step(10);
    await world.batch('offers.remove', { ids: [1] });
    await world.offer({ id: 1, action: 'sit', at: [20, 5] });
    expect(await world.signals(10)).toEqual(['failure']);
    expect((await world.explain()).order).toBeNull();
  });
});

describe('a mind', () => {
  it('yields to a direct order, and begins again after it', async () => {
    const world = await minded(sequence(a, goTo([30, 5]), wait()));
    await world.step(20);
    await world.order(move([1], [7, 12]));
    expect(await world.finish(1, 100)).toMatchObject([{ outcome: 'arrived' }]);
    expect(await world.signals(220)).toEqual(['a']);
    expect(await world.gap(1, [30, 5])).toBeLessThan(0.5);
  });

  it('stands while paused', async () => {
    const world = await minded(sequence(a, goTo([30, 5])));
    await world.step(20);
    await world.batch('minds.pause', { minds: ['m'] });
    await world.step(40);
    expect(await world.gap(1, [8, 5])).toBeLessThan(1);
    await world.batch('minds.resume', { agents: [1] });
    expect(await world.signals(5)).toEqual(['a']);
  });

  it('keeps changed values when defined anew, and takes new starts for the rest', async () => {
    const world = await minded(wait(), { blackboard: { changed: 1, same: 1, retyped: 1, dropped: 1 } });
    await world.write({ changed: 5, retyped: 5 }, { agent: 1 });
    await world.define(busy('a'), { blackboard: { changed: 2, same: 2, retyped: true } });
    expect(await world.read({ agent: 1 })).toEqual({ changed: 5, same: 2, retyped: true });
    expect(await world.signals(5)).toEqual(['a']);
  });

  it.each([
    ['near', 50],
    ['mid', 20],
    ['far', 10],
  ])('of a %s agent thinks %i times in 10 s', async (pin, thinks) => {
    const world = await minded(a);
    await world.set({ id: 1, pin });
    await world.step();
    expect(await world.signals(200)).toHaveLength(thinks);
  });

  it("works in the game's units", async () => {
    const world = await stage({ rows: FIELD, cellSize: 10 });
    await world.define(once(sequence(use('sit', { within: 120 }), goTo([50, 150]), set('world.away', 'homeDistance'))));
    await world.offer({ id: 1, action: 'sit', at: [150, 50], seconds: 0 });
    await world.spawn({ id: 1, at: [50, 50], mind: 'm' });
    expect(await world.signals(220)).toEqual(['success']);
    expect(Math.abs((await world.read()).away - 100)).toBeLessThan(5);
  });

  it.each(['near', 'far'])('climbs to an offer overhead, while %s', async (pin) => {
    const world = await stage({ file: 'keep.obj', radii: [0.4] });
    await world.define(once(sequence(use('look'), set('self.stood', 'here'))), { blackboard: { stood: [0, 0, 0] } });
    await world.offer({ id: 1, action: 'look', at: [14, 4, 20], seconds: 0 });
    await world.spawn({ id: 1, at: [14, 0, 20], speed: 8, mind: 'm', pin });
    expect(await world.signals(240)).toEqual(['success']);
    expect((await world.read({ agent: 1 })).stood[1]).toBeCloseTo(4, 0);
  });
});

describe('the shipped minds', () => {
  async function shipped(mind, at = [5, 5]) {
    const world = await stage();
    await world.call('minds.define', { files: [`${mind}.yaml`] });
    await world.spawn({ id: 1, at, mind });
    return world;
  }
  const doing = async (world) => (await world.explain()).mind.active.map(({ name, path }) => name ?? path).join();

  it('a guard attacks once a second, and turns to the next enemy when one falls', async () => {
    const world = await shipped('guard');
    await world.spawn({ id: 2, at: [8, 5], team: 1 }, { id: 3, at: [8, 10], team: 1 });
    const attacks = [];
    while (attacks.length < 3 && (await world.stats()).tick < 300) {
      for (const attack of ofType(await world.step(2), 'action')) {
        attacks.push(attack);
        expect(await world.gap(1, (await world.agent(attack.target)).at)).toBeLessThan(1.7);
        await world.answer(attack.request);
        if (attacks.length === 2) await world.batch('agents.remove', { ids: [2] });
      }
    }
    expect(attacks.map(({ target }) => target)).toEqual([2, 2, 3]);
    expect(attacks[1].tick - attacks[0].tick).toBeGreaterThanOrEqual(20);
  });

  it('a guard investigates a noise, and turns back at its leash', async () => {
    const world = await shipped('guard');
    await world.write({ leash: 10 }, { agent: 1 });
    await world.call('noises.report', { noises: [{ at: [35, 5], radius: 40 }] });
    await world.step(40);
    expect(await doing(world)).toContain('investigate');
    await world.step(50);
    expect(await doing(world)).toContain('goHome');
    await world.step(100);
    expect(await doing(world)).toContain('idle');
  });

  it('a critter grazes, starts at a noise, and runs from an enemy', async () => {
    const world = await shipped('critter', [15, 15]);
    await world.step(5);
    expect(await doing(world)).toContain('graze');
    await world.call('noises.report', { noises: [{ at: [8, 15], radius: 10 }] });
    await world.step(10);
    expect(await doing(world)).toContain('startle');
    await world.step(40);
    const [x, y] = (await world.agent(1)).at;
    await world.spawn({ id: 2, at: [x - 3, y], team: 1 });
    await world.step(10);
    expect(await doing(world)).toContain('run');
    await world.step(50);
    expect(await world.gap(1, [x - 3, y])).toBeGreaterThan(9);
    expect(await doing(world)).toContain('graze');
  });

  it('a worker gathers and deposits in turn, and rests now and then', async () => {
    const world = await shipped('worker');
    await world.offer(
      ...['gather', 'deposit', 'rest'].map((action, id) => ({ id, action, at: [5 + 5 * id, 8], seconds: 1 })),
    );
    const story = ofType(await world.step(1600), 'offerUsed')
      .map(({ action }) => action[0])
      .join('');
    expect(story.replaceAll('r', '')).toMatch(/^(gd){6,}g?$/);
    expect(story).toMatch(/^[gd]{4,}r[gd]{4,}r/);
  });
});
