// The orders that go on in the world that an agent has been transferred to.
import { eachInSteps, mapInSteps, type Steps } from '../../core/steps.js';
import type { TransferResult } from '../../protocol/actions.js';
import type { TaskSpec } from '../../protocol/tasks.js';
import { checkOrder, RIDING } from '../../sim/world/index.js';
import { orRefusal } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { type ArrivalBatch, resumeOrders } from './arriving-agents.js';
import type { TransferItem } from './convert-agents.js';

/**
 * For a batch that has arrived whole. It leaves in the batch just the orders that it gives, so that a journal gives the
 * same. `newIds` has those who have arrived, by their old ids.
 */
export function* keepOrders(
  to: HostedWorld,
  items: readonly TransferItem[],
  { passengers }: ArrivalBatch,
  newIds: ReadonlyMap<number, number>,
): Steps<Pick<TransferResult, 'orders'>> {
  if (!items.some((item) => item.keepOrders)) return {};
  const { agents } = to.world;
  const given = new Map<number, number[]>();
  yield* eachInSteps(passengers, (arriving) => {
    const isOnFoot = agents.columns.riding[agents.slotOf(arriving.newId) as number] === RIDING.no;
    arriving.orders &&= isOnFoot ? arriving.orders.flatMap((spec) => convertOrder(to, spec, newIds) ?? []) : [];
    given.set(arriving.id, resumeOrders(to.world, arriving));
  });
  return { orders: yield* mapInSteps(items, ({ id }) => given.get(id) ?? []) };
}

/** Undefined if it names what was left behind, or does not fit the map. Another world's ids are of other things. */
function convertOrder(
  { world, map }: HostedWorld,
  spec: TaskSpec,
  newIds: ReadonlyMap<number, number>,
): TaskSpec | undefined {
  const { target, obstacle, graph } = spec as { target?: number; obstacle?: number; graph?: string };
  const namesOthers = spec.type === 'steer' && spec.behaviours.some((behaviour) => 'target' in behaviour);
  if (namesOthers || obstacle !== undefined || (target !== undefined && !newIds.has(target))) return undefined;
  if (graph !== undefined && !world.graphs.byName.has(graph)) return undefined;
  const converted = (target === undefined ? spec : { ...spec, target: newIds.get(target) }) as TaskSpec;
  const checked = orRefusal(() => {
    checkOrder(map.transform, converted, () => '');
    return converted;
  });
  return typeof checked === 'string' ? undefined : checked;
}
