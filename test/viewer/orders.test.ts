import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { describeInBrowser, PATIENCE, serve, Viewer } from '../support/browser.js';
import { viewField, world } from './field.js';

describeInBrowser("the viewer's orders", () => {
  it('moves a box of agents with a right click, and steps', async () => {
    const { viewer, client } = await viewField();
    await viewer.click([30, 25], 'right');
    await viewer.shows('#notice', 'Select agents first');
    await viewer.drag([2, 2], [14, 9]);
    await viewer.shows('#hint', '2 selected');
    await viewer.click([10, 15], 'right');
    const orders = async () =>
      (await client.call('agents.get', { world, detail: true })).agents.map(({ order }) => order);
    await expect.poll(orders, PATIENCE).toEqual([1, 1, null]);
    await viewer.press('Step');
    await viewer.shows('#tick', /^tick 1$/);
    await client.call('world.step', { world, ticks: 200 });
    for (const { at } of (await client.call('agents.get', { world, ids: [1, 2] })).agents)
      expect(Math.hypot(at[0] - 10, at[1] - 15)).toBeLessThan(4);
  });

  it('attack-moves the selection, and draws the fight until it ends', async () => {
    const { viewer, client } = await viewField();
    await client.call('agents.set', {
      world,
      agents: [
        { id: 3, range: 6 },
        { id: 2, at: [25.5, 25] },
      ],
    });
    await viewer.click([5, 25]);
    await viewer.page.keyboard.press('a');
    await viewer.click([33, 25]);
    await viewer.shows('#explanation', 'Order attackMove');
    await viewer.shows('#hint', '1 selected');
    await viewer.page.keyboard.press('Escape');
    const { events } = await client.call('world.step', { world, ticks: 200 });
    expect(events.at(-1)).toMatchObject({ type: 'inRange', agent: 3, target: 2 });
    const [first, second] = (await client.call('agents.get', { world, ids: [2, 3] })).agents.map(({ at }) => at);
    const [x, y] = await viewer.pixelOf([(first[0] + second[0]) / 2, (first[1] + second[1]) / 2]);
    // Amber has no blue in it, and the ground has much.
    const hasLine = async () => {
      const { data } = PNG.sync.read(await viewer.page.screenshot({ clip: { x, y: y - 3, width: 1, height: 7 } }));
      const blues = data.filter((_, index) => index % 4 === 2);
      return Math.min(...blues) < 0xb0 && Math.max(...blues) > 0xd0;
    };
    await expect.poll(hasLine, PATIENCE).toBe(true);
    await client.call('orders.submit', { world, orders: [{ type: 'stop', agents: [3] }] });
    await client.call('world.step', { world });
    await expect.poll(hasLine, PATIENCE).toBe(false);
  });

  it('moves the selection into the chosen formation, and queues an order with Shift', async () => {
    const { viewer, client } = await viewField();
    const ids = [11, 12, 13, 14, 15];
    await client.call('agents.spawn', { world, agents: ids.map((id) => ({ id, at: [id + 14, 4] })) });
    await viewer.shows('#agent-count', /^8$/);
    await viewer.drag([22, 2], [32, 7]);
    await viewer.page.getByLabel('Formation').selectOption('column');
    await viewer.click([27, 12], 'right');
    await viewer.page.keyboard.down('Shift');
    await viewer.click([27, 23], 'right');
    const agents = async () => (await client.call('agents.get', { world, ids, detail: true })).agents;
    await expect.poll(agents, PATIENCE).toMatchObject(ids.map(() => ({ order: 1, queued: [2] })));
    await client.call('world.step', { world, ticks: 600 });
    const places = (await agents()).map(({ at }) => at);
    const spread = (axis: number) =>
      Math.max(...places.map((at) => at[axis])) - Math.min(...places.map((at) => at[axis]));
    expect(spread(0)).toBeLessThan(1.5);
    expect(spread(1)).toBeGreaterThan(3);
  });

  it('shows the armies of the demo, and one that the user has ordered stays', async () => {
    const { client, port } = await serve(['--config', 'config/default.json']);
    const world = 'demo';
    await client.call('world.pause', { world });
    const viewer = await Viewer.open(port);
    await viewer.shows('#legend', 'team 0 150 team 1 150 team 2 150 team 3 150');
    await viewer.drag([30, -2], [80, 35]);
    await viewer.shows('#hint', '150 selected');
    await viewer.click([32, 52], 'right');
    const army = async () =>
      (await client.call('agents.get', { world, detail: true })).agents.filter(({ team }) => team === 0);
    await expect.poll(async () => (await army())[0].order, PATIENCE).toBe(5);
    await client.call('world.step', { world, ticks: 900 });
    const chart = () => viewer.page.evaluate("document.getElementById('chart').toDataURL()");
    const bars = await chart();
    // Deaths show that the demo has heard of the arrivals, and has had its turn since.
    await viewer.press('Resume');
    await viewer.shows('#agent-count', /^[1-5]/);
    // An enemy may have found it, and then some fall and others hold their ground.
    const states = (await army()).map(({ state }) => state);
    expect(states.length).toBeGreaterThan(100);
    expect(states.filter((state) => state !== 'idle' && state !== 'holding')).toEqual([]);
    await viewer.shows('#phases', /movement [\d.]+ ms.*routes [\d.]+ ms/);
    await expect.poll(chart, PATIENCE).not.toBe(bars);
  });
});
