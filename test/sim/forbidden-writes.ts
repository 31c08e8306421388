// Never run. owners.test.ts has the type checker read it, which fails on an error that is expected and missing.
import { bodyColumns } from '../../dist/src/sim/body/columns.js';
import { orderColumns } from '../../dist/src/sim/orders/columns.js';
import type { OrdersContext } from '../../dist/src/sim/orders/system.js';
import type { WorldView } from '../../dist/src/sim/world/index.js';

export function asOrders(world: OrdersContext): void {
  orderColumns(world).fulfilledTask[0] = 1;
  bodyColumns(world).position[0] = 1;
  // @ts-expect-error Only body writes a position.
  world.agents.columns.position[0] = 1;
  // @ts-expect-error The same, through its own columns.
  orderColumns(world).position.fill(0);
  // @ts-expect-error Only navigation writes a route's state.
  orderColumns(world).routeState[0] = 1;
  // @ts-expect-error Only navigation writes a route.
  world.agents.routes.clear(0);
  // @ts-expect-error Minds are a higher system's.
  world.minds;
}

export function asEngine(world: WorldView): void {
  // @ts-expect-error A column.
  world.agents.columns.position[0] = world.agents.columns.position[1];
  // @ts-expect-error A field.
  world.tick++;
  // @ts-expect-error A map.
  world.avatars.clear();
  // @ts-expect-error A method that writes.
  world.triggers.delete(1);
}
