import { CallError, messageOf, quote } from '../../../core/errors.js';
import { classOfLayer } from '../../../nav/nav-map.js';
import {
  commands,
  type JobSystem,
  queries,
  Remapping,
  restoreWorld,
  SIMULATION_REVISION,
  type WorldView,
} from '../../../sim/world/index.js';
import { runSliced } from '../../dispatch/time-slicing.js';
import type { LoadedMap } from '../../hosting/loaded-map.js';
import { walkersOf } from '../../hosting/prepare-ground.js';
import type { Snapshot, SnapshotLabel } from './format.js';

/** Makes the snapshot's world. On the map that it was saved on, it goes on exactly as it would have. */
export async function restoreOnMap(
  snapshot: Snapshot,
  map: LoadedMap,
  remap: boolean,
  jobSystem: JobSystem,
): Promise<{ world: WorldView; displaced?: number[] }> {
  const difference = differenceOf(snapshot.label, map);
  if (difference !== undefined && !remap && snapshot.label.fingerprint !== map.releaseFingerprint) {
    throw new CallError('badSnapshot', `map ${quote(map.name)} ${difference}, or pass remap to carry the world over`);
  }
  const world = await rebuild(snapshot, map, jobSystem);
  try {
    return { world, displaced: await placeAgents(world, map, snapshot, difference !== undefined) };
  } catch (error) {
    commands.dispose(world); // Or its fields would keep their tiles for good.
    throw error;
  }
}

/** If the ground has changed, it returns the ids of the agents that had to move. */
async function placeAgents(
  world: WorldView,
  map: LoadedMap,
  { label, sections }: Snapshot,
  isOtherMap: boolean,
): Promise<number[] | undefined> {
  if (!isOtherMap) {
    await bakeGeometry(world);
    await map.requestLayers(queries.layersNeededBy(world))?.ready;
    await writeObstacles(world, map);
    // Another revision may have baked the same level a little differently.
    if (label.revision === SIMULATION_REVISION || map.nav.isGrid || !queries.hasLostGround(world)) return undefined;
  }
  commands.convertWorld(world, remappingOf(label, map));
  await bakeGeometry(world);
  const { layer, radius } = world.agents.columns;
  const layers = world.agents.liveSlots().map((slot) => map.layerOf(classOfLayer(layer[slot]), radius[slot]));
  const enclosed = sections.enclosed && new Set(sections.enclosed);
  const { displaced, homeless } = await map.withLayers(layers, () =>
    commands.resettleWorld(world, enclosed, isOtherMap),
  );
  if (homeless === undefined) return displaced;
  throw new CallError('badSnapshot', `map ${quote(map.name)} has no ground for agent ${homeless}`);
}

async function bakeGeometry(world: WorldView): Promise<void> {
  try {
    await commands.bakeRestoredGeometry(world);
  } catch (error) {
    throw new CallError('badSnapshot', messageOf(error));
  }
  await runSliced(commands.placeRestoredGeometry(world));
}

/** Or the first tick would, at one go. */
async function writeObstacles(world: WorldView, map: LoadedMap): Promise<void> {
  const steps = commands.prepareGround(world, walkersOf(world));
  if (steps === undefined) return;
  const written = runSliced(steps);
  map.keepLayersUntil(written);
  await written;
}

function differenceOf({ fingerprint, landmarks }: SnapshotLabel, map: LoadedMap): string | undefined {
  if (fingerprint !== map.fingerprint)
    return 'is not the one that the world was saved on: load that with the same options';
  if (landmarks !== map.landmarkCount)
    return `has ${map.landmarkCount} landmarks: load it with landmarks ${landmarks}, as it was saved`;
  return undefined;
}

async function rebuild({ sections }: Snapshot, map: LoadedMap, jobSystem: JobSystem): Promise<WorldView> {
  try {
    return await runSliced(restoreWorld(sections, map.nav, jobSystem));
  } catch (error) {
    throw new CallError('badSnapshot', messageOf(error));
  }
}

function remappingOf({ frame: transform, classes }: SnapshotLabel, map: LoadedMap): Remapping {
  if (transform.up !== map.transform.up) {
    throw new CallError(
      'badSnapshot',
      `map ${quote(map.name)} has other axes than the one that the world was saved on`,
    );
  }
  return new Remapping(
    transform,
    map.transform,
    classes.map((name) => map.classIndexOf(name)),
  );
}
