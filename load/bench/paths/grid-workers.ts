// A large batch of paths on one worker and on two: in the pool alone, and as a whole `paths.find`.
import { pino } from 'pino';
import { Pool } from '../../../src/engine/jobs/pool.js';
import type { Listed } from '../../../src/engine/jobs/run-job.js';
import { PATHS } from '../../../src/engine/lists/shapes.js';
import { buildGridLayer } from '../../../src/nav/grid/layer.js';
import { nextSerial } from '../../../src/nav/obstacles/versions.js';
import type { QueryJob } from '../../../src/nav/query/queries.js';
import { table } from '../../table.js';
import { centreOf, Rig } from '../engine-rig.js';
import { checkClose, figure, millisecondsUntil, race } from '../measure.js';
import type { GridCase } from './grid-cases.js';

const BATCH = 20_000;
const ROUNDS = 5;
const PATHS_PER_JOB = 40;
const RADIUS = 0.4;
const LANDMARKS = 16;

export async function benchGridWorkers(cases: readonly GridCase[]): Promise<string> {
  const rows = [
    [
      `${figure(BATCH)} smoothed paths a call`,
      'pool: 1 worker, paths/s',
      '2 workers',
      'ratio',
      'whole call: 1 worker',
      '2 workers',
      'ratio',
    ],
  ];
  const [one, two] = [await Rig.start(1), await Rig.start(2)];
  const pools = await Promise.all(
    [1, 2].map((workers) => Pool.start(workers, pino({ level: 'warn' }, process.stderr))),
  );
  for (const gridCase of cases) {
    const { name, queries: ends } = gridCase;
    const queries = Array.from({ length: BATCH }, (_, index) => ends[index % ends.length]).map(({ from, to }) => ({
      from: centreOf(from),
      to: centreOf(to),
    }));
    const jobs = jobsFor(gridCase, queries);
    let expected: number | undefined;
    const timed = (sumLengths: () => Promise<number>) => (): Promise<number> =>
      millisecondsUntil(async () => {
        const total = await sumLengths();
        expected ??= total;
        checkClose(total, expected, 1e-9 * total, 'the sum of the lengths');
      });
    const inPool = (pool: Pool) => timed(() => runJobs(pool, jobs));
    const asCall = (rig: Rig) =>
      timed(async () => {
        const { paths } = await rig.call('paths.find', { world: name, queries, radius: RADIUS });
        return paths.reduce((sum, { length }) => sum + length, 0);
      });
    await Promise.all([one.open(gridCase), two.open(gridCase)]);
    const pooled = await race({ one: inPool(pools[0]), two: inPool(pools[1]) }, ROUNDS);
    const called = await race({ one: asCall(one), two: asCall(two) }, ROUNDS);
    const figures = [pooled, called].flatMap((times) => [
      (1000 * BATCH) / times.one,
      (1000 * BATCH) / times.two,
      times.one / times.two,
    ]);
    rows.push([name, ...figures.map(figure)]);
  }
  await Promise.all([one, two, ...pools].map((each) => each.stop()));
  return table(rows);
}

function jobsFor({ source }: GridCase, queries: readonly { from: number[]; to: number[] }[]): Listed<QueryJob>[] {
  const { layer, words } = buildGridLayer(
    { source, typeCosts: new Uint8Array(source.typeNames.length), size: 1 },
    LANDMARKS,
  );
  const view = {
    terrain: { kind: 'grid', layer, words, table: layer.bareTable, serial: nextSerial(), stamped: false },
  } as const;
  const options = { radius: RADIUS, snap: 1, smoothing: 'funnel', partial: true } as const;
  const style = { form: 'columns', transform: { origin: [0, 0], scale: 1 } } as const;
  return Array.from({ length: queries.length / PATHS_PER_JOB }, (_, job) => {
    const ends = queries
      .slice(job * PATHS_PER_JOB, (job + 1) * PATHS_PER_JOB)
      .flatMap(({ from, to }) => [...from, 0, ...to, 0]);
    return {
      kind: 'query',
      question: 'path',
      view,
      options,
      queries: Float64Array.from(ends),
      seed: 0,
      firstIndex: 0,
      style,
    };
  });
}

async function runJobs(pool: Pool, jobs: readonly Listed<QueryJob>[]): Promise<number> {
  const results = await Promise.all(jobs.map((job) => pool.submit(job, 1).settled));
  const lengths = results.flatMap((slice) => [...(slice?.parts[PATHS.bins.indexOf('length')] ?? [])]);
  return lengths.reduce((sum, length) => sum + length, 0);
}
