// Tests of sight on baked levels, against three-mesh-bvh at whichever of its settings is the fastest on each.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { seededRandom } from '../../src/core/random.js';
import { buildLayer } from '../../src/maps/loading/build-layer.js';
import { readMap } from '../../src/maps/loading/read-map.js';
import { NavMap } from '../../src/nav/nav-map.js';
import { DynamicMap } from '../../src/nav/obstacles/dynamic-map.js';
import { COMMON_TEAM } from '../../src/nav/obstacles/filters.js';
import { CHEST_SHARE, EYE_SHARE } from '../../src/nav/sight/sight.js';
import { VECTOR_SIZE, Vector3 } from '../../src/nav/vector.js';
import { mapLoadParams } from '../../src/protocol/maps.js';
import { figure, geometricMean, milliseconds, race } from './measure.js';
import { type SightPeer, sightPeers } from './sight-peer.js';

const LINES = 20_000;
/** Enough to tell the peer's settings apart. */
const TRIAL_LINES = 4000;
const RANGE = 30;
const BODY_HEIGHT = 2;
const ROUNDS = 7;
/** The peer has 32-bit vertices, so a line that grazes an edge may go either way. */
const MAX_DISAGREEMENT = 0.001;

export interface LevelCase {
  readonly name: string;
  readonly fileName: string;
  readonly data: Uint8Array;
}

export function generatedLevels(): LevelCase[] {
  const keep = readFileSync(new URL('../../../maps/keep.obj', import.meta.url));
  return [
    { name: 'keep', fileName: 'keep.obj', data: keep },
    { name: 'hills', fileName: 'hills.obj', data: hills(200) },
  ];
}

export function levelsIn(folder: string, names: readonly string[] | undefined): LevelCase[] {
  const files = readdirSync(folder).filter((file) => ['.obj', '.glb'].includes(extname(file)));
  const levels = files.map((file) => ({ name: basename(file, extname(file)), fileName: file }));
  const chosen = levels.filter(({ name }) => names?.includes(name) ?? true);
  if (chosen.length === 0) throw new Error(`${folder} has no such .obj or .glb file`);
  return chosen.map((level) => ({ ...level, data: readFileSync(join(folder, level.fileName)) }));
}

/** Rolling ground with two triangles to a square metre. */
function hills(side: number): Uint8Array {
  const lines: string[] = [];
  for (let z = 0; z <= side; z++) {
    for (let x = 0; x <= side; x++) {
      lines.push(`v ${x} ${6 * Math.sin(x / 15) * Math.cos(z / 12) + 2 * Math.sin(x / 5 + z / 7)} ${z}`);
      if (x > 0 && z > 0) lines.push(`f ${-side - 3} -2 -1 ${-side - 2}`);
    }
  }
  return Buffer.from(lines.join('\n'));
}

export async function benchSight(levels: readonly LevelCase[]): Promise<string> {
  const report = [`Sight: microseconds for a line of up to ${RANGE} from eye to chest, and times three-mesh-bvh`];
  const ratios: number[] = [];
  for (const level of levels) {
    const { text, ratio } = await benchLevel(level);
    report.push(`  ${level.name}: ${text}`);
    ratios.push(ratio);
  }
  return [...report, `  geometric mean: ${figure(geometricMean(ratios))} times`].join('\n');
}

async function benchLevel({ name, fileName, data }: LevelCase): Promise<{ text: string; ratio: number }> {
  const read = await readMap(mapLoadParams.parse({ name, fileName, data, radii: [0.4] }), { landmarkMegabytes: 0 });
  if (read.occluders?.kind !== 'triangles') throw new Error(`${fileName} is not a level`);
  const built = await buildLayer(read, 0);
  const map = new NavMap(read.classes, [0.4], read.transform, built.scenery);
  map.addLayer(0, built);
  const world = new DynamicMap(map);
  const [sight, ends, from, to] = [world.sight(), linesOn(world), new Vector3(), new Vector3()];
  const own: SightPeer = {
    name: 'marchfield',
    sees: (all, at) => sight.sees(from.read(all, at), to.read(all, at + VECTOR_SIZE), COMMON_TEAM, 1),
  };
  const answers = { own: new Uint8Array(LINES), peer: new Uint8Array(LINES) };
  const peer = await fastestOf(sightPeers(read.occluders.bvh), ends);
  const times = await race(
    { own: () => time(own, ends, answers.own), peer: () => time(peer, ends, answers.peer) },
    ROUNDS,
  );
  const differing = answers.own.filter((answer, line) => answer !== answers.peer[line]).length;
  if (differing > MAX_DISAGREEMENT * LINES) throw new Error(`on ${name}, ${differing} answers differ from the peer's`);
  const clear = Math.round((100 * answers.own.filter(Boolean).length) / LINES);
  const [ratio, micros] = [times.peer / times.own, (total: number): string => figure((1000 * total) / LINES)];
  const facts = `${figure(read.occluders.bvh.tags.length)} triangles, ${clear}% clear, ${differing} answers differ`;
  return {
    ratio,
    text: `${micros(times.own)} against ${micros(times.peer)} (${peer.name}): ${figure(ratio)} times; ${facts}`,
  };
}

/** Each joins two bodies that stand on the navmesh. */
function linesOn(world: DynamicMap): Float64Array {
  const [terrain, sight, random] = [world.terrain(0), world.sight(), seededRandom(1, 0, 0)];
  const [ends, from, to] = [new Float64Array(2 * VECTOR_SIZE * LINES), new Vector3(), new Vector3()];
  for (let line = 0; line < LINES; ) {
    terrain.randomPoint(random, 0, undefined, Infinity, from);
    if (!terrain.randomPoint(random, 0, from, RANGE, to)) continue;
    sight.above(from, EYE_SHARE * BODY_HEIGHT, from).write(ends, 2 * VECTOR_SIZE * line);
    sight.above(to, CHEST_SHARE * BODY_HEIGHT, to).write(ends, 2 * VECTOR_SIZE * line++ + VECTOR_SIZE);
  }
  return ends;
}

async function fastestOf(peers: readonly SightPeer[], ends: Float64Array): Promise<SightPeer> {
  const answers = new Uint8Array(TRIAL_LINES);
  const times = await race(Object.fromEntries(peers.map((peer) => [peer.name, () => time(peer, ends, answers)])), 3);
  return peers.reduce((best, peer) => (times[peer.name] < times[best.name] ? peer : best));
}

function time({ sees }: SightPeer, ends: Float64Array, answers: Uint8Array): number {
  return milliseconds(() => {
    for (let line = 0; line < answers.length; line++) answers[line] = Number(sees(ends, 2 * VECTOR_SIZE * line));
  });
}
