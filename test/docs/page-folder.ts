// Where a page's programs run: a folder like a reader's, with the package installed and ports that are free.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { BIN, ROOT, temporaryFolder } from '../support/process.js';

async function freePorts() {
  const servers = [0, 1].map(() => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function pageFolder() {
  const path = temporaryFolder();
  const [http, tcp] = await freePorts();
  const withPorts = (code) => code.replace(/\b7480\b/g, http).replace(/\b7481\b/g, tcp);
  function write(name, content, mode = 0o644) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), withPorts(content), { mode });
  }
  for (const name of ['maps', 'config']) cpSync(join(ROOT, name), join(path, name), { recursive: true });
  write('config/default.json', readFileSync(join(ROOT, 'config/default.json'), 'utf8'));
  write('node_modules/.bin/marchfield', `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, 0o755);
  symlinkSync(ROOT, join(path, 'node_modules/marchfield'));
  symlinkSync(join(ROOT, 'node_modules/recast-navigation'), join(path, 'node_modules/recast-navigation'));

  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('MARCHFIELD_'))),
    PATH: `${join(path, 'node_modules/.bin')}${delimiter}${process.env.PATH}`,
    no_proxy: '*',
  };
  function start([command, ...args], environment) {
    // In a process group of its own, so that whatever a shell has started ends with it.
    const child = spawn(command, args.map(withPorts), {
      cwd: path,
      env: { ...env, ...environment },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const closed = once(child, 'close');
    let isOpen = true;
    child.once('close', () => (isOpen = false));
    onTestFinished(() => isOpen && process.kill(-child.pid, 'SIGKILL') && closed);
    return { child, closed };
  }

  return {
    path,
    write,
    withPorts,
    async run(command, environment = {}) {
      const { child, closed } = start(command, { MARCHFIELD_TCP: `127.0.0.1:${tcp}`, ...environment });
      const [[status], stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)]);
      return { status, stdout, stderr };
    },
    serve(script) {
      const { child, closed } = start(['sh', '-ec', script], {});
      let log = '';
      child.stdout.resume();
      return new Promise((resolve, reject) => {
        child.stderr.on('data', (chunk) => {
          log += chunk;
          if (log.includes('"msg":"ready"')) resolve(undefined);
        });
        closed.then(() => reject(new Error(`the server ended:\n${log}`)));
      });
    },
  };
}
