// Minds from data, text and files. An error names the source, the line where there is one, and the node.
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { CallError, messageOf, quote } from '../core/errors.js';
import type { Frame } from '../nav/frame.js';
import { compileMind } from '../sim/minds/compiler.js';
import type { Mind } from '../sim/minds/mind.js';
import { MindFault, type Path } from '../sim/minds/site.js';
import { MIND_FILES, readFileUnder } from './loading/folder-files.js';

export function compileOrRefuse(
  definition: unknown,
  frame: Frame,
  source: string,
  lineOf?: (path: Path) => number,
): Mind {
  try {
    return compileMind(definition, frame);
  } catch (error) {
    if (!(error instanceof MindFault)) throw error;
    throw new CallError('badMind', `${source}${lineOf ? `, line ${lineOf(error.path)}` : ''}: ${error.message}`);
  }
}

/** JSON is YAML too, so one reader serves both. */
export function mindFromText(text: string, frame: Frame, source: string): Mind {
  const lines = new LineCounter();
  const document = parseDocument(text, {
    lineCounter: lines,
    prettyErrors: false,
    stringKeys: true,
    resolveKnownTags: false,
  });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new CallError('badMind', `${source}, line ${lines.linePos(fault.pos[0]).line}: ${fault.message}`);
  let definition: unknown;
  try {
    definition = document.toJS();
  } catch (error) {
    throw new CallError('badMind', `${source}: ${messageOf(error)}`);
  }
  return compileOrRefuse(definition, frame, source, (path) =>
    Math.max(1, lines.linePos(offsetOf(document, path)).line),
  );
}

export function mindFromFile(folder: string, file: string, frame: Frame): Mind {
  return mindFromText(textOf(readFileUnder(folder, file, MIND_FILES), file), frame, quote(file));
}

function textOf(bytes: Uint8Array, file: string): string {
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new CallError('badMind', `${quote(file)} is not ${encoding.toUpperCase()} text; save it as UTF-8`);
  }
}

/** Of the key or item at a path or, where that is missing, of the nearest above it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const found = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(found) ? found.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
