import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { generateRows } from '../../maps/generators.js';
import { TileStore } from '../../src/nav/flow/tile-store.js';
import { details, followers, ground, march, muster, tally } from '../support/armies.js';
import { move, startEngine } from '../support/engine.js';
import { range } from '../support/oracle.js';

const ARMY = 49;
const GOAL = [180.5, 20.5];
const GHOST = { solid: false };
const OPEN = ground(192, 64);
/** A wall across the way, to be passed in the south. */
const BEND = ground(192, 96, [140, 0, 144, 60]);
/** A wall with a gate on the straight way, and another two sectors to the south. */
const GATES = ground(192, 128, [100, 0, 104, 128], [100, 16, 104, 24, '.'], [100, 110, 104, 120, '.']);
const NEAR_GATE = [
  [100, 16],
  [104, 24],
];
const SPLIT = ground(192, 64, [100, 0, 104, 64]);

const box = (id, left, top, right, bottom, more = {}) => ({
  id,
  box: [
    [left, top],
    [right, bottom],
  ],
  ...more,
});
const distance = ([x, y], [toX, toY]) => Math.hypot(x - toX, y - toY);
const furthest = (agents, point) => Math.max(...agents.map(({ at }) => distance(at, point)));
const tiles = async (world) => (await world.stats()).flowTiles;
const isNorth = ({ y }) => y < 64;
const isOnField = ({ onField }) => onField;

/** Landmarks take longer to measure than most of these marches do. */
async function worldOn(source) {
  return (await startEngine()).world({ landmarks: 1, ...(Array.isArray(source) ? { rows: source } : source) });
}

async function army(rows, traits = {}) {
  const world = await worldOn(rows);
  return { world, ids: await muster(world, ARMY, [6, 16], traits) };
}

async function marching(rows, traits = {}) {
  const { world, ids } = await army(rows, traits);
  await world.order(move(ids, GOAL));
  await world.step(4);
  return { world, ids };
}

describe('the choice of a field', () => {
  it.each([
    [40, {}, 40],
    [39, {}, 0],
    [1, { routing: 'flow' }, 1],
    [60, { routing: 'path' }, 0],
    [60, { formation: 'box' }, 0],
    [60, { formation: 'box', routing: 'flow' }, 60],
    [60, { formation: 'keep', routing: 'flow' }, 0],
  ])('for %i agents with %j puts %i on one', async (count, style, expected) => {
    const world = await worldOn(BEND);
    await world.order(move(await muster(world, count, [6, 16]), GOAL, style));
    await world.step(4);
    expect(await followers(world)).toBe(expected);
    expect((await details(world)).every(({ state }) => state === 'moving')).toBe(true);
  });

  it.each([
    ['on a navmesh', { rows: BEND, as: 'mesh' }, {}],
    ['for agents that cover more than a cell in a tick', BEND, { speed: 30 }],
  ])('falls on routes %s', async (_, source, traits) => {
    const { world } = await marching(source, traits);
    expect(await followers(world)).toBe(0);
    expect((await march(world)).outcomes).toEqual({ arrived: ARMY });
  });
});

