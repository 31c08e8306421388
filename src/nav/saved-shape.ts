import { z } from 'zod';

export const savedShape = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('circle'), x: z.number(), y: z.number(), radius: z.number() }),
  z.object({ kind: z.literal('polygon'), corners: z.array(z.number()).readonly() }),
]);
