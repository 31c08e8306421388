import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { move, startEngine } from '../support/engine.js';
import { FIELD, ofType, sequence, signal, stage, wait } from '../support/minds.js';
import { temporaryFolder } from '../support/process.js';

const SHIPPED = ['guard', 'critter', 'worker', 'squad'];
const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');

async function refusalOf(text) {
  const world = await stage();
  return world.call('minds.define', { texts: [text] }).then(
    () => 'accepted',
    ({ message }) => message,
  );
}

describe('a faulty mind', () => {
  it.each([
    ['{type: wiat}', '.type: there is no node type "wiat"'],
    ['{type: sequence, childs: []}', '.childs: there is no such key here'],
    ['{type: cooldown, child: {type: wait}}', '.seconds: it is missing'],
    ['{type: wait, seconds: .inf}', '.seconds: expected a finite number'],
    ['{type: wait, seconds: count}', '.seconds: write "self.count"'],
    ['{type: wait, seconds: self.cuont}', '.seconds: there is no blackboard key "cuont"'],
    ['{type: wait, seconds: [sqrt, 2]}', '.seconds[0]: there is no operator "sqrt"'],
    ['{type: wait, seconds: [is, 2]}', '.seconds: "is" takes 2 operands, and has 1'],
    ['{type: condition, if: enemy}', '.if: there is no test "enemy"'],
    ['{type: set, key: world.focus, value: enemy}', '.value: this key could hold either'],
    ['{type: set, key: world., value: 1}', '.key: expected a key like'],
    ['{type: signal, signal: a, target: 1.5}', '.target: expected int'],
    ['{type: order, order: {type: move, to: self.count}}', '.order.to: "self.count" is not a point'],
    ['{type: order, order: {type: move, to: [1, 2, 3]}}', '.order: to: a point on this map has 2 numbers'],
    ['{type: random, children: [{type: wait}], weights: [1, 2]}', '.weights: there are 1 children'],
    [
      '{type: machine, initial: a, states: {a: {type: wait}}, transitions: [{to: b, after: 1}]}',
      '.transitions[0].to: there is no state "b"',
    ],
    [
      '{type: goals, goals: {count: {}}, options: [{effects: {x: 1}, do: {type: wait}}]}',
      '.options[0].effects.x: there is no goal "x"',
    ],
  ])('is refused at its node and line: %s', async (node, message) => {
    const text = `name: m\nblackboard: {count: 0}\nroot:\n  type: sequence\n  children:\n    - type: wait\n    - ${node}\n`;
    expect(await refusalOf(text)).toContain(`badMind: texts[0], line 7: root.children[1]${message}`);
  });

  const doubling = (index) =>
    `  s${index}: {root: {type: sequence, children: [{type: subtree, use: s${index + 1}}, {type: subtree, use: s${index + 1}}]}}`;
  it.each([
    ['a bare operator', 'root: {type: condition, if: [>, time, 1]}', 'line 2: put the operator > in quotes'],
    ['a key twice', 'root: {type: wait}\nroot: {type: wait}', 'line 3: the key "root" is here twice'],
    ['two documents', 'root: {type: wait}\n---\nname: n', 'line 3: a text holds one mind'],
    ['a tag', 'root: !!js/function "1"', 'line 2: Unresolved tag'],
    ['an alias of nothing', 'root: *a', 'line 2: no anchor "a"'],
    ['an alias of itself', 'root: &a {type: invert, child: *a}', 'line 2: the anchor "a" holds its own alias'],
    [
      'aliases that double',
      `a0: &a0 [1]\n${lines(40, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`)}`,
      'alias count',
    ],
    ['many aliases', `a: &a 1\nroot:\n${lines(101, () => '- *a')}`, 'line 104: a text has at most 100 aliases'],
    ['deep brackets', `root: ${'['.repeat(8000)}`, 'nested too deeply'],
    ['deep nodes', `root: ${'{type: invert, child: '.repeat(64)}{type: wait}${'}'.repeat(64)}`, 'mindDepth of 64'],
    ['an empty term', 'root: {type: wait}\nterms: {near: {}}', 'line 3: terms.near: give rises, falls or both'],
    [
      'a fault in an unused subtree',
      'root: {type: wait}\nsubtrees: {a: {root: {type: wiat}}}',
      'line 3: subtrees.a.root.type',
    ],
    [
      'a subtree in itself',
      'root: {type: subtree, use: a}\nsubtrees: {a: {root: {type: subtree, use: a}}}',
      '"a" uses itself',
    ],
    [
      'a bad argument',
      'root: {type: subtree, use: a, with: {t: soon}}\nsubtrees: {a: {params: [t], root: {type: wait, seconds: {param: t}}}}',
      '(as used at root)',
    ],
    [
      'subtrees that double',
      `root: {type: subtree, use: s0}\nsubtrees:\n${lines(20, doubling)}\n  s20: {root: {type: wait}}`,
      'mindNodes of 4096',
    ],
  ])('is refused for %s', async (_, text, message) => {
    expect(await refusalOf(`name: m\n${text}`)).toContain(message);
  });

  it('keeps the good ones of its call from being defined', async () => {
    const world = await stage();
    const minds = [
      { name: 'good', root: wait() },
      { name: 'bad', root: sequence() },
    ];
    await expect(world.call('minds.define', { minds })).rejects.toThrow('minds[1]: root.children');
    expect((await world.call('minds.list')).minds).toEqual([]);
  });
});

describe('a mind file', () => {
  const yaml =
    'name: m\nroot:\n  type: sequence\n  children:\n    - &a {type: signal, signal: é}\n    - {<<: *a, signal: b}\n';
  const json = JSON.stringify({ name: 'm', root: sequence(signal('é'), signal('b')) }, null, '\t');

  async function worldWith(content) {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'mind'), content);
    return (await startEngine({ minds: folder })).world({ rows: FIELD });
  }

  it.each([
    ['YAML with an alias and a merge', yaml],
    ['JSON with tabs', json],
    ['Windows text', `\ufeff${yaml.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${json}`, 'utf16le')],
  ])('may be %s', async (_, content) => {
    const world = await worldWith(content);
    await world.call('minds.define', { files: ['mind'] });
    await world.spawn({ id: 1, at: [5, 5], mind: 'm' });
    expect(await world.step()).toMatchObject([{ signal: 'é' }, { signal: 'b' }]);
  });

  it('must be Unicode, and in the folder', async () => {
    const world = await worldWith(Buffer.from(yaml, 'latin1'));
    await expect(world.call('minds.define', { files: ['mind'] })).rejects.toThrow('save it as UTF-8');
    await expect(world.call('minds.define', { files: ['../mind'] })).rejects.toThrow('outside the minds folder');
  });
});

describe('a world with minds', () => {
  const reversed = (value) =>
    typeof value !== 'object'
      ? value
      : Array.isArray(value)
        ? value.map(reversed)
        : Object.fromEntries(
            Object.entries(value)
              .reverse()
              .map(([key, each]) => [key, reversed(each)]),
          );

  async function village(arrange = (definition) => definition) {
    const world = await stage();
    const minds = SHIPPED.map((name) => arrange(parse(readFileSync(`config/minds/${name}.yaml`, 'utf8'))));
    await world.call('minds.define', { minds });
    await world.offer({ id: 1, action: 'gather', at: [5, 25], seconds: 1 }, { id: 2, action: 'deposit', at: [9, 25] });
    await world.spawn(
      { id: 1, at: [5, 5], mind: 'guard' },
      { id: 2, at: [12, 5], mind: 'critter', team: 1, speed: 2 },
      { id: 3, at: [3, 25], mind: 'worker', pin: 'far' },
      { id: 4, at: [3, 27], mind: 'worker' },
      { id: 5, at: [30, 25] },
      { id: 6, at: [31, 25], mind: 'guard' },
    );
    await world.group({ id: 1, agents: [5, 6], mind: 'squad' });
    await world.write({ rally: [30, 5] }, { group: 1 });
    await world.order(move([5], [33, 25]));
    return world;
  }

  it('goes on the same from a snapshot of any tick', async () => {
    const world = await village();
    let asked = [];
    for (let round = 0; round < 16; round++) {
      await world.engine.call('world.restore', { world: 'copy', data: (await world.call('world.snapshot')).data });
      const copy = world.engine.attach('copy');
      const answers = asked.map(({ request }) => ({ request }));
      for (const each of [world, copy]) await each.call('minds.answer', { answers });
      const events = await world.step(4 + round);
      expect(await copy.step(4 + round)).toEqual(events);
      expect(await copy.hash()).toBe(await world.hash());
      asked = ofType(events, 'action');
      await copy.call('world.destroy');
    }
  });

  it('does not depend on the order of keys', async () => {
    const [first, second] = [await village(), await village(reversed)];
    expect(await second.step(200)).toEqual(await first.step(200));
    expect(await second.hash()).toBe(await first.hash());
    expect((await first.call('minds.list')).minds).toMatchObject([
      { name: 'guard', agents: 2 },
      { agents: 1 },
      { agents: 2 },
      { agents: 0, groups: 1 },
    ]);
  });
});