describe('an army on a field', () => {
  it('needs tiles only along its way, and stands apart and at rest round the goal', async () => {
    const { world } = await marching(GATES);
    expect(await world.stats()).toMatchObject({ flowFields: 1, flowTiles: { built: 6, evicted: 0 } });
    const { outcomes, agents, crossings } = await march(world, 150);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(crossings.every(isOnField)).toBe(true);
    expect(furthest(agents, GOAL)).toBeLessThan(7);
    await world.step(80);
    const rested = await world.agents();
    const gaps = rested.flatMap(({ at }, index) => rested.slice(0, index).map((other) => distance(at, other.at)));
    expect(Math.min(...gaps)).toBeGreaterThan(0.7);
    expect(await world.stats()).toMatchObject({ flowFields: 0, awakeAgents: 0 });
  });

  it.each([
    [true, 1],
    [false, 2],
  ])('with keepTogether %s passes a rock on %i side(s)', async (keepTogether, sides) => {
    const world = await worldOn(ground(192, 128, [80, 50, 110, 78]));
    await world.order(move(await muster(world, 100, [10, 59]), [180, 64], { keepTogether }));
    const { outcomes, crossings } = await march(world, 95);
    expect(outcomes).toEqual({ arrived: 100 });
    expect(new Set(crossings.map(isNorth)).size).toBe(sides);
  });

  const mixed = (id) => ({ radius: id % 7 === 0 ? 1.4 : 0.4 });

  it.each([
    [true, 0],
    [false, 42],
  ])(
    'of mixed sizes with keepTogether %s sends %i through a gap that only the slim fit',
    async (keepTogether, slim) => {
      const world = await worldOn(GATES);
      await world.add(box(1, 100, 16, 104, 22));
      await world.order(move(await muster(world, ARMY, [6, 10], mixed, { pitch: 3 }), GOAL, { keepTogether }));
      const { outcomes, crossings } = await march(world, 102);
      expect(outcomes).toEqual({ arrived: ARMY });
      expect(crossings.filter(isNorth)).toHaveLength(slim);
    },
  );

  it('of mixed sizes keeps together when a building leaves room for the slim only', async () => {
    const world = await worldOn(GATES);
    await world.order(move(await muster(world, ARMY, [6, 10], mixed, { pitch: 3 }), GOAL));
    await world.step(10);
    await world.add(box(1, 100, 16, 104, 22));
    const { outcomes, crossings } = await march(world, 102);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(crossings.filter(isNorth)).toHaveLength(0);
  });

  it.each([true, false])('gathers from all over a dungeon with keepTogether %s', async (keepTogether) => {
    const world = await worldOn(generateRows('dungeon', 128, 2));
    const random = async (queries) => (await world.call('points.random', { radius: 0.4, queries })).points;
    const [to] = await random([{}]);
    const starts = await random(range(60).map(() => ({ around: to, within: 200 })));
    await world.spawn(...starts.map((at, id) => ({ id, at, speed: 10 })));
    await world.order(move(range(60), to, { keepTogether }));
    await world.step(4);
    expect(await followers(world)).toBeGreaterThan(50);
    const { outcomes, agents } = await march(world);
    expect(outcomes).toEqual({ arrived: 60 });
    expect(furthest(agents, to)).toBeLessThan(14);
  });

  it('goes round dear ground', async () => {
    const { world } = await marching(ground(192, 96, [60, 0, 130, 50, '9']));
    const { outcomes, crossings } = await march(world, 95);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(Math.min(...crossings.map(({ y }) => y))).toBeGreaterThan(46);
  });

  it('marches at the pace of its slowest, and forms a line that faces as told', async () => {
    const world = await worldOn(OPEN);
    const ids = await muster(world, 9, [100, 30], (id) => ({ speed: id === 0 ? 5 : 10 }));
    await world.order(move(ids, [170, 32], { routing: 'flow', formation: 'line', facing: [1, 0], march: true }));
    await world.step(60);
    const underWay = await details(world);
    expect(underWay.every(isOnField)).toBe(true);
    expect(Math.max(...underWay.map(({ velocity }) => Math.hypot(...velocity)))).toBeLessThan(5.5);
    expect((await march(world)).outcomes).toEqual({ arrived: 9 });
    await world.step(20);
    for (const { at, heading } of await world.agents()) {
      expect(Math.abs(at[0] - 170)).toBeLessThan(1);
      expect(heading).toEqual([1, 0]);
    }
  });
});

describe('the goal of a field', () => {
  it('may be an area, which all end in', async () => {
    const { world, ids } = await army(BEND);
    await world.order({ type: 'move', agents: ids, area: { circle: { at: [170, 30], radius: 12 } } });
    const { outcomes, agents, crossings } = await march(world, 100);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(crossings.every(isOnField)).toBe(true);
    // Those who come later may push one that has arrived out by its own width.
    expect(furthest(agents, [170, 30])).toBeLessThan(12.8);
  });

  it('may be a building, which all stand by', async () => {
    const { world, ids } = await army(BEND);
    await world.add({ id: 7, circle: { at: [170, 30], radius: 8 } });
    await world.order({ type: 'move', agents: ids, obstacle: 7 });
    const { outcomes, agents } = await march(world);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(furthest(agents, [170, 30])).toBeLessThan(14);
  });

  it('may be out of reach for some, who stop as near as they can', async () => {
    const { world, ids } = await army(SPLIT);
    const across = await muster(world, 9, [120, 40], {}, { firstId: 100 });
    await world.order(move([...ids, ...across], GOAL));
    const { outcomes, agents } = await march(world);
    expect(outcomes).toEqual({ partial: ARMY, arrived: 9 });
    expect(furthest(agents.slice(0, ARMY), [100, GOAL[1]])).toBeLessThan(10);
  });

  it('rebuilds few tiles when it moves a little, and none when it comes back', async () => {
    const { world, ids } = await marching(ground(320, 96, [260, 0, 264, 60], [260, 62, 264, 96]), { speed: 0.1 });
    const builtFor = async (to) => {
      const { built } = await tiles(world);
      await world.order(move(ids, to));
      await world.step(4);
      return (await tiles(world)).built - built;
    };
    const first = await builtFor([300.5, 20.5]);
    expect(await builtFor([302.5, 22.5])).toBeLessThan(first / 2);
    expect(await builtFor([300.5, 20.5])).toBe(0);
  });

  it.each([
    ['round a wall', BEND, []],
    ['over a link', SPLIT, [{ id: 1, kind: 'teleporter', from: [60, 20], to: [110, 20] }]],
  ])('may move every tick, and is chased %s', async (_, rows, links) => {
    const { world, ids } = await army(rows, GHOST);
    await world.batch('links.add', { links });
    const events = [];
    for (let tick = 0; tick < 200; tick++) {
      await world.order(move(ids, [180, 10 + tick / 10]));
      events.push(...(await world.step()));
    }
    expect(Math.min(...(await world.agents()).map(({ at }) => at[0]))).toBeGreaterThan(80);
    expect((await world.stats()).flowFields).toBeLessThanOrEqual(1);
    events.push(...(await march(world)).events);
    expect(tally(events)).toEqual({ cancelled: 199 * ARMY, arrived: ARMY });
  });
});

