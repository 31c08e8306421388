import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { duelRows, shotRows } from '../../scripts/example-game.js';
import { readExamples } from '../../src/cli/learn/examples.js';
import { fitNetwork } from '../../src/cli/learn/fit-network.js';
import { fitTree } from '../../src/cli/learn/fit-tree.js';
import { seededRandom } from '../../src/core/random.js';
import { compileModel } from '../../src/sim/ai/models/compile-model.js';
import { stage } from '../support/minds.js';
import { range } from '../support/oracle.js';
import { runCommand, temporaryFolder } from '../support/process.js';

const read = (text, target = 'y', flags = {}) => readExamples(Buffer.from(text), { target, ...flags });
const csv = (names, count, rowOf) => [names, ...range(count).map(rowOf)].join('\n');
const learn = (rows, ...flags) => runCommand(['learn', '-', ...flags], {}, rows);
const thirds = csv(
  'a,b,y',
  300,
  (row) => `${row % 30},${row % 7},${['low', 'mid', 'high'][Math.floor((row % 30) / 10)]}`,
);

describe.each([
  ['tree', (examples) => fitTree(examples, 5)],
  ['network', (examples) => fitNetwork(examples, [8, 4], 150, seededRandom(1))],
])('a fitted %s', (_, fit) => {
  it.each([
    ['two classes', duelRows(), 'outcome'],
    ['three classes', thirds, 'y'],
    ['a number', shotRows(), 'damage'],
  ])('predicts %s as a model just as it did when it was fitted', (_, text, target) => {
    const examples = read(text, target);
    const { model, predict } = fit({ ...examples, rows: examples.rows.slice(100) });
    const { evaluate } = compileModel(JSON.parse(JSON.stringify(model)), []);
    for (const { inputs } of examples.rows.slice(0, 200))
      expect(Array.from(evaluate(inputs))).toEqual(predict(inputs).map((each) => expect.closeTo(each, 4)));
  });

  it('tells near from far when some rows have no enemy', () => {
    const examples = read(
      csv('enemyDistance,y', 200, (row) => (row % 21 ? `${row % 21},${row % 21 < 8}` : '1e12,false')),
    );
    const { evaluate } = compileModel(fit(examples).model, []);
    expect([2, 15, 1e12].map((distance) => Math.round(evaluate([distance])[1]))).toEqual([1, 0, 0]);
  });
});

it.each([
  ['a step with no noise', (a, _) => 10 * a],
  ['a flag that settles the class', (a, b) => (a || b ? 'on' : 'off')],
  ['an exclusive or', (a, b) => (a === b ? 'on' : 'off')],
])('a tree learns %s', (_, rule) => {
  const examples = read(csv('a,b,y', 40, (row) => [row & 1, (row >> 1) & 1, rule(row & 1, (row >> 1) & 1)].join()));
  const { evaluate } = compileModel(fitTree(examples, 3).model, []);
  for (const { inputs, target } of examples.rows)
    expect(examples.classes ? Array.from(evaluate(inputs)).indexOf(1) : evaluate(inputs)[0]).toBe(target);
});

it('a tree finds the one threshold that fits, among many and under a large offset', () => {
  const examples = read(csv('a,b,y', 1000, (row) => `${(row * 7) % 13},${row},${1e6 + (row < 317 ? 0 : 1)}`));
  expect(fitTree(examples, 1).model.root).toEqual({ input: 'b', below: 316.5, yes: 1e6, no: 1e6 + 1 });
});

