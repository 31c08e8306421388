import { describe, expect, it } from 'vitest';
import { generateHills } from '../../../maps/hills.js';
import { FrameMerger } from '../../../src/client/frame-merger.js';
import { Mirror } from '../../../src/client/mirror.js';
import { seededRandom } from '../../../src/core/random.js';
import { classOfLayer } from '../../../src/nav/nav-map.js';
import { CHEST_SHARE, EYE_SHARE } from '../../../src/nav/sight/sight.js';
import { Vector3 } from '../../../src/nav/vector.js';
import { plainFrame } from '../../../src/protocol/frames.js';
import { runs } from '../../support/arbitrary-calls.js';
import { move, startEngine, worldOn } from '../../support/engine.js';
import { range, rowsWhere } from '../../support/oracle.js';
import { recordingReader } from '../../support/readers.js';

const open = (width, height) => rowsWhere(width, height, () => '.');
const SIGNS = { visible: 'o', explored: '-', unexplored: ' ' };

/** `o` is visible, `-` explored and a space unexplored. */
async function pictureOf(world, team = 1) {
  const { width, height, rowBytes, explored, visible } = await world.call('fog.get', { team });
  const has = (bits, x, y) => (bits[y * rowBytes + (x >> 3)] >> (x & 7)) & 1;
  return rowsWhere(width, height, (x, y) => (has(visible, x, y) ? 'o' : has(explored, x, y) ? '-' : ' '));
}

async function fogged(source, ...agents) {
  const world = await worldOn(source);
  await world.spawn(...agents.map((agent, id) => ({ id, team: 1, ...agent })));
  await world.call('fog.set', { teams: [1, 2], rate: 20 });
  return world;
}

describe("a team's cells", () => {
  it('are visible within sight, and stay explored', async () => {
    const world = await fogged(open(9, 5), { at: [2.5, 2.5], sight: 2 });
    await world.set({ id: 0, at: [5.9, 2.1] });
    await world.step();
    expect(await pictureOf(world)).toEqual(['  -  o   ', ' ---ooo  ', '---ooooo ', ' ---ooo  ', '  -  o   ']);
    expect((await pictureOf(world, 2)).join('').trim()).toBe('');
  });

  it('show the walls of a room and the far side of water, and nothing behind trees', async () => {
    const world = await fogged(['#########', '#..W..T..', '#########', '.........'], { at: [1.5, 1.5] });
    expect(await pictureOf(world)).toEqual([' ooooo   ', 'ooooooo  ', ' ooooo   ', '         ']);
  });

  it('show a building and not what is behind it, until its door opens for the team', async () => {
    const world = await fogged(open(9, 1), { at: [0.5, 0.5] }, { at: [0.5, 0.5], team: 2, solid: false });
    await world.add({
      id: 1,
      box: [
        [3, 0],
        [6, 1],
      ],
    });
    await world.step();
    expect(await pictureOf(world)).toEqual(['oooooo---']);
    await world.batch('doors.set', { doors: [{ id: 1, open: [1] }] });
    await world.step();
    expect([await pictureOf(world), await pictureOf(world, 2)]).toEqual([['ooooooooo'], ['oooooo---']]);
  });

  it("have an ally's sight, a field of view and an observer's circle, and nothing from inside a carrier", async () => {
    const world = await fogged(
      ['..........#.........'],
      { at: [2.5, 0.5], sight: 2, heading: [1, 0], fieldOfView: 1 },
      { at: [17.5, 0.5], sight: 1, team: 2 },
    );
    await world.batch('teams.set', { teams: [1, 2].map((team) => ({ team, friendly: [3 - team] })) });
    await world.batch('observers.set', { observers: [{ id: 1, at: [9.5, 0.5], near: 2, team: 1 }] });
    await world.step();
    expect(await pictureOf(world)).toEqual(['  ooo  ooooo    ooo ']);
    await world.batch('agents.mount', { riders: [{ agent: 1, carrier: 0, inside: true }] });
    await world.step();
    expect(await pictureOf(world)).toEqual(['  ooo  ooooo    --- ']);
  });

  it('are the same when the viewsheds are too large to be kept all at once', async () => {
    const world = await fogged(
      rowsWhere(1024, 1024, (x) => (x % 4 === 3 ? '#' : '.')),
      ...range(300).map((id) => ({
        at: [4 * (id % 256) + 1.5, id + 0.5],
        sight: id === 5 ? 1 : 1e9,
        team: id === 7 ? 2 : 1,
      })),
    );
    await world.step();
    const hidden = [...(await pictureOf(world))[600]].flatMap((sign, x) => (sign === 'o' ? [] : [x]));
    expect(hidden).toEqual([]);
    await world.batch('agents.remove', { ids: [261, 263, 255] });
    await world.step();
    const lost = [...(await pictureOf(world))[600]].flatMap((sign, x) => (sign === 'o' ? [] : [x]));
    expect(lost).toEqual([20, 21, 22, 28, 29, 30, 1020, 1021, 1022, 1023]);
  });

  it('are updated at their rate, the teams in turn', async () => {
    const world = await worldOn(open(9, 9));
    expect(await world.call('fog.set', { teams: [7, 3, 7], rate: 4 })).toEqual({ period: 5, rate: 4 });
    await world.step(12);
    const ticks = await Promise.all([3, 7].map(async (team) => (await world.call('fog.get', { team })).tick));
    expect([ticks, (await world.stats()).fogTeams]).toEqual([
      [10, 9],
      [3, 7],
    ]);
  });

  it('are in the hash, and leave no trace in a world that has given them up', async () => {
    const [world, twin] = [await worldOn(open(9, 9)), await worldOn(open(9, 9))];
    await world.call('fog.set', { teams: [1] });
    expect(await world.hash()).not.toBe(await twin.hash());
    await world.call('fog.set', { teams: [] });
    expect(await world.hash()).toBe(await twin.hash());
  });

  it('are refused on a map that is no grid, and for a team that has not asked', async () => {
    for (const [source, kind] of [
      [{ as: 'mesh' }, 'is a navmesh'],
      [{ hex: {} }, 'has hexagons'],
    ]) {
      const world = await worldOn({ rows: open(9, 9), ...source });
      await expect(world.call('fog.set', { teams: [1] })).rejects.toThrow(new RegExp(`^badParams: .*grid.* ${kind}`));
    }
    const world = await fogged(open(9, 9));
    await expect(world.call('fog.get', { team: 3 })).rejects.toThrow(/^unknownFog: team 3/);
    await expect(world.call('subscribe', { team: 3, fog: true })).rejects.toThrow(/^unknownFog: team 3/);
    await expect(world.call('subscribe', { fog: true })).rejects.toThrow(/^badParams: fog/);
    await expect(world.call('fog.set', { teams: range(33) })).rejects.toThrow(/limit fogTeams/);
  });

  it('are carried over to another grid by position, and dropped on a navmesh', async () => {
    const old = await fogged(open(6, 1), { at: [0.5, 0.5], sight: 1 });
    await old.set({ id: 0, at: [4.5, 0.5] });
    await old.step();
    const { data } = await old.call('world.snapshot');
    const carriedTo = async (source) => {
      const engine = await startEngine();
      await engine.call('map.load', { name: old.name, ...source });
      await engine.call('world.restore', { world: 'new', data, remap: true });
      return engine.attach('new');
    };
    const finer = await carriedTo({ rows: open(16, 3), cellSize: 0.5, origin: [-1, 0] });
    expect(await pictureOf(finer)).toEqual(['  ----  oooooo  ', '  ----  oooooo  ', '                ']);
    await finer.step();
    expect((await (await carriedTo({ rows: open(6, 1), as: 'mesh' })).stats()).fogTeams).toEqual([]);
  });
});