describe('an edit', () => {
  it('off the way builds no tile, and one on it builds few and plans nothing', async () => {
    const { world } = await marching(BEND);
    const before = await world.stats();
    await world.add(box(1, 10, 80, 14, 84));
    await world.step(4);
    expect(await tiles(world)).toEqual(before.flowTiles);
    await world.add(box(2, 78, 38, 82, 44));
    await world.step(4);
    const { flowTiles, routes } = await world.stats();
    expect(flowTiles.built - before.flowTiles.built).toBe(1);
    expect(routes.planned).toBe(before.routes.planned);
    expect((await march(world)).outcomes).toEqual({ arrived: ARMY });
  });

  it('that lengthens the way is not taken for a stall where the army enters its sector', async () => {
    const world = await worldOn(ground(192, 32, [170, 0, 172, 28]));
    await world.order(move(await muster(world, ARMY, [40, 20], { ...GHOST, speed: 1.5 }), [180, 4]));
    await world.step(4);
    await world.add(box(1, 65, 16, 68, 30));
    await world.step(450);
    expect(await followers(world)).toBe(ARMY);
    expect((await world.stats()).routes.planned).toBe(ARMY);
  });

  it.each([1, 2, 20])('that shuts the way %i ticks after the order sends all round, on a field', async (ticks) => {
    const { world, ids } = await army(GATES);
    await world.order(move(ids, GOAL));
    await world.step(ticks);
    await world.add({ id: 1, box: NEAR_GATE });
    const { outcomes, crossings } = await march(world, 102);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(crossings.filter(isOnField)).toHaveLength(ARMY);
  });

  it.each([1, 2, 20])('that opens a short way %i ticks after the order sends all through it', async (ticks) => {
    // The wall is on a border between sectors, so no one tile has both its sides.
    const world = await worldOn(ground(192, 128, [96, 0, 100, 16], [96, 24, 100, 110]));
    await world.add(box(1, 96, 16, 100, 24));
    await world.order(move(await muster(world, ARMY, [84, 8]), [170, 20]));
    await world.step(ticks);
    await world.batch('doors.set', { doors: [{ id: 1, open: true }] });
    const { outcomes, crossings } = await march(world, 102);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(crossings.filter(isNorth)).toHaveLength(ARMY);
  });

  it.each([1, 2, 20])('that opens the only way %i ticks after the order brings all there on a field', async (ticks) => {
    const { world, ids } = await army(OPEN);
    await world.add(box(1, 100, 0, 104, 64));
    await world.order(move(ids, GOAL));
    await world.step(ticks);
    await world.clear(1);
    const { outcomes, crossings } = await march(world, 130);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(crossings.filter(isOnField)).toHaveLength(ARMY);
  });

  it.each([1, 2, 20])('that shuts a door to one of two teams %i ticks after the order parts them', async (ticks) => {
    const { world, ids } = await army(GATES, (id) => ({ team: id % 2 }));
    await world.order(move(ids, GOAL));
    await world.step(ticks);
    await world.add({ id: 1, box: NEAR_GATE, open: [0] });
    const { outcomes, crossings } = await march(world, 102);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(crossings.filter(isNorth)).toHaveLength(25);
    expect(crossings.filter(isOnField)).toHaveLength(ARMY);
  });

  it.each([1, 20, 325])('that covers the goal after %i ticks leaves all beside the building', async (ticks) => {
    const { world, ids } = await army(OPEN);
    await world.order(move(ids, GOAL));
    await world.step(ticks);
    await world.add(box(1, 176, 16, 185, 25));
    const { outcomes, agents } = await march(world);
    expect(outcomes).toEqual({ partial: ARMY });
    expect(furthest(agents, GOAL)).toBeLessThan(14);
  });

  it('that covers the goal for a while changes nothing in the end', async () => {
    const { world } = await marching(OPEN);
    await world.add(box(1, 176, 16, 185, 25));
    await world.step(20);
    await world.clear(1);
    const { outcomes, agents } = await march(world);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(furthest(agents, GOAL)).toBeLessThan(7);
  });

  it('in every tick does not hold the army up', async () => {
    const { world } = await marching(BEND);
    for (let tick = 0; tick < 200; tick++) {
      await (tick % 2 ? world.clear(1) : world.add(box(1, 138, 58, 146, 66)));
      await world.step();
    }
    expect(Math.min(...(await world.agents()).map(({ at }) => at[0]))).toBeGreaterThan(80);
    expect((await march(world)).outcomes).toEqual({ arrived: ARMY });
  });

  it('that covers members moves them out, and they stay on the field', async () => {
    const { world } = await marching(BEND);
    await world.add(box(1, 8, 18, 12, 22));
    await world.step(4);
    expect(await followers(world)).toBe(ARMY);
  });

  it('that adds a link takes an army that was cut off across it', async () => {
    const { world } = await marching(SPLIT);
    await world.batch('links.add', { links: [{ id: 1, from: [97, 20], to: [107, 20] }] });
    const { outcomes, events } = await march(world);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(events.filter(({ type }) => type === 'linkLeft')).toHaveLength(ARMY);
  });
});

