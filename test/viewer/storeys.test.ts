import { expect, it } from 'vitest';
import { describeInBrowser, PATIENCE, type Served, serve, Viewer } from '../support/browser.js';
import { world } from './field.js';

/** One agent stands on each storey, and its id is its height. */
async function viewKeep(): Promise<Served & { viewer: Viewer }> {
  const served = await serve();
  const { client, port } = served;
  await client.call('map.load', { name: 'keep', file: 'keep.obj' });
  await client.call('world.create', { world, map: 'keep' });
  await client.call('agents.spawn', {
    world,
    agents: [0, 4, 8].map((height) => ({ id: height, at: [14, height, 10] })),
  });
  const viewer = await Viewer.open(port);
  await viewer.shows('#agent-count', /^3$/);
  return { ...served, viewer };
}

describeInBrowser('the viewer on a level with storeys', () => {
  it('shows one storey of a navmesh, and selects and spawns on it', async () => {
    const { viewer, client } = await viewKeep();
    await viewer.shows('#storey', /^All 1, at 0 2, at 4 3, at 8$/);
    const all = await viewer.picture();
    await viewer.page.getByLabel('Polygons').uncheck();
    expect(all.equals(await viewer.picture())).toBe(false);
    await viewer.page.getByLabel('Storey').selectOption('2, at 4');
    await viewer.click([14, 10]);
    await viewer.shows('#inspected', /^4$/);
    await viewer.press('Spawn');
    await viewer.click([14, 14]);
    await viewer.shows('#agent-count', '28');
    const { agents } = await client.call('agents.get', { world });
    expect(new Set(agents.slice(3).map(({ at }) => Math.round(at[1])))).toEqual(new Set([4]));
  });

  it('spawns a crowd that is wider than the stairs are far on the chosen storey alone', async () => {
    const { viewer, client } = await viewKeep();
    await viewer.page.getByLabel('Storey').selectOption('1, at 0');
    await viewer.page.getByLabel('Spawn count').fill('200');
    await viewer.press('Spawn');
    await viewer.click([14, 14]);
    await viewer.shows('#agent-count', '203');
    const { agents } = await client.call('agents.get', { world });
    expect(agents.slice(3).filter(({ at }) => at[1] > 1)).toEqual([]);
  });

  it('blocks all the ground that is shown under an obstacle, and none that is hidden', async () => {
    const { viewer, client } = await viewKeep();
    const reachable = async (...journeys: number[][][]) => {
      const queries = journeys.map(([from, to]) => ({ from, to }));
      return (await client.call('paths.reachable', { world, radius: 0.4, queries })).reachable;
    };
    const [courtyard, gallery, roof] = [0, 4, 8].map((height) => [14, height, 10]);
    const obstacles = async () => (await client.call('world.stats', { world })).obstacles;
    await viewer.press('Obstacle');
    await viewer.page.getByLabel('Storey').selectOption('1, at 0');
    // Under the bridge, from side to side.
    await viewer.drag([30.5, 15.5], [31.5, 25.5]);
    await expect.poll(obstacles, PATIENCE).toBe(1);
    expect(await reachable([courtyard, roof])).toEqual([true]);
    await viewer.page.getByLabel('Storey').selectOption('All');
    await expect.poll(() => viewer.colourAt([31, 20.5]), PATIENCE).toBe(await viewer.colourAt([28, 20.5]));
    await viewer.drag([2.5, 29.5], [12.5, 29.5]);
    await expect.poll(obstacles, PATIENCE).toBe(2);
    expect(await reachable([courtyard, gallery], [gallery, roof])).toEqual([false, true]);
  });

  it('sends agents to the lower ground that shows beside the chosen storey', async () => {
    const { viewer, client } = await viewKeep();
    await viewer.page.getByLabel('Storey').selectOption('3, at 8');
    await viewer.click([14, 10]);
    await viewer.click([30, 39], 'right');
    await viewer.shows('#explanation', /Goal [\d.]+, 0, /);
    const { events } = await client.call('world.step', { world, ticks: 2000 });
    expect(events).toMatchObject([{ agent: 8, outcome: 'arrived' }]);
    // A pillar has no ground, and stands in the courtyard.
    await viewer.pointAt(...(await viewer.pixelOf([36, 32])));
    await viewer.shows('#readout', /^[\d.]+, 0, [\d.]+$/);
  });

  it('shows added geometry beyond the map, with its storey, and the agents where they were', async () => {
    const { viewer, client } = await viewKeep();
    const vertices = [
      [-20, 12, -10],
      [-20, 12, 2],
      [-4, 12, 2],
      [-4, 12, -10],
    ];
    const pieces = [
      {
        id: 1,
        vertices,
        triangles: [
          [0, 1, 2],
          [0, 2, 3],
        ],
      },
    ];
    await client.call('geometry.add', { world, pieces });
    await client.call('world.step', { world, ticks: 21 });
    await viewer.shows('#storey', '4, at 12');
    await viewer.click([14, 10]);
    await viewer.shows('#hint', '1 selected');
    await viewer.page.getByLabel('Storey').selectOption('4, at 12');
    await viewer.press('Spawn');
    await viewer.click([-12, -4]);
    await viewer.shows('#agent-count', '28');
    await client.call('geometry.remove', { world, ids: [1] });
    await client.call('world.step', { world, ticks: 21 });
    await viewer.shows('#storey', /3, at 8$/);
  });
});
