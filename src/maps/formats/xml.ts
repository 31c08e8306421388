import { SaxesParser } from 'saxes';
import { checkDepth, checkPartCount, HEAVY_NODE } from './file-limits.js';
import { lineFault } from './text/text.js';

export interface XmlElement {
  readonly name: string;
  readonly line: number;
  readonly attributes: Record<string, string | undefined>;
  readonly children: XmlElement[];
  text: string;
}

/**
 * `absorb` may take an element into its parent and return true, and then it is not kept.
 * No entity is expanded but XML's own five, and no DTD is read.
 */
export function parseXml(text: string, absorb: (element: XmlElement, parent: XmlElement) => boolean): XmlElement {
  // With `position` off, its messages do not repeat the line. It still counts lines.
  const parser = new SaxesParser({ position: false, xmlns: false } as const);
  const open: XmlElement[] = [{ name: '', line: 1, attributes: {}, children: [], text: '' }];
  let [line, nodes] = [1, 0];
  const addText = (more: string): void => {
    open[open.length - 1].text += more;
  };
  parser.on('error', ({ message }) => {
    throw lineFault(parser.line, `the XML is broken: ${message.slice(0, 200)}`);
  });
  parser.on('opentagstart', () => {
    line = parser.line;
  });
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, line, attributes, children: [], text: '' };
    const parent = open[open.length - 1];
    if (!absorb(element, parent)) {
      parent.children.push(element);
      nodes += HEAVY_NODE;
    }
    checkPartCount(nodes);
    checkDepth(open.push(element));
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  // A blank line before the declaration is forbidden and common. Blanking the declaration keeps the lines' numbers.
  parser.write(text.replace(/^(\s+)<\?xml\s[^>\n]*>/, '$1')).close();
  return open[0].children[0];
}
