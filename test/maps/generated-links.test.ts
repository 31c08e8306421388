import { describe, expect, it } from 'vitest';
import { readBakedFile, writeBakedFile } from '../../src/maps/baking/file/baked-file.js';
import { surfaceFor } from '../../src/maps/loading/mesh-source.js';
import { face, floor } from '../support/baking.js';
import { move, worldOn } from '../support/engine.js';
import { linksOf, loadFile } from '../support/map-files.js';

/** Across x, from z = 0 to `depth`. */
const wall = (x: number, bottom: number, top: number, depth = 6) =>
  face([x, bottom, 0], [x, top, 0], [x, top, depth], [x, bottom, depth]);
const ledge = (height: number, depth = 6) =>
  floor(0, 0, 6, depth, height) + wall(6, 0, height, depth) + floor(6, 0, 14, depth);
const gap = (width: number, fall = 0) => floor(0, 0, 6, 6) + floor(6 + width, 0, 12 + width, 6, -fall);
const fence = (height: number, depth = 6) => floor(0, 0, 12, 6) + wall(6, 0, height, depth);
const roof = (west: number, east: number, height: number) =>
  face([west, height, 0], [east, height, 0], [east, height, 6], [west, height, 6]);

async function bakeLinks(level: string, bake: object, radius = 0.4) {
  const read = await loadFile('a.obj', level, { bake, radii: [radius] });
  const { surface } = await surfaceFor(read.source.mesh, 0, new Uint8Array());
  return { read, surface, links: linksOf(surface, read.transform) };
}

describe.each([0, 0.4, 0.9])('links for a radius of %s', (radius) => {
  it.each([
    ['a ledge within the drop', ledge(3), { maxDrop: 3 }, 'east'],
    ['a higher one', ledge(3.3), { maxDrop: 3 }, ''],
    ['a ledge within the jump', ledge(1.5), { jumpHeight: 1.5 }, 'both'],
    ['a ledge that is only for dropping', ledge(1.8), { jumpHeight: 1.5, maxDrop: 3 }, 'east'],
    ['a ledge that is only for climbing', ledge(2), { jumpHeight: 2, maxDrop: 1 }, 'west'],
    ['a balcony', floor(0, 0, 6, 6, 3) + floor(0, 0, 14, 6), { maxDrop: 4 }, 'east'],
    [
      'a cliff that leans',
      floor(0, 0, 6, 6, 6) + face([6, 6, 0], [6, 6, 6], [7.5, 0, 6], [7.5, 0, 0]) + floor(7.5, 0, 14, 6),
      { maxDrop: 7 },
      'east',
    ],
    ['a ledge with a high railing', ledge(3) + wall(6, 3, 4.5), { maxDrop: 4 }, ''],
    ['a railing within the jump', ledge(3) + wall(6, 3, 4.2), { maxDrop: 4, jumpHeight: 1.5 }, 'east'],
    ['a gap within the jump', gap(3), { jumpDistance: 3 }, 'both'],
    ['a wider one', gap(3.4), { jumpDistance: 3 }, ''],
    ['a gap, for one who only drops', gap(1), { maxDrop: 3 }, ''],
    ['a gap to lower ground', gap(3, 2), { jumpDistance: 3, maxDrop: 3 }, 'east'],
    ['the same, within the jump', gap(3, 1.2), { jumpDistance: 3, jumpHeight: 1.2 }, 'both'],
    ['a gap with a wall in it', gap(3) + wall(7.5, -5, 5), { jumpDistance: 3, jumpHeight: 2 }, ''],
    ['a gap with no headroom for an arc', gap(3) + roof(6, 9, 2.1), { jumpDistance: 3 }, ''],
    ['a gap under a high roof', gap(3) + roof(6, 9, 3), { jumpDistance: 3 }, 'both'],
    ['a fence within the jump', fence(1.4), { jumpHeight: 1.5 }, 'both'],
    ['a higher one', fence(1.7), { jumpHeight: 1.5, jumpDistance: 3 }, ''],
    ['a fence under a low roof', fence(1.4) + roof(0, 12, 3), { jumpHeight: 1.5 }, ''],
    ['a fence of rails', fence(0.3) + wall(6, 0.9, 1) + wall(6, 1.7, 1.8), { jumpHeight: 1.5 }, ''],
    ['a fence that is soon walked round', fence(1.4, 2), { jumpHeight: 1.5 }, ''],
  ])('at %s', async (_, level, abilities, expected) => {
    const { links } = await bakeLinks(level, abilities, radius);
    const ways = links.map(([from, to, twoWay]) => (twoWay ? 'both' : to[0] > from[0] ? 'east' : 'west'));
    expect([...new Set(ways)].join()).toBe(expected);
  });
});

