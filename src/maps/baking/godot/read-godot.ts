// Godot's navmeshes: one resource in a .tres file, or the regions and links of a scene in a .tscn file.
import { CallError, listNames, quote } from '../../../core/errors.js';
import { clamp } from '../../../core/geometry.js';
import { LIMITS } from '../../../core/limits.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import { checkCornerCount } from '../../../nav/surface/build-surface.js';
import { checkDepth } from '../../formats/file-limits.js';
import type { EditorFile } from '../../formats/grid-read.js';
import type { Ground } from '../../formats/legend.js';
import { distanceBetween, type Triple } from '../face-geometry.js';
import type { Connection, ImportedNavmesh } from '../imported-navmesh.js';
import { SoupBuilder } from '../soup-builder.js';
import { joinRegions, type Region } from './join-regions.js';
import { emptyNode, mainResourceOf, Project, type Resource, type SceneNode } from './project.js';
import { intArraysOf, numbersOf, valueFault } from './text-file.js';
import { apply, compose, IDENTITY, isMirroring, localTransform, type Transform } from './transform.js';

/** Godot's two worlds, with its default margins. Where there are two names, the second is that of Godot 3. */
const SPACES = [
  {
    axes: 3,
    resource: 'NavigationMesh',
    regions: ['NavigationRegion3D', 'NavigationMeshInstance'],
    meshKeys: ['navigation_mesh', 'navmesh'],
    link: 'NavigationLink3D',
    outsiders: /2D$|^(Control|TileMap|TileMapLayer)$|Container$/,
    edgeMargin: 0.25,
    linkReach: 1,
  },
  {
    axes: 2,
    resource: 'NavigationPolygon',
    regions: ['NavigationRegion2D', 'NavigationPolygonInstance'],
    meshKeys: ['navigation_polygon', 'navpoly'],
    link: 'NavigationLink2D',
    outsiders: /3D$|^Spatial$/,
    edgeMargin: 1,
    linkReach: 4,
  },
] as const;

type Space = (typeof SPACES)[number];

/** Nodes with no transform. Like the `outsiders` of a space, they pass none of their parents' on to their children. */
const PLAIN_NODES = /^(Node|WorldEnvironment|(Sub)?Viewport|Window|CanvasLayer|Timer|Animation(Player|Tree))$/;
/** The layers of a node, and of a query, that names none. */
const FIRST_LAYER = 1;
/** A model holds a region only if it was named for that, so one that is not read is worth no warning. */
const SCENE_FILE = /\.[te]?scn$/i;

interface Placed {
  readonly node: SceneNode;
  readonly transform: Transform;
}

interface PlacedMesh extends Placed {
  readonly mesh: Resource;
}

/** Its groups are named by their regions' nodes. */
export function readGodot(source: EditorFile, layers = FIRST_LAYER): ImportedNavmesh {
  const project = new Project(source);
  if (project.main.sections[0].tag === 'gd_scene') return readScene(project, layers);
  const mesh = mainResourceOf(project.main);
  const space = SPACES.find(({ resource }) => resource === mesh.type);
  if (!space)
    throw new CallError('badMap', `it holds a ${quote(mesh.type)}, and not a NavigationMesh or NavigationPolygon`);
  return navmeshOf(space, [{ node: emptyNode(''), transform: IDENTITY, mesh }], [], []);
}

function readScene(project: Project, layers: number): ImportedNavmesh {
  const root = project.sceneOf(project.main) ?? emptyNode('');
  const [found, alsoFlat] = SPACES.map((space) => ({ space, nodes: findNavigation(root, space) })).filter(
    ({ space, nodes }) => nodes.some(({ node }) => node.type !== space.link),
  );
  if (!found) {
    const unread =
      project.unreadScenes.size > 0 ? ` or of ${listNames(project.unreadScenes)}, which cannot be read,` : '';
    throw new CallError(
      'badMap',
      `the scene has no navigation region; those of a GridMap or a TileMap${unread} do not count`,
    );
  }
  const { space, nodes } = found;
  const warnings: string[] = alsoFlat ? ['the scene has 3D regions, so its 2D ones are left out'] : [];
  const warn = (what: string, names: readonly string[]): void =>
    void (names.length > 0 && warnings.push(`${what}: ${listNames(names)}`));
  const leaveOut = (list: Placed[], why: string, isOut: (node: SceneNode) => boolean): Placed[] => {
    warn(
      `left out, ${why}`,
      list.flatMap(({ node }) => (isOut(node) ? [node.name] : [])),
    );
    return list.filter(({ node }) => !isOut(node));
  };
  const enabled = leaveOut(nodes, 'as disabled', (node) => node.properties.get('enabled')?.text === 'false');
  const isOnOthers = (node: SceneNode): boolean => (numberOf(node, 'navigation_layers', FIRST_LAYER) & layers) === 0;
  const chosen = leaveOut(enabled, `as not on the navigationLayers ${layers}`, isOnOthers);
  const meshes = chosen.flatMap((placed): PlacedMesh[] => {
    const reference = space.meshKeys.map((key) => placed.node.properties.get(key)).find(Boolean);
    if (placed.node.type === space.link) return [];
    const isSet = reference !== undefined && reference.text !== 'null';
    return [{ ...placed, mesh: isSet ? project.resourceOf(reference) : emptyNode('') }];
  });
  const unreadScenes = [...project.unreadScenes].filter((path) => SCENE_FILE.test(path));
  warn('any regions are left out of the scenes that are missing or binary', unreadScenes);
  const links = chosen.filter(({ node }) => node.type === space.link);
  return navmeshOf(space, meshes, links, warnings);
}

