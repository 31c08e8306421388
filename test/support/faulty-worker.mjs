// A worker that does its part in a tick and, once `armed`, fails with a chunk written and not yet reported.
import { parentPort, workerData } from 'node:worker_threads';
import { Board } from '../../dist/src/engine/pool/board.js';
import { instantiateKernel } from '../../dist/src/engine/pool/kernel-source.js';
import { workShift } from '../../dist/src/engine/pool/shift-job.js';

const { source, armed, fault } = workerData;
const kernel = instantiateKernel(source);
const planned = new Error('the planned fault');
const { run } = Board.prototype;

Board.prototype.run = function (chunk, work) {
  run.call(this, chunk, (...range) => {
    work(...range);
    if (Atomics.exchange(armed, 0, 0) === 0) return;
    Atomics.notify(armed, 0);
    if (fault === 'dies') process.exit();
    throw planned;
  });
};

parentPort.on('message', (job) => {
  try {
    workShift(job, kernel);
  } catch (error) {
    if (error !== planned) throw error;
  }
});
