// Tiled's XML in the shape of its JSON, so that one reader serves both. Nothing is checked here.

import { addToList } from '../../../core/lists.js';
import { checkPartCount } from '../file-limits.js';
import { parseXml, type XmlElement } from '../xml.js';

type Part = Record<string, unknown>;

const LAYER_TYPES = new Map([
  ['layer', 'tilelayer'],
  ['objectgroup', 'objectgroup'],
  ['imagelayer', 'imagelayer'],
  ['group', 'group'],
]);

export function fromXml(text: string): Part {
  // The oldest encoding has an element for each cell, too many to keep.
  const listedTiles = new Map<XmlElement, number[]>();
  let pointCount = 0;
  const root = parseXml(text, ({ name, attributes: { gid = '0', points } }, parent) => {
    if (points) for (const _ of points.matchAll(/\S+/g)) checkPartCount(++pointCount);
    if (name !== 'tile' || (parent.name !== 'data' && parent.name !== 'chunk')) return false;
    addToList(listedTiles, parent, /^\s*\d+\s*$/.test(gid) ? Number(gid) : Number.NaN);
    return true;
  });
  if (root.name === 'tileset') return { ...tilesetOf(root), type: 'tileset' };
  const tilesets = all(root, 'tileset', tilesetOf);
  if (root.name === 'template')
    return { line: root.line, type: 'template', tileset: tilesets[0], object: all(root, 'object', objectOf)[0] };
  return { ...plain(root), type: root.name, tilesets, layers: layersOf(root, listedTiles) };
}

function all<Value>(parent: XmlElement, name: string, read: (element: XmlElement) => Value): Value[] {
  return parent.children.filter((child) => child.name === name).map(read);
}

function first(parent: XmlElement, name: string): XmlElement | undefined {
  return parent.children.find((child) => child.name === name);
}

function plain(element: XmlElement): Part {
  return { ...element.attributes, line: element.line, properties: propertiesOf(element) };
}

function propertiesOf(owner: XmlElement): { name?: string; value: unknown; propertytype?: string }[] {
  const read = (property: XmlElement) => ({
    name: property.attributes.name,
    value: contentOf(property),
    propertytype: property.attributes.propertytype,
  });
  return all(owner, 'properties', (list) => all(list, 'property', read)).flat();
}

function contentOf(property: XmlElement): unknown {
  const { type, value = property.text } = property.attributes;
  if (type === 'class') return Object.fromEntries(propertiesOf(property).map((member) => [member.name, member.value]));
  if (type === 'list') return all(property, 'item', contentOf);
  if (type === 'bool') return /^(true|1)$/i.test(value.trim());
  const isNumber = ['int', 'float', 'object'].includes(type ?? '') && Number.isFinite(Number(value));
  return isNumber ? Number(value) : value;
}

function layersOf(parent: XmlElement, listedTiles: ReadonlyMap<XmlElement, number[]>): Part[] {
  const dataOf = (holder: XmlElement) => listedTiles.get(holder) ?? holder.text;
  return parent.children
    .filter(({ name }) => LAYER_TYPES.has(name))
    .map((element) => {
      const data = first(element, 'data');
      const chunks = data && all(data, 'chunk', (chunk) => ({ ...plain(chunk), data: dataOf(chunk) }));
      return {
        ...plain(element),
        ...(data && { line: data.line, encoding: data.attributes.encoding, compression: data.attributes.compression }),
        ...(chunks?.length ? { chunks } : { data: data && dataOf(data) }),
        type: LAYER_TYPES.get(element.name),
        objects: all(element, 'object', objectOf),
        layers: layersOf(element, listedTiles),
      };
    });
}

function objectOf(element: XmlElement): Part {
  const object = plain(element);
  for (const { name, attributes } of element.children) {
    if (['ellipse', 'capsule', 'point', 'text'].includes(name)) object[name] = true;
    if (name === 'polygon' || name === 'polyline') object[name] = pointsOf(attributes.points ?? '');
  }
  return object;
}

function pointsOf(text: string): Part[] {
  return (text.match(/\S+/g) ?? []).map((pair) => {
    const [x] = pair.split(',', 1);
    return { x, y: pair.slice(x.length + 1) };
  });
}

function tilesetOf(element: XmlElement): Part {
  const [tileoffset, grid] = ['tileoffset', 'grid'].map((name) => all(element, name, plain)[0]);
  return { ...plain(element), tileoffset, grid, tiles: all(element, 'tile', tileOf) };
}

function tileOf(element: XmlElement): Part {
  const { width: imagewidth, height: imageheight } = first(element, 'image')?.attributes ?? {};
  const [objectgroup] = all(element, 'objectgroup', (group) => ({ objects: all(group, 'object', objectOf) }));
  return { ...plain(element), imagewidth, imageheight, objectgroup };
}
