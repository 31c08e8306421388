import { expect, it } from 'vitest';
import { describeInBrowser, PATIENCE, serve, Viewer } from '../support/browser.js';
import { AMBER, BLUE, beside, GREY, GROUND, makeField, RED, viewField, WALL, world } from './field.js';

describeInBrowser("the viewer's drawing", () => {
  it('draws cells and agents where they are, and colours agents by team, state or tier', async () => {
    const { viewer, client } = await viewField();
    await viewer.paints([19.5, 5.5], WALL);
    await viewer.paints([25.5, 5.5], GROUND);
    await viewer.paints(beside(10, 5), RED);
    await viewer.press('State');
    await viewer.paints(beside(10, 5), GREY);
    await client.call('orders.submit', { world, orders: [{ type: 'hold', agents: [1] }] });
    await viewer.shows('#legend', 'idle 2 holding 1');
    await viewer.press('Tier');
    await client.call('observers.set', { world, observers: [{ id: 1, at: [1, 5] }] });
    await client.call('world.step', { world, ticks: 30 });
    await viewer.shows('#legend', 'near 1 mid 1 far 1');
    await viewer.paints(beside(5, 25), BLUE);
    await client.call('agents.remove', { world, ids: [3] });
    await viewer.paints(beside(5, 25), GROUND);
  });

  it('zooms about the pointer, pans, and fits the map again', async () => {
    const { viewer } = await viewField();
    const [pivot, corner] = [await viewer.pointAt(500, 300), await viewer.pointAt(300, 200)];
    await viewer.page.mouse.move(500, 300);
    await viewer.page.mouse.wheel(0, -350);
    await expect
      .poll(async () => (await viewer.pointAt(300, 200))[0], PATIENCE)
      .toBeCloseTo((corner[0] + pivot[0]) / 2, 1);
    expect(await viewer.pointAt(500, 300)).toEqual(pivot);
    await viewer.drag([15, 10], [20, 12], 'right');
    expect((await viewer.pointAt(500, 300))[0]).toBeCloseTo(pivot[0] - 5, 0);
    await viewer.paints(beside(10, 5), RED);
    await viewer.page.keyboard.press('f');
    expect(await viewer.pointAt(300, 200)).toEqual(corner);
  });

  it('draws something for each layer of a grid, and takes it away again', async () => {
    const { viewer, client } = await viewField();
    await client.call('obstacles.add', {
      world,
      obstacles: [{ id: 1, circle: { at: [28, 8], radius: 2 }, open: true }],
    });
    await client.call('observers.set', { world, observers: [{ id: 1, at: [20, 25] }] });
    await client.call('orders.submit', { world, orders: [{ type: 'move', agents: [2], to: [30, 3] }] });
    await client.call('world.step', { world, ticks: 10 });
    // A page that opens now has no agent in mid-glide.
    await viewer.page.reload();
    for (const name of ['Obstacles and links', 'Observers’ rings']) await viewer.page.getByLabel(name).uncheck();
    await viewer.paints(beside(5, 25), AMBER);
    const bare = await viewer.picture();
    const isBare = async () => bare.equals(await viewer.picture());
    for (const box of await viewer.page.locator('#layers input:enabled:not([name=fights])').all()) {
      const name = (await box.getAttribute('name')) ?? '';
      await box.check();
      await expect.poll(isBare, { ...PATIENCE, message: name }).toBe(false);
      await box.uncheck();
      await expect.poll(isBare, { ...PATIENCE, message: name }).toBe(true);
    }
    await viewer.press('Field goal');
    await viewer.click([25.5, 25.5]);
    await viewer.pointAt(...(await viewer.pixelOf([30.5, 25.5])));
    await viewer.shows('#readout', /ground · cost 1 · (5|4\.9\d|5\.0\d) to the goal/);
  });

  it("draws a chosen team's fog, and follows it", async () => {
    const { viewer, client } = await viewField();
    const [DIM, DARK] = [/^9[9ab]9[9ab]9[89a]$/, /^4[678]4[abc]5[456]$/];
    const shades = (point: [number, number], colour: RegExp) =>
      expect.poll(() => viewer.colourAt(point), PATIENCE).toMatch(colour);
    expect(await viewer.page.getByLabel('Fog of').isVisible()).toBe(false);
    await client.call('fog.set', { world, teams: [1, 2] });
    await viewer.page.getByLabel('Fog of').selectOption('team 1');
    await shades([10.5, 25.5], DARK);
    await viewer.paints([15.5, 5.5], GROUND);
    await client.call('agents.set', { world, agents: [{ id: 2, at: [25, 5] }] });
    await client.call('world.step', { world, ticks: 7 });
    await shades([15.5, 5.5], DIM);
    await viewer.page.getByLabel('Fog of').selectOption('team 2');
    await viewer.paints([10.5, 25.5], GROUND);
    await client.call('fog.set', { world, teams: [] });
    await viewer.paints([25.5, 15.5], GROUND);
  });

  it('draws a chosen layer of influence', async () => {
    const { viewer, client } = await viewField();
    const points = [1, -1].map((weight) => ({ at: [28, 15 + 8 * weight], radius: 5, weight }));
    await client.call('influence.set', { world, layer: 'threat', points, falloff: 'none' });
    await viewer.page.getByLabel('Influence').selectOption('threat');
    await expect.poll(() => viewer.colourAt([28.5, 23.5]), PATIENCE).toMatch(/^[de].[67].6.$/);
    await expect.poll(() => viewer.colourAt([28.5, 7.5]), PATIENCE).toMatch(/^6.8.d.$/);
    await viewer.page.getByLabel('Influence').selectOption('none');
    await viewer.paints([28.5, 23.5], GROUND);
  });

  it("moves a walker on by itself, between the server's corrections", async () => {
    const { viewer, client } = await viewField();
    await client.call('orders.submit', { world, orders: [{ type: 'move', agents: [3], to: [33, 25] }] });
    // Once it is up to speed, its frames are empty.
    for (const ticks of [20, 50, 50]) {
      await client.call('world.step', { world, ticks });
      const [{ at }] = (await client.call('agents.get', { world, ids: [3] })).agents;
      await viewer.paints(beside(at[0], at[1]), AMBER);
      await viewer.paints([Math.floor(at[0]) - 2.5, 25.5], GROUND);
    }
  });

  it("explains an agent with its mind's active nodes, and shows names as text", async () => {
    const { viewer, client } = await viewField();
    const name = '<b id="bold">A & B</b>';
    const root = { type: 'sequence', children: [{ type: 'wait', name, seconds: 60 }] };
    await client.call('world.create', { world: name, map: 'field' });
    await client.call('minds.define', { world: name, minds: [{ name, root }] });
    await client.call('agents.spawn', { world: name, agents: [{ id: 77, at: [8, 8], mind: name }] });
    await client.call('world.step', { world: name, ticks: 20 });
    await viewer.page.getByLabel(/^World/).selectOption({ label: name });
    await viewer.shows('#agent-count', /^1$/);
    await viewer.click([8, 8]);
    await viewer.shows('#inspected', '77');
    await viewer.shows(
      '#explanation',
      `It has no order. Tier near (unobserved) Mind ${name}, running sequence root wait ${name}`,
    );
    await viewer.page.reload();
    await viewer.shows('#agent-count', /^1$/);
    await client.call('world.destroy', { world: name });
    await viewer.shows('#absence', `There is no world “${name}”`);
    expect(await viewer.page.locator('#bold').count()).toBe(0);
  });

  it('draws and selects 100,000 agents', async () => {
    const { client, port } = await serve();
    await client.call('map.load', { name: 'plain', rows: Array(400).fill('.'.repeat(500)), landmarks: 0 });
    await client.call('world.create', { world, map: 'plain' });
    const at = (id: number) => [50.5 + (id % 400), 75.5 + Math.floor(id / 400)];
    const agents = Array.from({ length: 100_000 }, (_, id) => ({ id, at: at(id), team: id < 50_000 ? 0 : 1 }));
    await client.call('agents.spawn', { world, agents });
    const viewer = await Viewer.open(port);
    await viewer.shows('#legend', 'team 0 50,000 team 1 50,000');
    await viewer.paints([250, 40], GROUND);
    expect([await viewer.colourAt([250, 100]), await viewer.colourAt([250, 300])].join()).toMatch(
      /^[12].....,e[01][34]/,
    );
    await viewer.drag([20, 20], [480, 380]);
    await viewer.shows('#hint', '100,000 selected');
  });

  it('says so, and still draws the map, where there is no WebGL', async () => {
    const served = await serve();
    await makeField(served);
    const viewer = await Viewer.open(served.port, () => {
      const { prototype } = HTMLCanvasElement;
      const { getContext } = prototype;
      prototype.getContext = function (kind) {
        return kind === 'webgl2' ? null : getContext.call(this, kind);
      };
    });
    await viewer.page.getByText('WebGL 2').waitFor();
    await viewer.shows('#agent-count', /^3$/);
    await viewer.paints([19.5, 5.5], WALL);
  });

  it('draws the cells that a world has set', async () => {
    const { viewer, client } = await viewField();
    const patches = [
      {
        box: [
          [19, 10],
          [20, 14],
        ],
        cost: 1,
      },
      {
        box: [
          [25, 10],
          [28, 14],
        ],
        cost: 255,
      },
    ];
    await client.call('cells.set', { world, patches });
    await viewer.paints([19.5, 12.5], GROUND);
    await viewer.paints([26.5, 12.5], WALL);
  });
});
