import { connect } from '../../client/connect.js';
import { MarchfieldError } from '../../client/errors.js';
import { isMap } from '../../core/canonical.js';
import { type ItemError, messageOf } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import type { Params } from '../../protocol/calls.js';
import { toJsonValue } from '../../protocol/json.js';
import { printJson } from '../print-json.js';
import { readInput } from '../read-input.js';
import { callOverHttp } from './over-http.js';
import { type StreamTarget, type TargetFlags, targetOf } from './target.js';

const EXIT = { done: 0, refused: 2, noAnswer: 3, itemsRefused: 4 } as const;

/** Returns the exit status. It throws for a fault in the command itself. */
export async function call(method: string, json: string, flags: TargetFlags & { timeout?: number }): Promise<number> {
  const target = await targetOf(flags, process.env);
  const params = await paramsOf(json);
  const timer = flags.timeout && setTimeout(giveUp, 1000 * flags.timeout, flags.timeout);
  const show = (result: unknown): number => {
    clearTimeout(timer);
    return report(result);
  };
  try {
    return 'url' in target
      ? show(await callOverHttp(target, method, params))
      : await callOverStream(target, method, params, show);
  } catch (error) {
    if (!(error instanceof MarchfieldError)) throw error;
    process.stderr.write(`error: ${error.message}${hintFor(error, 'socket' in target)}\n`);
    return error.code === 'disconnected' ? EXIT.noAnswer : EXIT.refused;
  } finally {
    clearTimeout(timer);
  }
}

async function paramsOf(json: string): Promise<object> {
  const text =
    json === '-' || json.startsWith('@') ? decodeText(await readInput(json.replace(/^@/, '')), 'badParams') : json;
  let params: unknown;
  try {
    params = JSON.parse(text);
  } catch (error) {
    throw new Error(`the params are not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
  if (isMap(params)) return params;
  throw new Error('the params must be a JSON object');
}

async function callOverStream(
  target: StreamTarget,
  method: string,
  params: object,
  show: (result: unknown) => number,
): Promise<number> {
  const client = await connect(target);
  const lastFrame = new Promise<boolean>((resolve) => {
    // The first frames may be in the reply's own chunk, and must be printed after it.
    client.onFrame = (frame) =>
      setImmediate(() => {
        printJson(toJsonValue(frame), false);
        if (frame.ended) resolve(true);
      });
    void client.closed.then(() => setImmediate(resolve, false));
  });
  try {
    // Any method goes, since the server may be of a later release than this command.
    const result = await client.call(method as 'subscribe', params as Params<'subscribe'>);
    const status = show(result);
    const isStreamedHere = method === 'subscribe' && result.push && !(params as Params<'subscribe'>).subject;
    if (!isStreamedHere || (await lastFrame)) return status;
    throw new MarchfieldError('disconnected', 'the stream was cut off');
  } finally {
    client.destroy();
  }
}

function report(result: unknown): number {
  printJson(toJsonValue(result));
  const { errors = [] } = result as { errors?: ItemError[] };
  if (errors.length === 0) return EXIT.done;
  const others = errors.length > 1 ? `, and ${errors.length - 1} more` : '';
  process.stderr.write(`error: item ${errors[0].index}: ${errors[0].error}${others}\n`);
  return EXIT.itemsRefused;
}

function giveUp(seconds: number): never {
  process.stderr.write(`error: no reply within ${seconds} s; the call may still take effect\n`);
  process.exit(EXIT.noAnswer);
}

function hintFor({ code, detail }: MarchfieldError, isSocket: boolean): string {
  if (code === 'unauthorized') return '\nThe token comes from MARCHFIELD_TOKEN or --token-file.';
  if (code !== 'disconnected') return '';
  if (/ECONNREFUSED|ENOENT/.test(detail))
    return '\nIs the server running? Give its address with --socket, --tcp or --http.';
  if (/CERT|VERIFY|ISSUER/.test(detail))
    return '\nIts certificate must name this host. To trust your own, give --tls-ca.';
  if (isSocket || !/closed the|ECONNRESET|EPROTO|SSL|not HTTP/.test(detail)) return '';
  return '\nCheck --tcp against --http, and whether the port needs --tls.';
}