describe('a stream of fog', () => {
  it('keeps a mirror as the bitmaps are, whether packed, plain, merged or held up', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: rowsWhere(100, 90, (x, y) => (x % 9 === 0 && y % 7 < 3 ? '#' : '.')) });
    await world.spawn(...range(6).map((id) => ({ id, team: 1, speed: 9, at: [3.5, 4.5 + 14 * id] })));
    await world.call('fog.set', { teams: [1] });
    await world.order(...range(6).map((id) => move([id], [95, 85 - 14 * id])));
    const readers = [recordingReader(), recordingReader(), recordingReader(0)];
    const options = [{}, { format: 'plain', agents: false, events: 'none' }, {}];
    for (const [index, reader] of readers.entries())
      await world.call('subscribe', { team: 1, fog: true, ...options[index] }, { reader });
    const mirrors = readers.map(() => new Mirror());
    for (let round = 0; round < 6; round++) {
      await world.step(17);
      readers[2].drain(1);
      const [packed, plain, late] = readers.map((reader) => reader.takeFrames());
      expect(packed.filter(({ fog }) => fog).length).toBeLessThan(6);
      const merger = new FrameMerger();
      for (const frame of packed) merger.add(plainFrame(frame));
      mirrors[0].apply({ ...merger.result(), number: round + 1 });
      for (const frame of plain) mirrors[1].apply(frame);
      for (const frame of late) mirrors[2].apply(frame);
      const expected = await pictureOf(world);
      for (const { fog } of mirrors) expect(rowsWhere(100, 90, (x, y) => SIGNS[fog.stateAt(x, y)])).toEqual(expected);
    }
  });

  it('has the documented bytes, and ends when the fog is given up', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: open(40, 3) });
    await world.spawn({ id: 1, team: 1, at: [32.5, 2.5], sight: 1 });
    await world.call('fog.set', { teams: [1] });
    const { subscription } = await world.call('subscribe', { team: 1, fog: true, push: false });
    const { width, height, word, visible } = (await engine.call('frames.pull', { subscription })).fog;
    expect([width, height, word.toString('hex'), visible.toString('hex')]).toEqual([
      40,
      3,
      '030000000400000005000000',
      '010000000000008003000000',
    ]);
    await world.call('fog.set', { teams: [2] });
    expect(await engine.call('frames.pull', { subscription })).toMatchObject({ ended: 'fogRemoved' });
  });
});

