// Moves live worlds to other nodes. The next owner restores a world just as it would after a failover.
import { CallError, quote } from '../../core/errors.js';
import type { Placement } from '../../protocol/cluster.js';
import { NotHere } from '../failures.js';
import type { Router } from '../routing/router.js';
import type { NatsStorage } from '../storage/storage.js';
import type { Owner } from './owner.js';
import type { Ownership } from './ownership.js';
import type { Placer } from './placer.js';

const MAX_CONCURRENT_MOVES = 4;

/** What it takes to move a world. */
export interface MigrationParts {
  readonly owner: Owner;
  readonly router: Router;
  readonly placer: Placer;
  readonly storage: NatsStorage;
}

export function placementOf({ stored: { name, node, epoch } }: Ownership): Placement {
  return { world: name, node, epoch };
}

export async function migrate(parts: MigrationParts, ownership: Ownership, to: string | undefined): Promise<Placement> {
  if (to === ownership.stored.node) return placementOf(ownership);
  if (to !== undefined) return moveTo(parts, ownership, to);
  return parts.placer.onBest((node) => moveTo(parts, ownership, node), [ownership.stored.node]);
}

/** Resolves when this node has no worlds. If some cannot be moved, it tries the rest and then fails. */
export async function moveAll(parts: MigrationParts): Promise<void> {
  const { owner, router } = parts;
  for (;;) {
    // Those that are here go first, since one that is still being restored may take long.
    if (owner.ownerships.size === 0) await owner.settled();
    if (owner.ownerships.size === 0) return;
    const worlds = [...owner.ownerships.keys()];
    const failures: CallError[] = [];
    const moveEach = async (): Promise<void> => {
      for (let world = worlds.pop(); world !== undefined; world = worlds.pop()) {
        if (!owner.ownerships.has(world)) continue;
        await router.askOwner('migrate', { world }, false).catch((error) => {
          if (owner.ownerships.has(world)) failures.push(error);
        });
      }
    };
    await Promise.all(Array.from({ length: MAX_CONCURRENT_MOVES }, moveEach));
    if (failures.length > 0)
      throw new CallError(failures[0].code, `${owner.ownerships.size} of its worlds stay: ${failures[0].detail}`);
  }
}

async function moveTo(
  { owner, router, storage }: MigrationParts,
  ownership: Ownership,
  node: string,
): Promise<Placement> {
  const { hosted, stored } = ownership;
  const { map, name: world } = hosted;
  await router.peers.ask(node, 'prepare', {
    map: map.name,
    digest: storage.digests.get(map) as string,
    layers: map.builtLayers,
  });
  if (owner.serving(world) !== ownership) throw new NotHere(`world ${quote(world)} has moved meanwhile`);
  ownership.state = 'leaving';
  try {
    await ownership.callsAnswered();
    await hosted.saveLast();
    await ownership.commit();
    await ownership.drainRpc();
    await stored.change((record) => ({ ...record, node }));
  } catch (error) {
    // Whichever node the record names takes it up again.
    await ownership.end('lost');
    throw error;
  }
  await ownership.end('left');
  return router.peers.ask(node, 'adopt', { world });
}
