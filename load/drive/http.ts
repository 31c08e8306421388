import autocannon from 'autocannon';
import type { Method } from '../../src/client/index.js';
import { insist, wrongReply } from './checks.js';
import { packr } from './messages.js';
import { type Sample, Stopwatch } from './sample.js';

/** autocannon obeys `stop` only when it takes a sample, by default once a second. */
const SAMPLE_INTERVAL_MS = 20;
/** Out of reach: the stopwatch ends a run, and the command's deadline ends one that hangs. */
const NEVER_SECONDS = 86_400;

export interface HttpLoad<Request> {
  url: string;
  method: Method;
  connections: number;
  nextRequest(): Request;
  check(request: Request, result: unknown): void;
}

/** Posts a new msgpack body with every request. Rejects at the first wrong reply or broken connection. */
export function driveHttp<Request>(load: HttpLoad<Request>, seconds: number): Promise<Sample> {
  return new Promise((resolve, reject) => {
    let sample: Sample | undefined;
    const fail = (error: unknown): void => {
      reject(error);
      cannon.stop();
    };
    const options: autocannon.Options = {
      url: `${load.url}/rpc/${load.method}`,
      method: 'POST',
      headers: { 'content-type': 'application/msgpack' },
      connections: load.connections,
      duration: NEVER_SECONDS,
      timeout: NEVER_SECONDS,
      sampleInt: SAMPLE_INTERVAL_MS,
      setupClient: (connection) => converse(connection, load, fail),
    };
    const cannon = autocannon(options, (error) => (sample ? resolve(sample) : reject(error)));
    // Started and read here, so that the time autocannon takes to set up and to sum up is not counted.
    const stopwatch = new Stopwatch(seconds);
    cannon.on('reqError', fail);
    // autocannon's own histogram rounds to whole milliseconds.
    cannon.on('response', (_connection, _status, _bytes, latencyMs) => {
      if (sample !== undefined) return;
      stopwatch.record(latencyMs);
      if (!stopwatch.timeIsUp) return;
      sample = stopwatch.finish();
      cannon.stop();
    });
  });
}

/** A connection has one request out at a time, so each reply answers the latest that it made. */
function converse<Request>(connection: autocannon.Client, load: HttpLoad<Request>, fail: (error: Error) => void): void {
  let request: Request;
  const pieces: Buffer[] = [];
  const setupRequest = (template: autocannon.Request): autocannon.Request => {
    request = load.nextRequest();
    return { ...template, body: packr.pack(request) };
  };
  connection.setRequests([{ setupRequest }]);
  // `verifyBody` and `onResponse` get the body as text, which spoils msgpack.
  connection.on('body', (piece) => pieces.push(piece));
  connection.on('response', (status) => {
    let result: unknown;
    try {
      result = packr.unpack(Buffer.concat(pieces.splice(0)));
      insist(status === 200, `the status is ${status}`);
      load.check(request, result);
    } catch (cause) {
      fail(wrongReply(cause, result));
    }
  });
}
