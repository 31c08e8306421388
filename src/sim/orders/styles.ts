import { z } from 'zod';
import { savedCount } from '../../core/saved.js';
import { savedShape } from '../../nav/saved-shape.js';
import { FORMATIONS } from '../../protocol/orders.js';

const savedStyle = z.object({
  routing: z.enum(['auto', 'path', 'flow']),
  keepTogether: z.boolean(),
  formation: z.enum(FORMATIONS).optional(),
  /** Between the centres of neighbouring places. */
  spacing: z.number().optional(),
  /** A unit vector. */
  facing: z.tuple([z.number(), z.number()]).optional(),
  /** 0 where each goes at its own speed. */
  marchSpeed: z.number(),
  /** Anywhere in it will do or, where it is built on, anywhere along its edge. */
  area: savedShape.optional(),
  /** In seconds from when an agent begins it. */
  timeout: z.number().optional(),
  /** The waypoint graph that it keeps to. */
  graph: z.string().optional(),
  shortcuts: z.boolean().optional(),
});

/** How a move order is to be carried out, in the map's own space. */
export type Style = z.output<typeof savedStyle>;

export const PLAIN_STYLE: Style = { routing: 'auto', keepTogether: true, marchSpeed: 0 };

export const savedStyles = z.array(z.tuple([savedCount, z.object({ style: savedStyle, agents: savedCount })]));

/** The styles of those orders that have one of their own, for as long as any agent has the order. */
export class Styles {
  byOrder = new Map<number, { style: Style; agents: number }>();

  of(order: number): Style {
    return (this.byOrder.size > 0 && this.byOrder.get(order)?.style) || PLAIN_STYLE;
  }

  keep(order: number, style: Style, agents: number): void {
    if (style !== PLAIN_STYLE && agents > 0) this.byOrder.set(order, { style, agents });
  }

  /** One agent's order has ended. */
  release(order: number): void {
    const entry = this.byOrder.size > 0 && this.byOrder.get(order);
    if (entry && --entry.agents === 0) this.byOrder.delete(order);
  }
}
