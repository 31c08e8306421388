import { expect, it, onTestFinished } from 'vitest';
import { describeInBrowser, serve, Viewer } from '../support/browser.js';
import { temporaryFolder } from '../support/process.js';
import { makeField, viewField, world } from './field.js';

describeInBrowser("the viewer's connection", () => {
  it('waits for a first world, and comes back to the same view after the server has restarted', async () => {
    const flags = ['--data', temporaryFolder()];
    const first = await serve(flags);
    const viewer = await Viewer.open(first.port);
    await viewer.shows('#absence', 'no world yet');
    await makeField(first);
    await viewer.shows('#agent-count', /^3$/);
    await viewer.page.keyboard.press('+');
    const point = await viewer.pointAt(300, 200);
    first.server.child.kill('SIGKILL');
    await viewer.shows('#standing', 'Reconnecting');
    const { client } = await serve([...flags, '--http', String(first.port)]);
    await client.call('agents.remove', { world, ids: [1] });
    await viewer.shows('#standing', 'Live');
    await viewer.shows('#agent-count', /^2$/);
    expect(await viewer.pointAt(300, 200)).toEqual(point);
  });

  it('asks for a token, and says when it is read-only', async () => {
    const served = await serve([], { MARCHFIELD_TOKEN: 'all', MARCHFIELD_READ_TOKEN: 'look' });
    await makeField(served);
    const viewer = await Viewer.open(served.port);
    const give = async (token: string) => {
      await viewer.page.getByLabel('This server needs a token').fill(token);
      await viewer.press('Connect');
    };
    await give('mistyped');
    await viewer.page.getByText('The server refused that token.').waitFor();
    await give('look');
    await viewer.shows('#standing', 'Read-only');
    await viewer.page.reload();
    await viewer.shows('#agent-count', /^3$/);
    expect(await viewer.page.locator('button:disabled').allInnerTexts()).toEqual([
      'Manual clock',
      'Step',
      'Attack',
      'Spawn',
      'Obstacle',
      'Observer',
      'Erase',
    ]);
    await viewer.click([5, 5]);
    await viewer.shows('#inspected', '1');
    await viewer.click([10, 15], 'right');
    await viewer.shows('#notice', 'read-only');
    await viewer.press('Use another token');
    await give('all');
    await viewer.press('Step');
    await viewer.shows('#tick', /^tick 1$/);
  });

  it('follows the world in its address', async () => {
    const { viewer, client } = await viewField();
    await client.call('world.create', { world: 'other', map: 'field' });
    await viewer.page.evaluate("location.hash = 'world=other'");
    await viewer.shows('#agent-count', /^0$/);
    await viewer.page.goBack();
    await viewer.shows('#agent-count', /^3$/);
  });

  it('says that a frozen server does not answer, and keeps the selection for when it does', async () => {
    const { viewer, server } = await viewField();
    await viewer.click([5, 5]);
    onTestFinished(() => void server.child.kill('SIGCONT'));
    server.child.kill('SIGSTOP');
    await viewer.shows('#standing', 'Not answering');
    server.child.kill('SIGCONT');
    await viewer.shows('#standing', 'Live');
    await viewer.shows('#hint', '1 selected');
  });
});
