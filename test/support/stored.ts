// Engines on a data folder, and what a crash leaves of one.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { Engine } from '../../src/engine/engine.js';
import { engineSettings } from '../../src/engine/settings.js';
import { temporaryFolder } from './process.js';

export async function storedEngine({ isBuilt = false, ...settings } = {}) {
  const checked = engineSettings.parse({ workers: 0, sync: 'never', data: temporaryFolder(), ...settings });
  const Type = checked.workers === 0 && !isBuilt ? Engine : (await import('../../dist/src/engine/engine.js')).Engine;
  const logged = [];
  const engine = await Type.start(checked, pino({ level: 'warn' }, { write: (line) => logged.push(JSON.parse(line)) }));
  onTestFinished(() => engine.stop());
  const { data } = checked;
  const stored = {
    engine,
    data,
    logged,
    /** As a transport does it. */
    async call(method, params = {}) {
      const result = await engine.call(method, params);
      await engine.commit?.();
      return result;
    },
    hash: async (world) => (await stored.call('world.hash', { world })).hash,
    /** Starts the snapshots that the timer would. */
    snapshotInTurn: () => engine.context.store.saveWorlds(() => true),
    async snapshot() {
      await stored.snapshotInTurn();
      await stored.quiet();
    },
    /** A copy is not made in an instant, so it must not meet files on the move. */
    async quiet() {
      await engine.context.store.round;
      await Promise.all([...engine.context.store.checkpointers.values()].map(({ saving }) => saving));
    },
    /** A copy of the folder as a kill would leave it now. */
    remains() {
      const copy = temporaryFolder();
      cpSync(data, copy, { recursive: true, filter: (path) => !basename(path).startsWith('lock-') });
      return copy;
    },
    afterCrash: (more = {}) => storedEngine({ isBuilt, ...settings, data: stored.remains(), ...more }),
    async afterStop(more = {}) {
      await engine.stop();
      return storedEngine({ ...settings, data, ...more });
    },
  };
  return stored;
}

/** Every file's bytes, by its path within the folder. */
export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
}

/** Gives a changed snapshot the checksum that it now needs. */
export function resealSnapshot(bytes) {
  createHash('sha256').update(bytes.subarray(40)).digest().copy(bytes, 8);
  return bytes;
}