describe('generated links', () => {
  it.each([4, 10])('lie along a ledge at a spacing of %s', async (linkSpacing) => {
    const { links } = await bakeLinks(ledge(3, 60), { maxDrop: 4, linkSpacing });
    const places = links.map(([from]) => from[2]).sort((first, second) => first - second);
    const steps = places.slice(1).map((place, at) => place - places[at]);
    expect(Math.min(...steps)).toBeGreaterThan(0.95 * linkSpacing);
    expect(Math.max(...steps, places[0], 60 - places.at(-1))).toBeLessThan(2 * linkSpacing);
  });

  it('do not pass through a slot that is narrower than the body', async () => {
    const level = floor(0, 0, 6, 6, 3) + floor(7.2, 0, 14, 6, 3) + floor(0, 0, 14, 6);
    const counts = [0.4, 0.9].map(async (radius) => (await bakeLinks(level, { maxDrop: 3 }, radius)).links.length);
    expect(await Promise.all(counts)).toEqual([expect.toSatisfy((count) => count > 0), 0]);
  });

  it('cross between the corners of two platforms', async () => {
    const { links } = await bakeLinks(floor(0, 0, 6, 6) + floor(7, 7, 13, 13), { jumpDistance: 2 }, 0);
    expect(links.map(([, , twoWay]) => twoWay)).toEqual([true]);
  });

  it.each([
    ['over a fence', fence(1.4), [2, 0, 3], 1.4],
    ['off a ledge', ledge(3), [2, 3, 3], 3],
  ])('take an agent %s, and not through it', async (_, level, at, height) => {
    const world = await worldOn({ data: Buffer.from(level), bake: { jumpHeight: 1.5, maxDrop: 4 }, radii: [0.4] });
    await world.spawn({ id: 0, at, radius: 0.4, speed: 2 });
    await world.order(move([0], [10, 0, 3]));
    const trail = [at];
    expect(await world.finish(1, 200, ([agent]) => trail.push(agent.at))).toMatchObject([{ outcome: 'arrived' }]);
    const above = trail.filter(([x]) => Math.abs(x - 6) < 0.3).map((point) => point[1]);
    expect([above.length > 3, Math.min(...above) >= height, Math.max(...above) < height + 0.3]).toEqual([
      true,
      true,
      true,
    ]);
    const strides = trail
      .slice(1)
      .map((point, tick) => Math.hypot(...point.map((value, axis) => value - trail[tick][axis])));
    expect(Math.max(...strides)).toBeLessThan(0.12);
  });

  it('are kept in a baked file', async () => {
    const { read, surface } = await bakeLinks(ledge(3), { maxDrop: 4 });
    const write = (links) => writeBakedFile({ ...read, radii: [0.4], surfaces: [{ ...surface, links }] });
    expect([...readBakedFile(write(surface.links)).surfaces[0].links]).toEqual([...surface.links]);
    expect(() => readBakedFile(write(surface.links.with(8, 7)))).toThrow('link 0 has');
  });

  it.each([
    ['applies only with', { linkSpacing: 3 }],
    ['tooLarge: bake.maxDrop', { maxDrop: 1000 }],
  ])('are refused: %s', async (cause, bake) => {
    await expect(bakeLinks(ledge(3), bake)).rejects.toThrow(cause);
  });
});
