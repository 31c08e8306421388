// The first release stored a map as its params and files. This reads them once more, past what today's readers refuse.
import { checkerFor } from '../../protocol/check.js';
import { bytesFrom } from '../../protocol/fields.js';
import { sourceBytes } from './map-file.js';
import { withFormat } from './map-format.js';
import { inputsOf } from './map-inputs.js';
import { type LoadParams, type ReadMap, readMap } from './read-map.js';

/** The map was within the settings when it was loaded, and its worlds depend on its landmarks. */
const ANY_LANDMARKS = { landmarkMegabytes: Infinity };

const BINARY_SIGNATURE = /^(\x89PNG|MFNAV|TES[MT][^ -~])/;
const GLB = { signature: 'glTF', lengthAt: 8, textLengthAt: 12, textAt: 20, alignment: 4 };

type Files = Map<string, Uint8Array>;
type Source = { params: LoadParams; files: Files };

export async function readReleaseMap(stored: object, storedFiles: [string, Uint8Array][]): Promise<ReadMap> {
  const given: Source = { params: checkerFor('map.load')(stored), files: new Map(storedFiles) };
  const { params, files } = (given.params.file ?? given.params.data) === undefined ? given : migrateFiles(given);
  const read = await readMap(params, { ...ANY_LANDMARKS, files });
  return { ...read, inputs: inputsOf(given.params, given.files) };
}

function migrateFiles(given: Source): Source {
  const main = withUtf8Text(sourceBytes(given.params, given));
  const { file } = given.params;
  const files = new Map(given.files);
  if (file !== undefined) files.set(file, main);
  const params = withFormat(file === undefined ? { ...given.params, data: main } : given.params, { files });
  // The files that a glTF refers to are buffers. Those of the editors are text.
  if (params.format === 'gltf' || params.format === 'glb') return { params, files };
  for (const [path, bytes] of files) if (path !== file) files.set(path, withUtf8Text(bytes));
  const sent = Object.entries(params.files ?? {}).map(([path, bytes]) => [path, withUtf8Text(bytesFrom(bytes))]);
  return { params: { ...params, files: params.files && Object.fromEntries(sent) }, files };
}

function withUtf8Text(bytes: Uint8Array): Uint8Array {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const opening = file.toString('latin1', 0, GLB.lengthAt);
  if (BINARY_SIGNATURE.test(opening)) return bytes;
  return opening.startsWith(GLB.signature) ? glbWithUtf8Text(file) : toUtf8(file);
}

/** The JSON is the first chunk. */
function glbWithUtf8Text(file: Buffer): Buffer {
  const end = GLB.textAt + file.readUInt32LE(GLB.textLengthAt);
  const text = toUtf8(file.subarray(GLB.textAt, end));
  const padding = Buffer.alloc(-text.length & (GLB.alignment - 1), ' ');
  const rest = file.subarray(end, file.readUInt32LE(GLB.lengthAt));
  const migrated = Buffer.concat([file.subarray(0, GLB.textAt), text, padding, rest]);
  migrated.writeUInt32LE(migrated.length, GLB.lengthAt);
  migrated.writeUInt32LE(text.length + padding.length, GLB.textLengthAt);
  return migrated;
}

/** The release took a zero among the first two bytes for UTF-16, and replaced the bytes that it could not decode. */
function toUtf8(bytes: Uint8Array): Buffer {
  const [first, second] = bytes;
  const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  return Buffer.from(new TextDecoder(isLittleEndian ? 'utf-16le' : isBigEndian ? 'utf-16be' : 'utf-8').decode(bytes));
}