describe('the members of a field', () => {
  it('get a tile where the crowd pushes them off the route', async () => {
    const world = await worldOn(OPEN);
    await world.spawn(...range(100).map((id) => ({ id, at: [10, 31.5], speed: 10 })));
    await world.order(move(range(100), [180, 31.5]));
    await world.step(60);
    const agents = await details(world);
    expect(agents.filter(({ at }) => at[1] > 32).length).toBeGreaterThan(10);
    expect(agents.every(isOnField)).toBe(true);
    expect((await march(world)).outcomes).toEqual({ arrived: 100 });
  });

  async function atHeldGate() {
    const world = await worldOn(ground(192, 64, [100, 0, 102, 18], [100, 20, 102, 36], [100, 44, 102, 64]));
    await world.order({ type: 'hold', agents: await muster(world, 4, [100, 18], { team: 1 }, { firstId: 100 }) });
    await world.spawn({ id: 0, at: [96, 19], speed: 5 });
    return world;
  }

  it('go round agents on hold who block their gate', async () => {
    const world = await atHeldGate();
    await world.order(move([0], GOAL, { routing: 'flow' }));
    const { outcomes, crossings } = await march(world, 104);
    expect(outcomes).toEqual({ arrived: 1 });
    expect(crossings[0].y).toBeGreaterThan(30);
  });

  it('arrive when the places are handed out while they go round others', async () => {
    const world = await atHeldGate();
    const ahead = await muster(world, 4, [120, 18], {}, { firstId: 1 });
    await world.order(move([0, ...ahead], GOAL, { routing: 'flow' }));
    expect(tally(await world.step(800))).toEqual({ arrived: 5 });
  });

  it.each([1, 2, 20])('may be removed, stopped, moved or resized %i ticks after the order', async (ticks) => {
    const { world, ids } = await army(BEND);
    await world.order(move(ids, GOAL));
    await world.step(ticks);
    await world.batch('agents.remove', { ids: [0, 1] });
    await world.spawn({ id: 0, at: [5, 90] });
    await world.order({ type: 'stop', agents: [2] });
    await world.set({ id: 3, at: [60, 90] }, { id: 4, radius: 0.9 });
    const { outcomes, agents } = await march(world);
    expect(outcomes).toEqual({ cancelled: 3, arrived: ARMY - 3 });
    expect(agents[0].at).toEqual([5, 90]);
    expect(agents[1].at[0]).toBeLessThan(30);
    expect(furthest(agents.slice(2), GOAL)).toBeLessThan(9);
  });

  it('go on to their queued orders', async () => {
    const { world, ids } = await marching(OPEN);
    await world.order(move(ids, [150, 50], { queue: true, routing: 'flow' }));
    const { outcomes, events, agents } = await march(world);
    expect(outcomes).toEqual({ arrived: 2 * ARMY });
    expect(events.filter(({ agent }) => agent === 0).map(({ order }) => order)).toEqual([1, 2]);
    expect(furthest(agents, [150, 50])).toBeLessThan(7);
  });
});

