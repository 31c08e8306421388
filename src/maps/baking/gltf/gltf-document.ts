// From the bytes of a .gltf or .glb file to a document. The library gets every buffer from here and fetches nothing.

import { type Document, type GLTF, Logger, NodeIO } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { CallError, located, messageOf, quote } from '../../../core/errors.js';
import { decodeText } from '../../../core/text.js';
import { checkJsonSize } from '../../formats/json.js';
import { DRACO, gltfFault, type Outline, readOutline } from './gltf-outline.js';

/** Reads a file that lies beside the glTF file, by its relative path with any percent signs decoded. */
export type ReadSibling = (uri: string) => Uint8Array;

interface Chunks {
  readonly text: Uint8Array;
  readonly binary?: Uint8Array;
}

const GLB_SIGNATURE = 'glTF';
const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const URL_OR_ABSOLUTE_PATH = /^([a-z][a-z\d+.-]*:|[/\\])/i;

export interface GltfFile {
  readonly document: Document;
  readonly outline: Outline;
}

export async function openGltf(bytes: Uint8Array, readSibling: ReadSibling): Promise<GltfFile> {
  const { text, binary } = splitChunks(bytes);
  const outline = readOutline(parseJson(text));
  const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
  const buffers = outline.buffers.map((buffer, index) => {
    // A fallback holds the same data uncompressed, if it exists at all.
    if (buffer.extensions?.EXT_meshopt_compression?.fallback) return { ...buffer, uri: undefined };
    const uri = `buffer-${index}`;
    resources[uri] = new Uint8Array(readBuffer(outline, index, binary, readSibling));
    return { ...buffer, uri };
  });
  await MeshoptDecoder.ready;
  const reader = new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization])
    .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  if (outline.extensionsUsed.includes(DRACO)) {
    // A decoder for each file: its memory never shrinks, and damaged data can leave it unusable.
    const { createDecoderModule } = (await import('draco3dgltf')).default;
    reader.registerDependencies({ 'draco3d.decoder': await createDecoderModule() });
  }
  try {
    return { outline, document: await reader.readJSON({ json: { ...outline, buffers } as GLTF.IGLTF, resources }) };
  } catch (error) {
    throw gltfFault('buffers', `they cannot be unpacked (${messageOf(error)})`);
  }
}

function splitChunks(bytes: Uint8Array): Chunks {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.toString('latin1', 0, GLB_SIGNATURE.length) !== GLB_SIGNATURE) return { text: bytes };
  if (file.length < GLB_HEADER_BYTES) throw gltfFault('header', 'the file is cut short');
  const version = file.readUInt32LE(4);
  if (version !== 2) throw gltfFault('header', `this is GLB version ${version}, and only 2 can be read`);
  const length = file.readUInt32LE(8);
  if (length > file.length)
    throw gltfFault('header', `the file is cut short: it has ${file.length} of ${length} bytes`);
  const chunks = new Map<string, Uint8Array>();
  for (let at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length; ) {
    const end = at + CHUNK_HEADER_BYTES + file.readUInt32LE(at);
    if (end > length) throw gltfFault(`chunk at byte ${at}`, 'it runs past the end of the file');
    chunks.set(file.toString('latin1', at + 4, at + CHUNK_HEADER_BYTES), file.subarray(at + CHUNK_HEADER_BYTES, end));
    at = end;
  }
  const text = chunks.get('JSON');
  if (!text) throw gltfFault('file', 'it has no JSON chunk');
  return { text, binary: chunks.get('BIN\0') };
}

function parseJson(text: Uint8Array): unknown {
  // Some exporters pad the chunk with zeros in place of spaces.
  const json = decodeText(text).replaceAll('\0', ' ');
  checkJsonSize(json);
  try {
    return JSON.parse(json);
  } catch (error) {
    throw gltfFault('file', `it is neither GLB nor JSON (${messageOf(error).replace(/\s+/g, ' ')})`);
  }
}

function readBuffer(
  outline: Outline,
  index: number,
  binary: Uint8Array | undefined,
  readSibling: ReadSibling,
): Uint8Array {
  const part = `buffers[${index}]`;
  const { uri, byteLength } = outline.buffers[index];
  const bytes = uri === undefined ? binary : readUri(part, uri, readSibling);
  if (!bytes) throw gltfFault(part, 'it has no uri, and the file has no binary chunk');
  if (bytes.length < byteLength)
    throw gltfFault(part, `it is cut short: it has ${bytes.length} of ${byteLength} bytes`);
  return bytes.subarray(0, byteLength);
}

function readUri(part: string, uri: string, readSibling: ReadSibling): Uint8Array {
  const prefix = /^data:[^,]*;base64,/i.exec(uri);
  if (prefix) return Buffer.from(uri.slice(prefix[0].length), 'base64');
  const path = withoutEscapes(uri);
  if (URL_OR_ABSOLUTE_PATH.test(path))
    throw gltfFault(part, `${quote(uri)} is neither a relative path nor base64 data`);
  try {
    return readSibling(path);
  } catch (error) {
    if (error instanceof CallError) throw located(`glTF ${part}`, error);
    throw gltfFault(part, `${quote(path)} cannot be read (${messageOf(error)})`);
  }
}

/** Not every exporter escapes its file names, so a stray percent sign stands for itself. */
function withoutEscapes(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
