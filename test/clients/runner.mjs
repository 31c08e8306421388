// Plays the steps of clients/scenario.json with the Node client.
import { createInterface } from 'node:readline';
import { connect, MarchfieldError, Mirror } from '../../dist/src/client/index.js';
import { decode } from '../../dist/src/protocol/codec.js';
import { frameIn } from '../../dist/src/protocol/frames.js';

let client;
const replies = [];
const streams = {};

const sorted = (agents) => [...agents.values()].sort((first, second) => first.id - second.id);

function refusal(error) {
  if (!(error instanceof MarchfieldError)) throw error;
  return { error: error.code };
}

const STEPS = {
  async connect({ ca, ...options }) {
    client = await connect({ ...options, tls: ca && { ca } });
  },
  send({ calls }) {
    for (const [method, params] of calls) replies.push(client.call(method, params).catch(refusal));
  },
  wait: async () => ({ replies: await Promise.all(replies.splice(0)) }),
  frames({ stream, params }) {
    streams[stream] = client.frames(params);
  },
  events({ stream, params }) {
    streams[stream] = client.events(params);
  },
  async readFrames({ stream, tick }) {
    const seen = { events: [], missed: 0, keyframes: 0, ended: null, tick: -1 };
    while (seen.tick < tick) {
      const { value: frame, done } = await streams[stream].next();
      if (done) break;
      seen.events.push(...frame.events);
      seen.missed += frame.missed;
      seen.keyframes += frame.keyframe;
      [seen.ended, seen.tick] = [frame.ended, frame.tick];
    }
    return { ...seen, agents: sorted(streams[stream].agents) };
  },
  async readEvents({ stream, count }) {
    const events = [];
    while (events.length < count) {
      const { value, done } = await streams[stream].next();
      if (done) break;
      events.push(value);
    }
    return { events };
  },
  unsubscribe: async ({ stream }) => void (await streams[stream].return()),
  mirror({ messages }) {
    const mirror = new Mirror();
    const views = messages.map((message) => {
      mirror.apply(frameIn(...decode(Buffer.from(message, 'hex')).slice(1)));
      const fog = mirror.fog ? { explored: [...mirror.fog.explored], visible: [...mirror.fog.visible] } : null;
      return { tick: mirror.tick, agents: sorted(mirror.agents), fog };
    });
    return { views };
  },
  close: () => client.close(),
};

for await (const line of createInterface(process.stdin)) {
  const { do: name, ...step } = JSON.parse(line);
  const seen = await (async () => STEPS[name](step))().catch(refusal);
  console.log(JSON.stringify(seen ?? {}));
}
