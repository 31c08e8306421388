// A large `paths.find` through the whole engine, on one worker and on two.
import { table } from '../table.js';
import { centreOf, Rig } from './engine-rig.js';
import type { GridCase } from './grid-cases.js';
import { checkClose, figure, millisecondsUntil, race } from './measure.js';

const BATCH = 20_000;
const ROUNDS = 7;

export async function benchGridWorkers(cases: readonly GridCase[]): Promise<string> {
  const rows = [[`${figure(BATCH)} smoothed paths a call`, '1 worker, paths/s', '2 workers, paths/s', 'ratio']];
  const [one, two] = [await Rig.start(1), await Rig.start(2)];
  for (const gridCase of cases) {
    const { name, queries: ends } = gridCase;
    const queries = Array.from({ length: BATCH }, (_, index) => ends[index % ends.length]).map(({ from, to }) => ({
      from: centreOf(from),
      to: centreOf(to),
    }));
    let expected: number | undefined;
    const timeOn = (rig: Rig) => (): Promise<number> =>
      millisecondsUntil(async () => {
        const { paths } = await rig.call('paths.find', { world: name, queries, radius: 0.4 });
        const total = paths.reduce((sum, { length }) => sum + length, 0);
        expected ??= total;
        checkClose(total, expected, 0, 'the sum of the lengths');
      });
    await Promise.all([one.open(gridCase), two.open(gridCase)]);
    const times = await race({ one: timeOn(one), two: timeOn(two) }, ROUNDS);
    rows.push([name, ...[(1000 * BATCH) / times.one, (1000 * BATCH) / times.two, times.one / times.two].map(figure)]);
  }
  await Promise.all([one.stop(), two.stop()]);
  return table(rows);
}
