// Piscina loads its file with `require`, and Node 20 aborts the whole process if a thread is ended while it requires an
// ES module. So piscina is given this CommonJS file, which imports the real one.
import threads = require('node:worker_threads');

export = import(threads.workerData.file).then((entry: { default: unknown }): unknown => entry.default);
