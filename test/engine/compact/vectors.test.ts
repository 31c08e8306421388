// The manual's test vectors, which readers in other languages are checked against too.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Mirror } from '../../../src/client/mirror.js';
import { decode } from '../../../src/protocol/codec.js';
import { frameIn } from '../../../src/protocol/frames.js';
import { ROOT } from '../../support/process.js';

const STREAMS = JSON.parse(readFileSync(join(ROOT, 'docs/reference/compact-frames.json'), 'utf8'));

it.each(STREAMS)('a mirror reads the vectors of: $name', ({ frames }) => {
  const mirror = new Mirror();
  for (const { message, agents, tick, keyframe, view } of frames) {
    const [, method, params] = decode(Buffer.from(message, 'hex'));
    const frame = frameIn(method, params);
    expect(frame).toMatchObject({ tick, keyframe, agents: Buffer.from(agents, 'hex') });
    mirror.apply(frame);
    expect([...mirror.agents.values()].sort((first, second) => first.id - second.id)).toEqual(view);
  }
});
