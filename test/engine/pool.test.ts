import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { Pool } from '../../dist/src/engine/pool/pool.js';
import { range } from '../support/oracle.js';

const EMPTY_JOB = { kind: 'plan', views: [], requests: new Float64Array(), members: new Float64Array() };

async function startPool(workers) {
  const pool = await Pool.start(workers, pino({ level: 'silent' }));
  onTestFinished(() => pool.stop());
  return pool;
}

it.each([0, 1])('with %i workers, an urgent job overtakes those that wait', async (workers) => {
  const pool = await startPool(workers);
  const finished = [];
  const priorities = [...range(10).map(() => 2), 0];
  await Promise.all(
    priorities.map((priority) => pool.submit(EMPTY_JOB, priority).settled.then(() => finished.push(priority))),
  );
  expect(finished.indexOf(0)).toBeLessThanOrEqual(2);
});

it.each([0, 1])('with %i workers, a job that throws fails alone, and a cancelled one never runs', async (workers) => {
  const pool = await startPool(workers);
  const tickets = [{ ...EMPTY_JOB, views: null }, ...range(4).map(() => EMPTY_JOB)].map((job) => pool.submit(job, 1));
  tickets[4].cancel();
  const [broken, ...rest] = await Promise.allSettled(tickets.map(({ settled }) => settled));
  expect(broken.status).toBe('rejected');
  expect(rest.map(({ value }) => value !== undefined)).toEqual([true, true, true, false]);
});

it('runs a job again when its worker dies', async () => {
  const pool = await startPool(1);
  const dying = pool.threads.threads[0].terminate();
  const { settled } = pool.submit(EMPTY_JOB, 1);
  await dying;
  expect((await settled).plans).toHaveLength(0);
});
