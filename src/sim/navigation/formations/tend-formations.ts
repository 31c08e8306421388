// What the formations that are under way need a few times a second.
import { addToList } from '../../../core/lists.js';
import { ticksIn } from '../../state/units.js';
import type { NavigationContext } from '../system.js';
import { holdRanks } from './hold-ranks.js';
import { swapDestinations } from './swap-destinations.js';

const SECONDS_BETWEEN_TURNS = 0.25;

export function tendFormations(world: NavigationContext): void {
  const { agents, orders } = world;
  if (orders.styles.byOrder.size === 0 || world.tick % ticksIn(world, SECONDS_BETWEEN_TURNS) !== 0) return;
  if (![...orders.styles.byOrder.values()].some(({ style }) => style.formation)) return;
  const { order } = agents.columns;
  const membersByOrder = new Map<number, number[]>();
  for (let slot = 0; slot < agents.slotCount; slot++)
    if (order[slot] !== 0 && orders.styles.of(order[slot]).formation) addToList(membersByOrder, order[slot], slot);
  for (const [id, slots] of membersByOrder) {
    const style = orders.styles.of(id);
    if (style.formation !== 'keep') swapDestinations(world, slots);
    holdRanks(world, slots, style);
  }
}