describe('a file of examples', () => {
  const plain = csv('a,b,y', 12, (row) => `${row}.5,${row % 2},${row < 6 ? 'stay' : 'go'}`);

  it.each([
    ['semicolons and decimal commas', `sep=;\n${plain.replaceAll(',', ';').replaceAll('.', ',')}`],
    ['a title, a mark and empty rows', `\ufeffMy duels,,\r\n,,\r\n${plain.replaceAll('\n', '\r\n')}\r\n,,\r\n`],
    ['comments', `# ${plain}\n# The end`],
    ['tabs and quotes', plain.replace(/[^,\n]+/g, '"$&"').replaceAll(',', '\t')],
    ['numbered rows', plain.replace(/^/gm, (_, at) => (at === 0 ? ',' : `${at},`))],
    ['words for 1 and 0', plain.replaceAll(',1,', ',TRUE,').replaceAll(',0,', ', no ,').replace(/go$/, 'Go')],
  ])('is the same with %s', (_, text) => {
    expect(read(text)).toEqual(read(plain));
  });

  it.each([
    [plain.replace('3.5', ''), 'line 5, column "a": the value is missing'],
    [plain.replace('3.5', '#DIV/0!'), 'line 5, column "a": the value is missing'],
    [plain.replace('3.5', 'far'), 'line 5, column "a": "far" is not a number'],
    [plain.replace('3.5', '"3,500"'), '"3,500" may have decimals or thousands'],
    [plain.replace('3.5', '3,5'), 'line 5 has 4 cells'],
    [plain.replace('3.5', '"3.5'), 'a quoted cell after line 4 is not closed'],
    [plain.replace('a,b,y', 'a,b,z'), 'there is no column "y"; line 1 has "a", "b", "z"'],
    [plain.replace('a,b,y', 'a,a,y'), '2 columns are named "a"'],
    [plain.replace(/stay|go/g, '1').replace(/1$/, 'l'), 'line 13, column "y": "l" is not a number'],
    [plain.replaceAll('stay', 'go'), '"y" is "go" in every row'],
    ['a,y\n1,2', 'needs at least 10'],
  ])('is refused with the cause: %#', (text, error) => {
    expect(() => read(text)).toThrow(error);
  });
});

describe('marchfield learn', { timeout: 120_000 }, () => {
  it('writes a mind that runs as it is, the same for one seed', async () => {
    const { stdout, stderr } = await learn(duelRows(), '--target', 'outcome');
    expect(Number(/On 200 held-out rows it is right for ([\d.]+)%/.exec(stderr)[1])).toBeGreaterThan(85);
    expect((await learn(duelRows(), '--target', 'outcome')).stdout).toBe(stdout);
    expect((await learn(duelRows(), '--target', 'outcome', '--seed', '2')).stdout).not.toBe(stdout);
    const world = await stage();
    await world.call('minds.define', { texts: [stdout] });
    await world.spawn({ id: 1, at: [5, 5], mind: 'outcome' });
    await world.write({ health: 100, enemyHealth: 20 }, { agent: 1 });
    expect(await world.signals(10)).toEqual(['win']);
    await world.write({ health: 15, enemyHealth: 100 }, { agent: 1 });
    expect(await world.signals(10)).toEqual(['lose']);
  });

  it('does not count the rows that it fitted', async () => {
    const random = seededRandom(1);
    const noise = csv('a,b,y', 500, () => `${random()},${random()},${random() < 0.5}`);
    const { stderr } = await learn(noise, '--target', 'y', '--depth', '10');
    expect(Number(/right for ([\d.]+)%/.exec(stderr)[1])).toBeLessThan(62);
  });

  it('puts a network into a mind, and leaves the rest of it', async () => {
    const file = join(temporaryFolder(), 'mind.yaml');
    writeFileSync(file, '# Mine.\nname: m\nroot: { type: set, key: world.out, value: [model, y] }\n');
    const rows = csv('a,y', 100, (row) => `${row},${1000 + 5 * row}`);
    const flags = ['--target', 'y', '--type', 'network', '--steps', '300', '--into', file];
    expect((await learn(rows, ...flags)).stderr).toMatch(
      /^Fitted a network.*\nOn 20 held-out rows it is off by \d\.?\d* on.*\n$/,
    );
    const text = readFileSync(file, 'utf8');
    expect(text).toMatch(/^# Mine/);
    await learn(rows, ...flags);
    expect(readFileSync(file, 'utf8')).toBe(text);
    const world = await stage();
    await world.call('minds.define', { texts: [text] });
    await world.spawn({ id: 1, at: [5, 5], mind: 'm' });
    await world.write({ a: 40 }, { agent: 1 });
    await world.step(5);
    expect(Math.abs((await world.read()).out - 1200)).toBeLessThan(10);
  });
});
