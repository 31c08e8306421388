// The process of `spawnServer()`: `serve --stdio`, with its settings and its start told over Node's IPC channel.
import { once } from 'node:events';
import { serve } from '../src/cli/serve.js';
import { messageOf } from '../src/core/errors.js';
import type { StartReport } from '../src/protocol/local-server.js';

let isReady = false;

function report(message: StartReport): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

// The game has died. The end of stdin alone would wait for every call in flight, and is not seen during the start.
process.once('disconnect', () => (isReady ? process.emit('SIGTERM', 'SIGTERM') : process.exit(1)));
if (!process.connected) process.exit(1);

try {
  const [settings] = await once(process, 'message');
  const status = await serve({ settings }, (addresses) => {
    isReady = true;
    void report({ addresses });
  });
  process.exit(status);
} catch (error) {
  await report({ error: messageOf(error) });
  process.exit(1);
}
