// The names in a Tiled map that an option may refer to.
import { namesIn } from './classes.js';
import { classOf, type MapObject, type TiledDocument } from './document.js';
import { isRecord, type Properties } from './schema.js';

export function knownNames(
  document: TiledDocument,
  objects: MapObject[],
): Record<'layer' | 'property' | 'class' | 'propertyType', string[]> {
  const groups = document.layers.flatMap(({ lineage }) => lineage.toReversed());
  const tiles = document.allTilesets.flatMap(({ stored }) => stored.tiles);
  const owners = [...tiles, ...objects, ...tiles.flatMap(({ objectgroup }) => objectgroup?.objects ?? [])];
  const holders = [...groups, ...document.allTilesets].map(({ stored }) => stored);
  const properties = [...owners, ...holders].flatMap((owner) => owner.properties);
  return {
    layer: [...groups.map(({ stored }) => stored.name), ...groups.map(({ path }) => path)],
    property: namesIn(properties),
    propertyType: classNamesOf(properties),
    class: [...owners.map(classOf), ...holders.map((stored) => stored.class)].flatMap((name) => name || []),
  };
}

/** The owner's class, and those of its properties. */
export function classNamesOf(properties: Properties, className?: string): string[] {
  const types = properties.map(({ value, propertytype }) => isRecord(value) && propertytype);
  return [className, ...types].flatMap((name) => name || []);
}
