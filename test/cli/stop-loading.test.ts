import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { connect } from '../../src/client/index.js';
import { floor } from '../support/baking.js';
import { Marchfield, temporaryFolder } from '../support/process.js';

const LOAD = { name: 'vast', file: 'vast.obj' };

function serve(config) {
  const maps = temporaryFolder();
  writeFileSync(join(maps, LOAD.file), floor(0, 0, 3900, 3900));
  writeFileSync(join(maps, 'server.json'), JSON.stringify({ workers: 1, stopSeconds: 600, ...config }));
  return new Marchfield(['serve', '--tcp', '127.0.0.1:0', '--maps', maps, '--config', join(maps, 'server.json')]);
}

async function stopInBake(server) {
  await server.printed(/long to bake/);
  server.child.kill('SIGTERM');
  return server.exited;
}

it("a stop cancels a caller's load that outlasts stopSeconds, and tells the caller", async () => {
  const server = serve({ stopSeconds: 4 });
  const client = await connect((await server.ready()).tcp);
  const load = client.call('map.load', LOAD).catch((error) => error.message);
  expect(await stopInBake(server)).toBe(0);
  expect(await load).toMatch(/the server is stopping, so the map was not loaded/);
});

it('a stop cancels a load of the startup calls', async () => {
  const server = serve({ startup: [{ method: 'map.load', params: LOAD }] });
  expect(await stopInBake(server)).toBe(1);
  expect(server.stderr).toMatch(/startup\[0\].*the server is stopping/);
});
