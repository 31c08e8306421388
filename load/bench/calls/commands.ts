// Times each command of `marchfield`, from the start of its process to the end.
import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { spawnServer } from '../../../src/client/index.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';
import { table } from '../../table.js';
import { figure, millisecondsUntil } from '../measure.js';
import type { GridCase } from '../paths/grid-cases.js';
import { Stage } from './stage.js';

const PROGRAM = fileURLToPath(new URL('../../../src/cli/main.js', import.meta.url));
const MAP_FILE = 'grid.map';

interface Setting {
  readonly stage: Stage;
  readonly socket: string;
  readonly recording: string;
}

/** The arguments of each command, or why it is not timed. They run in a folder that has the files that they name. */
export const COMMANDS: Record<string, ((setting: Setting) => string[]) | string> = {
  serve: () => ['--stdio', '--workers', '0'],
  bake: () => [MAP_FILE, 'grid.mfnav', '--radii', '0.4'],
  cluster: 'it needs a cluster',
  compare: () => [MAP_FILE, '--queries', '20', '--seconds', '0.01'],
  replay: ({ recording }) => [recording, '--workers', '0'],
  inspect: () => [MAP_FILE],
  render: () => [MAP_FILE, 'grid.png'],
  path: ({ stage }) => [MAP_FILE, stage.points[0].join(), stage.farFrom(0).join()],
  learn: () => ['examples.csv', '--target', 'far'],
  call: ({ socket }) => ['hello', '--socket', socket],
  schema: () => [],
};

export async function timeCommands(gridCase: GridCase, items: number, folder: string): Promise<string> {
  const [socket, record] = [join(folder, 'commands.sock'), join(folder, 'recordings')];
  await closing(await spawnServer({ workers: 0, record, logLevel: 'warn' }), async (server) => {
    const stage = new Stage(server, gridCase, items);
    await stage.loadMaps();
    await stage.reset();
    await stage.call('world.step', { ticks: 100 });
  });
  const [recording] = readdirSync(record).filter((name) => name.endsWith('.mfrec'));
  const rows = [['Command', 'ms']];
  await closing(await spawnServer({ workers: 0, socket, logLevel: 'warn' }), async (server) => {
    const stage = new Stage(server, gridCase, items);
    writeInputs(stage, folder);
    for (const [name, argumentsOf] of Object.entries(COMMANDS)) {
      const run = (args: string[]): Promise<unknown> => {
        const running = promisify(execFile)(process.execPath, [PROGRAM, name, ...args], {
          cwd: folder,
          maxBuffer: Infinity,
        });
        running.child.stdin?.end();
        return running;
      };
      const setting = { stage, socket, recording: join(record, recording) };
      rows.push([
        name,
        typeof argumentsOf === 'string'
          ? argumentsOf
          : figure(await millisecondsUntil(() => run(argumentsOf(setting)))),
      ]);
    }
  });
  return table(rows);
}

async function closing<Server extends { close(): Promise<void> }>(
  server: Server,
  work: (server: Server) => Promise<void>,
): Promise<void> {
  await work(server).finally(() => server.close());
}

function writeInputs({ grid: { width, height, costs }, points }: Stage, folder: string): void {
  const rows = Array.from({ length: height }, (_, row) =>
    Array.from(costs.subarray(row * width, (row + 1) * width), (cost) => (cost === WALL ? '@' : '.')).join(''),
  );
  writeFileSync(join(folder, MAP_FILE), `type octile\nheight ${height}\nwidth ${width}\nmap\n${rows.join('\n')}\n`);
  const examples = points.map(([x, y]) => `${x},${y},${x + y > width ? 'yes' : 'no'}\n`);
  writeFileSync(join(folder, 'examples.csv'), `self.x,self.y,far\n${examples.join('')}`);
}
