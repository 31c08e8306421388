// Moves live worlds to other nodes. The next owner restores a world just as it would after a failover.
import { CallError, quote } from '../../core/errors.js';
import type { Context } from '../../engine/context.js';
import type { Placement } from '../../protocol/cluster.js';
import { NotHere } from '../failures.js';
import type { Router } from '../routing/router.js';
import type { NatsStorage } from '../storage/storage.js';
import type { Owner } from './owner.js';
import type { Tenure } from './ownership.js';
import type { Placer } from './placer.js';

const MOVES_AT_ONCE = 4;

/** What it takes to move a world. */
export interface Moving {
  readonly context: Context;
  readonly owner: Owner;
  readonly router: Router;
  readonly placer: Placer;
  readonly storage: NatsStorage;
}

export function placementOf({ stored: { name, node, epoch } }: Tenure): Placement {
  return { world: name, node, epoch };
}

export async function migrate(moving: Moving, tenure: Tenure, to: string | undefined): Promise<Placement> {
  if (to === tenure.stored.node) return placementOf(tenure);
  if (to !== undefined) return moveTo(moving, tenure, to);
  return moving.placer.onBest((node) => moveTo(moving, tenure, node), [tenure.stored.node]);
}

/** Resolves when this node has no worlds. If some cannot be moved, it tries the rest and then fails. */
export async function moveAll(moving: Moving): Promise<void> {
  const { owner, router } = moving;
  for (;;) {
    // Those that are here go first, since one that is still being restored may take long.
    if (owner.tenures.size === 0) await owner.settled();
    if (owner.tenures.size === 0) return;
    const worlds = [...owner.tenures.keys()];
    const failures: CallError[] = [];
    const moveEach = async (): Promise<void> => {
      for (let world = worlds.pop(); world !== undefined; world = worlds.pop()) {
        if (!owner.tenures.has(world)) continue;
        await router.askOwner('migrate', { world }, false).catch((error) => {
          if (owner.tenures.has(world)) failures.push(error);
        });
      }
    };
    await Promise.all(Array.from({ length: MOVES_AT_ONCE }, moveEach));
    if (failures.length > 0)
      throw new CallError(failures[0].code, `${owner.tenures.size} of its worlds stay: ${failures[0].detail}`);
  }
}

async function moveTo({ context, owner, router, storage }: Moving, tenure: Tenure, node: string): Promise<Placement> {
  const { hosted, stored } = tenure;
  const { map, name: world } = hosted;
  await router.peers.ask(node, 'prepare', {
    map: map.name,
    digest: storage.digests.get(map) as string,
    layers: map.builtLayers,
  });
  if (owner.serving(world) !== tenure) throw new NotHere(`world ${quote(world)} has moved meanwhile`);
  tenure.state = 'leaving';
  try {
    await tenure.callsAnswered();
    await tenure.inLane(() => hosted.stopClock());
    await context.store?.checkpointers.get(hosted)?.saveLast();
    await tenure.commit();
    await tenure.closeDoor();
    await stored.change((record) => ({ ...record, node }));
  } catch (error) {
    // Whichever node the record names takes it up again.
    await tenure.end('lost');
    throw error;
  }
  await tenure.end('left');
  return router.peers.ask(node, 'adopt', { world });
}
