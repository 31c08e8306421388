// What 500 players' streams add to a tick, from finding their agents to the bytes that a socket would be given.
import { PassThrough, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pino } from 'pino';
import { Mirror } from '../../src/client/mirror.js';
import { LIMITS } from '../../src/core/limits.js';
import { Engine } from '../../src/engine/engine.js';
import { engineSettings } from '../../src/engine/settings.js';
import type { Method, Params, Result } from '../../src/protocol/calls.js';
import { decode, encode, NOTIFICATION } from '../../src/protocol/codec.js';
import type { StreamFrame } from '../../src/protocol/frames.js';
import { MessageReader, NO_LIMITS } from '../../src/protocol/framing.js';
import { newCounters } from '../../src/server/metrics/counters.js';
import { Connection } from '../../src/server/rpc/connection.js';
import { table } from '../table.js';
import { checkAccepted } from './crowds/crowd-contender.js';
import { checkClose, figure, median, millisecondsUntil } from './measure.js';

const STREAMS = 500;
const RATE = 10;
const TICKS_A_FRAME = 2;
/** Agents stand in a square of this many a side, which with the radii puts about 100 in each view. */
const AGENTS_A_SIDE = 224;
const SPACING = 4;
const [ENTER, LEAVE] = [22, 24];
/** Further than anybody gets before the end, so that every agent changes in every frame. */
const WALK = 60;
const WARM_UP_TICKS = 60;
const TIMED_TICKS = 200;
const CHECKED_STREAMS = 25;
const [BARE, STREAMED] = ['bare', 'streamed'];

type Call = <Name extends Method>(method: Name, params: Params<Name>) => Promise<Result<Name>>;

export async function benchStreams(): Promise<string> {
  const log = pino({ level: 'warn' }, process.stderr);
  const engine = await Engine.start(engineSettings.parse({ workers: 0 }), log);
  const call: Call = async (method, params) => engine.call(method, params) as never;
  const side = AGENTS_A_SIDE * SPACING + WALK + SPACING;
  await call('map.load', { name: 'plain', rows: Array(side).fill('.'.repeat(side)) });
  for (const world of [BARE, STREAMED]) await populate(call, world);
  const peer = new Peer();
  const counters = newCounters();
  const connection = new Connection(peer.input, peer.output, { service: engine, log, limits: LIMITS, counters });
  for (let observer = 0; observer < STREAMS; observer++) {
    const params = { world: STREAMED, observer, rate: RATE, enter: ENTER, leave: LEAVE };
    peer.input.write(encode([NOTIFICATION, 'subscribe', [params]]));
  }
  while (peer.mirrors.size < STREAMS) await nextTurn().then(() => peer.read());

  const times: Record<string, number[]> = { [BARE]: [], [STREAMED]: [] };
  for (let tick = -WARM_UP_TICKS; tick < TIMED_TICKS; tick++) {
    if (tick === 0) peer.counts = { frames: 0, agents: 0, bytes: 0 };
    // They take turns to go first, and the connection writes what is left in the turn after the tick.
    for (const world of tick % 4 < 2 ? [BARE, STREAMED] : [STREAMED, BARE]) {
      const time = await millisecondsUntil(() => call('world.step', { world }).then(() => nextTurn()));
      if (tick >= 0) times[world].push(time);
    }
    peer.read();
  }
  const { frames, agents, bytes } = peer.counts;
  checkClose(frames, (STREAMS * TIMED_TICKS) / TICKS_A_FRAME, 0, 'the count of frames');
  await checkAnswers(call, peer.mirrors);
  connection.destroy();
  await engine.stop();
  const added = median(times[STREAMED].map((time, tick) => time - times[BARE][tick]));
  return table([
    [
      `${STREAMS} observer streams at ${RATE} Hz, one thread`,
      'ms a tick without',
      'with',
      'added',
      'agents a frame',
      'bytes a frame',
    ],
    [
      `${figure(AGENTS_A_SIDE * AGENTS_A_SIDE)} agents walking, 20 Hz`,
      ...[median(times[BARE]), median(times[STREAMED]), added, agents / frames, bytes / frames].map(figure),
    ],
  ]);
}

async function populate(call: Call, world: string): Promise<void> {
  const agents = Array.from({ length: AGENTS_A_SIDE * AGENTS_A_SIDE }, (_, id) => ({
    id,
    at: [((id % AGENTS_A_SIDE) + 0.5) * SPACING, (Math.floor(id / AGENTS_A_SIDE) + 0.5) * SPACING],
  }));
  // Half stand still, so that agents enter and leave their views, and half follow an agent.
  const observers = Array.from({ length: STREAMS }, (_, id) => {
    const agent = agents[(10 + 10 * Math.floor(id / 25)) * AGENTS_A_SIDE + 20 + 8 * (id % 25)];
    return id % 2 === 0 ? { id, at: agent.at } : { id, agent: agent.id };
  });
  const orders = agents.map(({ id, at: [x, y] }) => ({ type: 'move' as const, agents: [id], to: [x + WALK, y] }));
  await call('world.create', { world, map: 'plain', routeBudget: 1e9 });
  checkAccepted(await call('agents.spawn', { world, agents }));
  checkAccepted(await call('observers.set', { world, observers }));
  checkAccepted(await call('orders.submit', { world, orders }));
}

/** The streams changed nothing, and their deltas add up to what a plain read gives. */
async function checkAnswers(call: Call, mirrors: Map<number, Mirror>): Promise<void> {
  const [bare, streamed] = [await call('world.hash', { world: BARE }), await call('world.hash', { world: STREAMED })];
  if (bare.hash !== streamed.hash) throw new Error('the streams changed their world');
  const { agents, tick } = await call('agents.get', { world: STREAMED });
  const { observers } = await call('observers.get', { world: STREAMED });
  const current = [...mirrors.values()].map((mirror, index) => ({ mirror, from: observers[index].at }));
  for (const { mirror, from } of current.filter(({ mirror }) => mirror.tick === tick).slice(0, CHECKED_STREAMS)) {
    for (const { id, at } of agents) {
      const distance = Math.hypot(at[0] - from[0], at[1] - from[1]);
      const shown = mirror.agents.get(id)?.at;
      const isRight = shown ? distance <= LEAVE && shown[0] === at[0] && shown[1] === at[1] : distance > ENTER - 1e-9;
      if (!isRight) throw new Error(`agent ${id} is at ${at}, ${distance} away, and its stream has ${shown}`);
    }
  }
}

/** The far end of a connection. It takes all that is written at once, and decodes it when no clock is running. */
class Peer {
  readonly mirrors = new Map<number, Mirror>();
  readonly input = new PassThrough();
  readonly output = new Writable({
    write: (chunk: Buffer, _, done) => {
      this.reader.push(chunk);
      done();
    },
  });
  counts = { frames: 0, agents: 0, bytes: 0 };
  private readonly reader = new MessageReader(NO_LIMITS);

  read(): void {
    for (let bytes = this.reader.next(); bytes !== undefined; bytes = this.reader.next()) {
      const [, , [frame]] = decode(bytes) as [number, string, [StreamFrame]];
      const mirror = this.mirrors.get(frame.subscription) ?? new Mirror();
      this.mirrors.set(frame.subscription, mirror);
      const { entered, changed } = mirror.apply(frame);
      this.counts.frames++;
      this.counts.agents += entered.length + changed.length;
      this.counts.bytes += bytes.length;
    }
  }
}
