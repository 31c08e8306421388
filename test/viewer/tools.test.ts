import { expect, it } from 'vitest';
import { describeInBrowser, PATIENCE } from '../support/browser.js';
import { GROUND, viewField, world } from './field.js';

describeInBrowser("the viewer's tools and keys", () => {
  it('pauses and resumes a realtime world', async () => {
    const { viewer, client } = await viewField('realtime');
    const stats = () => client.call('world.stats', { world });
    await viewer.press('Pause');
    await viewer.shows('#pause', 'Resume');
    const { tick } = await stats();
    await viewer.page.keyboard.press('.');
    await expect.poll(stats, PATIENCE).toMatchObject({ paused: true, tick: tick + 1 });
    await viewer.press('Resume');
    await expect.poll(stats, PATIENCE).toMatchObject({ paused: false });
  });

  it('spawns agents, places an obstacle, drags an observer, and erases them', async () => {
    const { viewer, client } = await viewField();
    const stats = () => client.call('world.stats', { world });
    await viewer.press('Spawn');
    await viewer.page.getByLabel('Spawn count').fill('7');
    await viewer.page.getByLabel('Spawn team').fill('5');
    await viewer.click([28, 24]);
    await viewer.shows('#legend', 'team 5 7');
    await viewer.click([20, -3]);
    await viewer.shows('#notice', 'no ground there');

    await viewer.press('Obstacle');
    await viewer.drag([24.5, 4.5], [27.5, 6.5]);
    const obstacles = async () =>
      (await client.call('obstacles.get', { world })).obstacles.map(({ polygon }) => polygon?.flat());
    await expect.poll(obstacles, PATIENCE).toEqual([[24, 4, 28, 4, 28, 7, 24, 7]]);

    await viewer.press('Observer');
    await viewer.click([10, 15]);
    await viewer.paints([10, 15], '6d3fd1');
    await viewer.press('Select');
    await viewer.drag([10, 15], [30, 14]);
    const places = async () =>
      (await client.call('observers.get', { world })).observers.map(({ at }) => at.map(Math.round));
    await expect.poll(places, PATIENCE).toEqual([[30, 14]]);
    await viewer.paints([30, 14], '6d3fd1');

    await viewer.press('Erase');
    await viewer.click([30, 14]);
    await viewer.click([25, 5]);
    await viewer.click([5, 5]);
    await expect.poll(stats, PATIENCE).toMatchObject({ observers: 0, obstacles: 0, agents: 9 });
  });

  it('acts on the clock as it is, however quickly the keys follow each other', async () => {
    const { viewer, client } = await viewField('realtime');
    const stats = () => client.call('world.stats', { world });
    // Within one task of the page, so that no reply can come between them.
    const pressAtOnce = (...ids: string[]) =>
      viewer.page.evaluate(`for (const id of ${JSON.stringify(ids)}) document.getElementById(id).click()`);
    await viewer.press('Pause');
    await viewer.shows('#pause', 'Resume');
    const { tick } = await stats();
    await pressAtOnce('pause', 'step');
    await expect.poll(stats, PATIENCE).toSatisfy((now) => now.paused && now.tick > tick);
    await viewer.shows('#pause', 'Resume');
    await pressAtOnce('step', 'pause');
    await viewer.shows('#pause', 'Pause');
    await pressAtOnce('pause', 'pause');
    // By the time that a spawn shows, both presses have been answered.
    await viewer.press('Spawn');
    await viewer.click([28, 24]);
    await viewer.shows('#agent-count', '28');
    await expect.poll(stats, PATIENCE).toMatchObject({ paused: false });
  });

  it('takes an error away once something has succeeded', async () => {
    const { viewer } = await viewField();
    await viewer.click([30, 25], 'right');
    await viewer.shows('#notice', 'Select agents first');
    await viewer.page.keyboard.press('.');
    await viewer.shows('#tick', /^tick 1$/);
    expect(await viewer.page.locator('#notice').textContent()).toBe('');
  });

  it('keeps its keys after a list or a field has been used, and leaves the arrows to one who tabs', async () => {
    const { viewer } = await viewField();
    const { keyboard } = viewer.page;
    const formation = viewer.page.getByLabel('Formation');
    await formation.focus();
    await keyboard.press('b');
    await viewer.shows('#hint', 'Drag a box to block');
    const [left, top] = await viewer.pointAt(300, 200);
    await keyboard.press('ArrowDown');
    expect(await viewer.pointAt(301, 200)).toSatisfy(([x, y]) => Math.abs(x - left) < 1 && y > top + 1);
    expect(await formation.inputValue()).toBe('');
    await viewer.page.getByLabel('Spawn count').fill('3');
    await keyboard.press('e');
    await viewer.shows('#hint', 'to remove it');
    await keyboard.press('Shift+Tab');
    await keyboard.press('ArrowDown');
    expect(await formation.inputValue()).toBe('line');
  });

  it('cancels a drag at Escape, and keeps the selection', async () => {
    const { viewer, client } = await viewField();
    const { mouse, keyboard } = viewer.page;
    const dragAndEscape = async (from: [number, number], to: [number, number]) => {
      const [start, end] = [await viewer.pixelOf(from), await viewer.pixelOf(to)];
      await mouse.move(...start);
      await mouse.down();
      await mouse.move(...end, { steps: 3 });
      await keyboard.press('Escape');
      await mouse.up();
    };
    await client.call('observers.set', { world, observers: [{ id: 1, at: [10, 15] }] });
    await viewer.paints([10, 15], '6d3fd1');
    await viewer.click([5, 25]);
    await dragAndEscape([2, 2], [14, 9]);
    await dragAndEscape([10, 15], [30, 14]);
    await viewer.press('Obstacle');
    await dragAndEscape([24.5, 4.5], [27.5, 6.5]);
    await viewer.press('Step');
    await viewer.shows('#tick', /^tick 1$/);
    await viewer.press('Select');
    await viewer.shows('#hint', '1 selected');
    expect((await client.call('obstacles.get', { world })).obstacles).toEqual([]);
    expect((await client.call('observers.get', { world })).observers).toMatchObject([{ at: [10, 15] }]);
  });

  it('erases what a click only just misses, and first what it hits', async () => {
    const { viewer, client } = await viewField();
    const stats = () => client.call('world.stats', { world });
    await client.call('agents.spawn', { world, agents: [{ id: 4, at: [23.5, 12], radius: 0.4 }] });
    const obstacles = [24, 30].map((left) => ({
      id: left,
      box: [
        [left, 10],
        [left + 3, 14],
      ],
    }));
    await client.call('obstacles.add', { world, obstacles });
    await expect.poll(() => viewer.colourAt([31.5, 12.5]), PATIENCE).not.toBe(GROUND);
    await viewer.shows('#agent-count', /^4$/);
    await viewer.press('Erase');
    await viewer.click([24.1, 12]);
    await expect.poll(stats, PATIENCE).toMatchObject({ agents: 4, obstacles: 1 });
    await viewer.click([22.9, 12]);
    await viewer.click([29.8, 12]);
    await expect.poll(stats, PATIENCE).toMatchObject({ agents: 3, obstacles: 0 });
  });

  it('leaves every corner of the map free to spawn on', async () => {
    const { viewer } = await viewField();
    await viewer.press('Spawn');
    const topmost = await viewer.page.evaluate(`{
      const { left, top, right, bottom } = document.getElementById('stage').getBoundingClientRect();
      [left + 30, right - 30].flatMap((x) => [top + 30, bottom - 30].map((y) => document.elementFromPoint(x, y).id));
    }`);
    expect(topmost).toEqual(Array(4).fill('marks'));
  });
});
