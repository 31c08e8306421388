import { createConnection, type Socket } from 'node:net';
import { insist, wrongReply } from './checks.js';
import { MessageDecoder, packr, REPLY, REQUEST } from './messages.js';
import { type Sample, Stopwatch } from './sample.js';
import type { Moves } from './scene.js';

/** Several reads' worth, so that the server has its next read waiting while the driver checks the last replies. */
export const REQUESTS_IN_FLIGHT = 4096;
/** Many times that, so that an id is long answered when its turn comes again. */
const SCRIPT_REQUESTS = 65_536;
const NOT_SENT = -1;

export type Check = (request: Moves, result: unknown) => void;
type Reply = [type: number, id: number, error: unknown, result: unknown];

/** `orders.submit` requests, encoded end to end beforehand so that sending any run of them is one write of a view. */
export class Script {
  readonly requests: Moves[];
  readonly #bytes: Buffer;
  readonly #offsets = [0];

  /** A request's id is its place in the script. */
  constructor(nextRequest: () => Moves) {
    this.requests = Array.from({ length: SCRIPT_REQUESTS }, nextRequest);
    const messages = this.requests.map((params, id) => packr.pack([REQUEST, id, 'orders.submit', [params]]));
    for (const [id, message] of messages.entries()) this.#offsets.push(this.#offsets[id] + message.length);
    this.#bytes = Buffer.concat(messages);
  }

  bytesOf(firstId: number, endId: number): Buffer {
    return this.#bytes.subarray(this.#offsets[firstId], this.#offsets[endId]);
  }
}

/** Plays the script round and round for a time, then waits for every reply. Rejects at the first wrong one. */
export function drivePipelined(path: string, script: Script, check: Check, seconds: number): Promise<Sample> {
  const socket = createConnection(path);
  const pipeline = new Pipeline(socket, script, check, seconds);
  return new Promise((resolve, reject) => {
    socket.on('error', reject);
    socket.on('close', () => reject(new Error('the connection closed with requests unanswered')));
    socket.on('connect', () => pipeline.fill());
    socket.on('data', (chunk: Buffer) => {
      try {
        pipeline.receive(chunk);
        if (!pipeline.stopwatch.timeIsUp) return pipeline.fill();
        if (pipeline.inFlight > 0) return;
        resolve(pipeline.stopwatch.finish());
        socket.end();
      } catch (error) {
        socket.destroy(error as Error);
      }
    });
  });
}

class Pipeline {
  readonly stopwatch: Stopwatch;
  inFlight = 0;
  readonly #socket: Socket;
  readonly #script: Script;
  readonly #check: Check;
  readonly #decoder = new MessageDecoder();
  readonly #sentAtMs = new Float64Array(SCRIPT_REQUESTS).fill(NOT_SENT);
  #nextId = 0;

  constructor(socket: Socket, script: Script, check: Check, seconds: number) {
    this.#socket = socket;
    this.#script = script;
    this.#check = check;
    this.stopwatch = new Stopwatch(seconds);
  }

  fill(): void {
    while (this.inFlight < REQUESTS_IN_FLIGHT) {
      const endId = Math.min(SCRIPT_REQUESTS, this.#nextId + REQUESTS_IN_FLIGHT - this.inFlight);
      this.#sentAtMs.fill(performance.now(), this.#nextId, endId);
      this.#socket.write(this.#script.bytesOf(this.#nextId, endId));
      this.inFlight += endId - this.#nextId;
      this.#nextId = endId % SCRIPT_REQUESTS;
    }
  }

  receive(chunk: Buffer): void {
    const nowMs = performance.now();
    for (const reply of this.#decoder.take(chunk)) {
      try {
        this.#settle(reply as Reply, nowMs);
      } catch (cause) {
        throw wrongReply(cause, reply);
      }
    }
  }

  #settle([type, id, error, result]: Reply, nowMs: number): void {
    insist(type === REPLY && this.#sentAtMs[id] > NOT_SENT, 'it answers no waiting request');
    insist(error === null, 'the call failed');
    this.#check(this.#script.requests[id], result);
    this.stopwatch.record(nowMs - this.#sentAtMs[id]);
    this.#sentAtMs[id] = NOT_SENT;
    this.inFlight--;
  }
}