/** The regions and links of a tree. */
function findNavigation(root: SceneNode, space: Space): Placed[] {
  const wanted: readonly string[] = [...space.regions, space.link];
  const found: Placed[] = [];
  const visit = (line: readonly SceneNode[]): void => {
    checkDepth(line.length);
    const node = line[line.length - 1];
    if (wanted.includes(node.type)) found.push({ node, transform: globalTransform(line, space) });
    for (const child of node.children.values()) visit([...line, child]);
  };
  visit([root]);
  return found;
}

/** `line` goes from the root to the node. */
function globalTransform(line: readonly SceneNode[], { axes, outsiders }: Space): Transform {
  let transform = IDENTITY;
  for (const node of line.toReversed()) {
    if (PLAIN_NODES.test(node.type) || outsiders.test(node.type)) break;
    transform = compose(localTransform(node, axes), transform);
    if (node.properties.get('top_level')?.text === 'true') break;
  }
  return transform;
}

function navmeshOf(space: Space, meshes: PlacedMesh[], links: Placed[], warnings: string[]): ImportedNavmesh {
  const grounds = new Map<string, Ground>();
  const unbaked: string[] = [];
  let corners = 0;
  const regions = meshes.map((placed, index): Region => {
    const { node } = placed;
    const faces = facesOf(placed, space);
    corners += faces.reduce((sum, face) => sum + face.length, 0);
    checkCornerCount(corners);
    if (faces.length === 0) unbaked.push(node.name);
    const travelCost = numberOf(node, 'travel_cost', 1);
    const cost = clamp(Math.round(travelCost), 1, WALL - 1);
    if (cost !== travelCost) warnings.push(`the travel_cost of ${quote(node.name)} is rounded to ${cost}`);
    // Instances of one scene have regions of one name.
    const name = (grounds.get(node.name)?.cost ?? cost) === cost ? node.name : `${node.name}${index}`;
    grounds.set(name, { type: 'ground', cost });
    return { name, faces, joinsOthers: node.properties.get('use_edge_connections')?.text !== 'false' };
  });
  if (corners === 0) {
    const cause = meshes.length > 0 ? ['its navmesh has no polygons: bake it in the editor, and save it'] : [];
    throw new CallError('badMap', [...cause, ...warnings].join('; '));
  }
  if (unbaked.length > 0) warnings.push(`left out, as not baked: ${listNames(unbaked)}`);
  const { bridges, connections } = joinRegions(regions, space.edgeMargin, space.axes);
  return {
    soup: soupOf([...regions, ...bridges]),
    up: space.axes === 3 ? 'y' : undefined,
    climb: regions.length > 1 ? space.edgeMargin : 0,
    grounds: Object.fromEntries(grounds),
    connections: [...links.map((link) => connectionOf(link, space)), ...connections],
    warnings: [...new Set(warnings)],
  };
}

function facesOf({ mesh, transform }: PlacedMesh, { axes }: Space): Triple[][] {
  const [vertices, polygons] = [mesh.properties.get('vertices'), mesh.properties.get('polygons')];
  if (!vertices || !polygons) return [];
  const numbers = numbersOf(vertices);
  if (numbers.length % axes !== 0) throw valueFault(vertices, `its ${numbers.length} numbers are not ${axes} a vertex`);
  const points = Array.from({ length: numbers.length / axes }, (_, vertex) => {
    const [x, y, z = 0] = numbers.slice(axes * vertex, axes * (vertex + 1));
    const point = apply(transform, [x, y, z]);
    if (point.every((value) => Math.abs(value) <= LIMITS.coordinate)) return point;
    throw valueFault(vertices, `vertex ${vertex} comes to (${point.join(', ')})`);
  });
  const isMirrored = isMirroring(transform);
  return intArraysOf(polygons).map((ring, polygon) => {
    const missing = ring.find((vertex) => points[vertex] === undefined);
    if (missing !== undefined)
      throw valueFault(polygons, `polygon ${polygon} names vertex ${missing}, and there are ${points.length}`);
    if (ring.length < 3) throw valueFault(polygons, `polygon ${polygon} has ${ring.length} corners`);
    return (isMirrored ? ring.reverse() : ring).map((vertex) => points[vertex]);
  });
}

function soupOf(regions: readonly Region[]): ImportedNavmesh['soup'] {
  const builder = new SoupBuilder();
  const firstFaces: number[] = [];
  for (const { name, faces } of regions) {
    firstFaces.push(builder.faceCount);
    for (const face of faces)
      builder.addFace(
        face.map((point) => builder.addVertex(...point)),
        name,
      );
  }
  const labels = regions.map(({ name }) => (name ? `${quote(name)}, ` : ''));
  return builder.finish((face) => {
    const region = firstFaces.findLastIndex((first) => first <= face);
    return `${labels[region]}polygon ${face - firstFaces[region]}`;
  });
}

function connectionOf({ node, transform }: Placed, { axes, linkReach }: Space): Connection {
  const [from, to] = ['start_position', 'end_position'].map((key) => {
    const value = node.properties.get(key);
    const [x, y, z = 0] = value ? numbersOf(value, axes) : [0, 0];
    return apply(transform, [x, y, z]);
  });
  const cost = numberOf(node, 'enter_cost', 0) + numberOf(node, 'travel_cost', 1) * distanceBetween(from, to);
  const twoWay = node.properties.get('bidirectional')?.text !== 'false';
  return { name: quote(node.name), from, to, twoWay, reach: linkReach, rise: linkReach, cost };
}

function numberOf({ properties }: SceneNode, key: string, otherwise: number): number {
  const value = properties.get(key);
  return value ? numbersOf(value, 1)[0] : otherwise;
}
