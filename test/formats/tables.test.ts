import { describe, expect, it } from 'vitest';
import { loadFile } from '../support/map-files.js';

describe('a table', () => {
  it.each([
    '1,1,255\n1,9,1\n',
    'sep=;\r\n1;1,0;255\r\n1;9;1\r\n;;\r\n',
    '\ufeff1\t1\t255\t\n1\t9\t1\t',
    '"Keep, west; v2"\n\n"1","1","255"\n1, 9, 1\n',
    'A,B,C\n\n1,1,inf\n1,9,1',
    ',,,\n,1,1,255\n,1,9,1',
    ',0,1,2\n0,1,1,255\n1,1,9,1',
    ',A,B,C\n1,1,1,255\n2,1,9,1',
    '1.0e+00 1.0e+00 2.55e+02\n  1 9   1',
    Buffer.from('\ufeff1\t1\t255\r\n1\t9\t1', 'utf16le'),
  ])('is read from %j', async (text) => {
    expect((await loadFile('a.csv', text)).rows).toEqual(['..#', '.9.']);
  });

  it('takes its own symbols from the legend', async () => {
    const legend = { 0: {}, 1: { cost: 255 }, X: { type: 'mud', cost: 3 }, '': { cost: 2 } };
    const { rows, types } = await loadFile('a.csv', ',,\n0.0,1,X\n', { legend });
    expect([rows, types.slice(3)]).toEqual([
      ['222', '.#3'],
      ['ground', 'wall', 'mud'],
    ]);
  });

  it('warns of what it leaves out, and of what may be numbering', async () => {
    const { warnings } = await loadFile('a.csv', 'Keep\n1,2,3,4,5\n2,1,1,1,1');
    expect(warnings.join()).toMatch(/heading: line 1.*line 2 was read as costs.*first column/);
  });

  it.each([
    ['1,1,1\n1,l,1', /^badMap: line 2, column 2: "l"/],
    ['0,1\n1,0', /^badMap: line 1, column 1: "0".*legend/],
    ['X,X\n1,1', /^badMap: line 1, column 1: "X"/],
    ['1,1.5', /"1.5" is not a whole cost/],
    ['1;1.000', /"1.000" is not/],
    ['1,256', /"256" is not/],
    ['1,,1', /column 2: an empty cell/],
    ['1;1\n1;1\n1', /^badMap: line 3: the row has 1 cells, and that in line 1 has 2/],
    ['1,"1\n1,1', /^badMap: line 1: a quoted cell/],
    ['Keep', /no row of costs/],
    ['1\n'.repeat(4097), /^tooLarge: .*gridSide/],
  ])('is refused with the cause (%#)', async (text, error) => {
    await expect(loadFile('a.csv', text)).rejects.toThrow(error);
  });
});

describe('text rows', () => {
  it('may have any line ends, and spaces that the legend explains', async () => {
    expect((await loadFile('a.txt', '\n.#  \r\n9.\r\n\r\n')).rows).toEqual(['.#', '9.']);
    expect((await loadFile('a.txt', ' #\n# \n', { legend: { ' ': {} } })).rows).toEqual(['.#', '#.']);
  });

  it('are refused by their line', async () => {
    await expect(loadFile('a.txt', '\n..\n.\n')).rejects.toThrow('badMap: line 3 has 1 cells, and line 2 has 2');
    await expect(loadFile('a.txt', '..', { legend: { ab: {} } })).rejects.toThrow('legend: "ab" is not one letter');
  });
});