/** By the test of sight alone, with a ray from every viewer to every cell in its range. */
function visibleByRays({ agents, dynamicMap }, ownTeam) {
  const { team, sight: sights, height: heights, layer, position } = agents.columns;
  const sight = dynamicMap.sight();
  const { hides, occluders } = sight.scenery;
  const { width, height, types } = occluders;
  const pointOver = (x, y, rise) => sight.above(new Vector3().set(x + 0.5, y + 0.5, 0), rise, new Vector3());
  const sees = (slot, x, y) => {
    const [column, row] = [Math.floor(position[3 * slot]), Math.floor(position[3 * slot + 1])];
    const classes = 1 << classOfLayer(layer[slot]);
    if (x === column && y === row) return true;
    if ((x - column) ** 2 + (y - row) ** 2 > sights[slot] ** 2 || hides[types[y * width + x]] & classes) return false;
    const [eye, chest] = [pointOver(column, row, EYE_SHARE * heights[slot]), pointOver(x, y, CHEST_SHARE * 2)];
    const centre = { minX: chest.x, minY: chest.y, maxX: chest.x, maxY: chest.y };
    const mayBeCovered = sight.obstaclesIn(centre, ownTeam, classes).length > 0;
    return sight[mayBeCovered ? 'seesPlace' : 'sees'](eye, chest, ownTeam, classes);
  };
  const viewers = agents.liveSlots().filter((slot) => team[slot] === ownTeam);
  const seen = rowsWhere(width, height, (x, y) => (viewers.some((slot) => sees(slot, x, y)) ? 'o' : ' '));
  const isWall = (x, y) => hides[types[y * width + x]] !== 0;
  const isSeen = ([x, y]) => seen[y]?.[x] === 'o';
  const beside = (x, y) => [
    [x - 1, y],
    [x + 1, y],
    [x, y - 1],
    [x, y + 1],
  ];
  return rowsWhere(width, height, (x, y) => (isWall(x, y) && beside(x, y).some(isSeen) ? 'o' : seen[y][x]));
}

const { seed: FIRST_SEED, numRuns } = runs(24);

it.each(range(numRuns))('the cells are those that the test of sight gives, as things change: %i', async (run) => {
  const random = seededRandom(FIRST_SEED + run);
  const below = (count) => Math.floor(random() * count);
  const [width, height] = run % 3 === 2 ? [80, 80] : [20 + below(80), 20 + below(120)];
  const density = [0.01, 0.1, 0.3][below(3)];
  const source =
    run % 3 === 2
      ? {
          data: generateHills(width, 3 + below(14), run),
          fileName: 'h.png',
          heights: { range: 2 + below(14), maxSlope: 80 },
        }
      : { rows: rowsWhere(width, height, () => (random() < density ? '##TW'[below(4)] : '.')) };
  const engine = await startEngine();
  const world = await engine.world(source);
  // Often on a cell's corner or centre, where lines graze.
  const anywhere = () => [width, height].map((side) => below(side) + [0, 0.5, random()][below(3)]);
  const shapeAt = ([x, y]) =>
    [
      { circle: { at: [x, y], radius: 0.5 + below(4) } },
      {
        box: [
          [x, y],
          [x + 1 + below(6), y + 1 + below(6)],
        ],
      },
      {
        polygon: [
          [x, y],
          [x + 9, y + 9],
          [x + 8, y + 9.5],
        ],
      },
    ][below(3)];
  const kinds = [
    {},
    {},
    { height: 1.6 },
    { height: 3 },
    { opaque: false },
    { open: [1] },
    { cost: 2, opaque: true },
    { classes: ['air'] },
  ];
  const bodies = range(9).map((id) => ({
    id,
    team: 1 + (id % 2),
    at: anywhere(),
    sight: [0.5 + random(), 10, 15.9, 3 + 20 * random(), 70][below(5)],
    height: [2, 2, 0.5, 6][below(4)],
    speed: 8,
    ...(id === 8 && { class: 'air' }),
  }));
  await world.call('agents.spawn', { agents: bodies });
  await world.call('fog.set', { teams: [1, 2], rate: 20 });
  for (let round = 0; round < 4; round++) {
    const ids = range(run % 2 === 0 ? 0 : 8).map((index) => 8 * round + index);
    await world.add(...ids.map((id) => ({ id, ...shapeAt(anywhere()), ...kinds[below(kinds.length)] })));
    await world.call('obstacles.remove', { ids: [below(8 * round + 1), below(8 * round + 1)] });
    await world.call('doors.set', { doors: [{ id: below(8 * round + 1), open: [true, false, [2]][below(3)] }] });
    await world.call('orders.submit', { orders: range(4).map((id) => move([id], anywhere())) });
    await world.step(6);
    for (const team of [1, 2]) {
      const visible = (await pictureOf(world, team)).map((row) => row.replaceAll('-', ' '));
      expect(visible).toEqual(visibleByRays(engine.context.worlds.get(world.name).world, team));
    }
  }
});
