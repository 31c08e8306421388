// Minds from data, text and files. An error names the source, the line where there is one, and the node.

import {
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import { CallError, listNames, messageOf, quote } from '../../../core/errors.js';
import { decodeText } from '../../../core/text.js';
import { MIND_FILES, readFileUnder } from '../../../maps/loading/folder-files.js';
import type { MapTransform } from '../../../nav/map-transform.js';
import { compileMind, type Mind, MindError, type Path, type WorldView } from '../../../sim/world/index.js';

interface TextFault {
  readonly offset: number;
  readonly reason: string;
}

/** The parser searches the whole text for each. */
const MAX_ALIASES = 100;
/** A list that begins with an operator which means something else to YAML. */
const BARE_OPERATOR = /\[\s*(>=?|!=|\*|-)\s*,/;
/** Where the parser's own words are meant for a programmer. */
const REASONS: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: 'a text holds one mind, and a second begins here',
  RESOURCE_EXHAUSTION: 'it is nested too deeply',
};

export function compileOrRefuse(
  definition: unknown,
  transform: MapTransform,
  source: string,
  lineOf?: (path: Path) => number,
): Mind {
  try {
    return compileMind(definition, transform);
  } catch (error) {
    if (!(error instanceof MindError)) throw error;
    throw new CallError('badMind', `${source}${lineOf ? `, line ${lineOf(error.path)}` : ''}: ${error.message}`);
  }
}

/** JSON is YAML too, so one reader serves both. */
export function mindFromText(given: string, transform: MapTransform, source: string): Mind {
  const text = given.replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lines.linePos(offset).line);
  const document = parseDocument(text, {
    lineCounter: lines,
    prettyErrors: false,
    stringKeys: true,
    resolveKnownTags: false,
    merge: true,
    // The parser would compare every key with every other.
    uniqueKeys: false,
  });
  const fault = faultOfSyntax(document, text) ?? faultOfKeysAndAliases(document);
  if (fault) throw new CallError('badMind', `${source}, line ${lineAt(fault.offset)}: ${fault.reason}`);
  let definition: unknown;
  try {
    definition = document.toJS();
  } catch (error) {
    throw new CallError('badMind', `${source}: ${messageOf(error)}`);
  }
  return compileOrRefuse(definition, transform, source, (path) => lineAt(offsetOf(document, path)));
}

export function mindFromFile(folder: string, file: string, transform: MapTransform): Mind {
  const text = decodeText(readFileUnder(folder, file, MIND_FILES), 'badMind', quote(file));
  return mindFromText(text, transform, quote(file));
}

function faultOfSyntax({ errors, warnings }: Document, text: string): TextFault | undefined {
  const fault = errors[0] ?? warnings[0];
  if (fault === undefined) return undefined;
  const [offset] = fault.pos;
  const [line] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
  const operator = BARE_OPERATOR.exec(line)?.[1];
  const reason = operator ? `put the operator ${operator} in quotes` : (REASONS[fault.code] ?? fault.message);
  return { offset, reason };
}

function faultOfKeysAndAliases(document: Document): TextFault | undefined {
  const anchors = new Map<string, Node>();
  let aliases = 0;
  let fault: TextFault | undefined;
  const refuse = (node: Node, reason: string): symbol => {
    fault = { offset: node.range?.[0] ?? 0, reason };
    return visit.BREAK;
  };
  visit(document, {
    Node(_, node, above) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (isAlias(node)) {
        const named = anchors.get(node.source);
        if (named === undefined) return refuse(node, `no anchor ${quote(node.source)} comes before this alias`);
        if (above.includes(named)) return refuse(node, `the anchor ${quote(node.source)} holds its own alias`);
        if (++aliases > MAX_ALIASES) return refuse(node, `a text has at most ${MAX_ALIASES} aliases; use subtrees`);
      }
      if (!isMap(node)) return undefined;
      const keys = new Set<unknown>();
      for (const { key } of node.items) {
        if (!isScalar(key)) continue;
        if (keys.has(key.value)) return refuse(key, `the key ${quote(String(key.value))} is here twice`);
        keys.add(key.value);
      }
      return undefined;
    },
  });
  return fault;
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

/** One more than its index, or 0 for `false`. */
export function mindNumberOf({ minds }: WorldView, name: string | false): number {
  const number = name === false ? 0 : minds.numberOf(name);
  if (name === false || number > 0) return number;
  const known = listNames(minds.list.map((mind) => mind.name));
  throw new CallError('unknownMind', `there is no mind ${quote(name)}; this world has ${known}`);
}
