// Replaces a stored map whose source has changed, at a start and before anything is served.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../../core/errors.js';
import type { LoadParams } from '../../maps/loading/read-map.js';
import type { Context } from '../context.js';
import { dropMap } from '../handlers/maps.js';
import { LoadedMap } from '../hosting/loaded-map.js';
import { DataFolder } from './data-folder.js';
import { Playback } from './playback.js';
import { snapshotOf } from './snapshots/snapshot.js';
import type { WorldFolder } from './world-folder.js';

/** If the new map cannot be loaded, or cannot take a world, it throws and the data folder is as it was. */
export async function renewMap(context: Context, params: LoadParams): Promise<void> {
  const { maps, worlds, store, settings, log } = context;
  const old = maps.find(params.name);
  if (!(old && store?.storage instanceof DataFolder) || (await old.isCurrent(params, settings))) return;
  if (params.file !== undefined && !existsSync(join(settings.maps ?? '', params.file))) {
    log.warn({ map: old.name, file: params.file }, "a startup map's file is gone, so the stored map is served");
    return;
  }
  const map = await LoadedMap.load(params, settings, context);
  dropMap(context, old);
  maps.add(map.name, map);

  const checkpoints = new Map<WorldFolder, Uint8Array>();
  for (const hosted of worlds.all().filter((each) => each.map === old)) {
    if (hosted.isStopped)
      throw new Error(`the map has changed, and its world ${quote(hosted.name)} is stopped after a fault`);
    const { data } = await (await snapshotOf(hosted, true, true)).result;
    const folder = store.checkpointers.get(hosted)?.storage as WorldFolder;
    checkpoints.set(folder, data);
    await store.release(hosted);
    worlds.delete(hosted.name);
    hosted.dispose();
    store.addCheckpointer((await Playback.from(context, data)).hosted, folder).isSnapshotOwed = true;
  }
  // With no journal left to replay on the old ground, a crash at any point leaves worlds that can be carried over again.
  for (const [folder, data] of checkpoints) await folder.checkpoint(data);
  await store.storage.replaceMap(old, map);
  log.warn({ map: map.name, worlds: checkpoints.size }, "a startup map's source has changed, so it was loaded anew");
}