describe('a snapshot of a flow', () => {
  it('goes on the same from every tick of planning, repair and planning again', async () => {
    const engine = await startEngine({ tileCacheMegabytes: 0 });
    const edits = { 4: box(1, 50, 16, 54, 22), 6: { id: 2, box: NEAR_GATE } };
    const play = async (world, first, between = async () => {}) => {
      for (let tick = first; tick < 12; tick++) {
        await between();
        if (edits[tick]) await world.add(edits[tick]);
        await world.step();
      }
      await world.step(30);
      return world.hash();
    };
    const world = await engine.world({ rows: GATES });
    await world.order(move(await muster(world, ARMY, [6, 16]), GOAL));
    const snapshots = [];
    const hash = await play(world, 0, async () => snapshots.push((await world.call('world.snapshot')).data));
    for (const [tick, data] of snapshots.entries()) {
      const copy = engine.attach(`copy${tick}`);
      await copy.call('world.restore', { data });
      expect(await play(copy, tick), `from tick ${tick}`).toBe(hash);
    }
  });

  it.each([
    [1, { rows: GATES }],
    [2, { rows: ground(190, 40) }],
    [20, { rows: GATES, as: 'mesh' }],
  ])('taken after %i ticks is carried over to a changed map', async (ticks, source) => {
    const { world, ids } = await army(BEND);
    await world.order(move(ids, GOAL));
    await world.step(ticks);
    const engine = await startEngine();
    await engine.call('map.load', { name: world.name, ...source });
    const copy = engine.attach('copy');
    await copy.call('world.restore', { data: (await world.call('world.snapshot')).data, remap: true });
    const { outcomes, agents } = await march(copy);
    expect(outcomes).toEqual({ arrived: ARMY });
    expect(furthest(agents, GOAL)).toBeLessThan(7);
    expect((await copy.stats()).flowFields).toBe(0);
  });
});

describe('the tile cache', () => {
  async function sendOff(engine, ticks) {
    const world = await engine.world({ rows: GATES });
    const ids = await muster(world, ARMY, [6, 16]);
    await world.order(move(ids, GOAL));
    await world.step(ticks);
    return { world, ids };
  }

  it('is shared between worlds', async () => {
    const engine = await startEngine();
    expect(await tiles((await sendOff(engine, 4)).world)).toEqual({ built: 6, reused: 0, evicted: 0 });
    expect(await tiles((await sendOff(engine, 4)).world)).toEqual({ built: 0, reused: 6, evicted: 0 });
  });

  it('evicts only tiles that nobody follows', async () => {
    const { world, ids } = await sendOff(await startEngine({ tileCacheMegabytes: 0 }), 20);
    expect((await tiles(world)).evicted).toBe(0);
    await world.order({ type: 'stop', agents: ids });
    expect(await tiles(world)).toEqual({ built: 6, reused: 0, evicted: 6 });
  });

  it.each([0, 2])('gets all its memory back from worlds destroyed at any tick, on %i workers', async (workers) => {
    const Store = workers === 0 ? TileStore : (await import('../../dist/src/nav/flow/tile-store.js')).TileStore;
    const allocate = vi.spyOn(Store.prototype, 'allocate');
    onTestFinished(() => allocate.mockRestore());
    const engine = await startEngine({ workers, tileCacheMegabytes: 0 });
    await engine.call('map.load', { name: 'gates', rows: GATES });
    for (const ticks of range(9)) {
      const world = engine.attach('doomed');
      await world.call('world.create', { map: 'gates' });
      await world.order(move(await muster(world, ARMY, [6, 16]), GOAL));
      await world.step(Math.min(ticks, 4));
      if (ticks > 4) await world.add({ id: 1, box: NEAR_GATE });
      await world.step(Math.max(0, ticks - 4));
      if (ticks === 6) await world.hash();
      await world.call('world.destroy');
    }
    await expect.poll(() => allocate.mock.contexts[0].usage).toMatchObject({ pinned: 0, cached: 0, takenBytes: 0 });
  });
});
