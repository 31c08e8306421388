// Lists the worlds of one connection, and watches the one that is chosen.
import type { Session } from '../session.js';
import { Poll } from './poll.js';
import { hasCode, type Rpc } from './rpc.js';
import { Watch } from './watch.js';

const LIST_MS = 1000;

export function followWorlds(rpc: Rpc, session: Session): Poll {
  const round = (): Promise<void> =>
    watchChosen(rpc, session)
      .catch((error) => void (hasCode(error, 'unknownWorld', 'disconnected') || session.warn(error)))
      .finally(() => session.changed());
  return new Poll(rpc.ended, () => LIST_MS, round);
}

async function watchChosen(rpc: Rpc, session: Session): Promise<void> {
  session.worlds = (await rpc.call('world.list', {})).worlds;
  session.world ??= session.worlds[0]?.world;
  const { watch, world } = session;
  const chosen = session.worlds.find((each) => each.world === world && !each.stopped);
  if (chosen && watch && !watch.hasEnded && watch.scene.world === world) return;
  watch?.end();
  // After a reconnection the old picture stays until the new one is there.
  if (watch?.scene.world !== chosen?.world) session.show(undefined);
  if (chosen) session.show(await Watch.open(rpc, session, chosen.world));
}
