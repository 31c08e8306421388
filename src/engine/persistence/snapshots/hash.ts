import { runToEnd, type Steps } from '../../../core/steps.js';
import { digestOf } from '../../../protocol/long-values.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import { Capture } from './capture.js';
import { CopyMemory } from './copy-memory.js';
import { sectionsOf } from './snapshot.js';

/** Over all that the world's course depends on. Its name, its clock and which events have been read are left out. */
export function* hashWorld(hosted: HostedWorld): Steps<string> {
  return yield* hashOf(yield* hashedPartOf(hosted));
}

/** The same from a copy that is made now, so the world may go on meanwhile. */
export function hashCopyOfWorld(hosted: HostedWorld): Steps<string> {
  const memory = new CopyMemory();
  return releasing(memory, hashOf(runToEnd(hashedPartOf(hosted, memory))));
}

function* releasing<Value>(memory: CopyMemory, steps: Steps<Value>): Steps<Value> {
  const value = yield* steps;
  yield* memory.release();
  return value;
}

function* hashedPartOf(hosted: HostedWorld, memory?: CopyMemory): Steps<Capture> {
  const { events: _, ...simulated } = yield* sectionsOf(hosted);
  const { fingerprint, landmarkCount } = hosted.map;
  return yield* Capture.of([fingerprint, landmarkCount, hosted.world.events.lastSeq, simulated], memory);
}

function* hashOf(capture: Capture): Steps<string> {
  return (yield* digestOf(yield* capture.encode())).toString('hex');
}
