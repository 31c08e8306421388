import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import { pointList } from '../../protocol/mind-nodes.js';
import { SlotSet } from '../state/slot-set.js';
import { type Blackboard, blackboardEntriesOf, savedBlackboard } from './blackboards.js';
import type { Mind } from './mind.js';
import { ThinkContext } from './nodes/node.js';
import { Offers, savedOffers } from './offers.js';
import { PositionQueue, savedPositionQueue } from './positions/queue.js';
import { ActionRequests, savedRequests } from './requests.js';

export const savedMinds = z.object({
  version: z.literal(1),
  /** The layout of a row depends on how this version of the compiler compiles the definition. */
  list: z.array(
    z.object({
      definition: z.unknown(),
      memory: savedArray(Float64Array),
      freeRows: z.array(savedCount),
      pointLists: z.array(z.tuple([savedCount, pointList])).optional(),
    }),
  ),
  board: savedBlackboard,
  requests: savedRequests,
  offers: savedOffers,
  positionQueue: savedPositionQueue.optional(),
});

/** A world's minds, and what they share. */
export class MindRegistry {
  /** The `mind` column holds a mind's number: its index here plus one, or 0 for none. */
  readonly list: Mind[] = [];
  /** The agents that have a mind. */
  readonly agentSlots = new SlotSet();
  blackboard: Blackboard = new Map();
  readonly requests = new ActionRequests();
  readonly offers = new Offers();
  readonly positionQueue = new PositionQueue();
  /** Reused by every think of this world, so that thinking allocates nothing. */
  readonly context = new ThinkContext();

  byNumber(number: number): Mind {
    return this.list[number - 1];
  }

  /** Returns 0 if no mind has that name. */
  numberOf(name: string): number {
    return this.list.findIndex((mind) => mind.name === name) + 1;
  }

  save(): z.input<typeof savedMinds> {
    const list = this.list.map(({ code, memory, rowCount, freeRows, pointLists }) => ({
      definition: code.definition,
      memory: bytesOf(memory.subarray(0, rowCount * code.rowSize)),
      freeRows,
      ...(pointLists.size > 0 && { pointLists: [...pointLists].sort(([first], [second]) => first - second) }),
    }));
    return {
      version: 1,
      list,
      board: blackboardEntriesOf(this.blackboard),
      requests: this.requests.save(),
      offers: this.offers.save(),
      ...(this.positionQueue.size > 0 && { positionQueue: this.positionQueue.save() }),
    };
  }

  restore(
    { list, board, requests, offers, positionQueue = [] }: z.output<typeof savedMinds>,
    compile: (definition: unknown) => Mind,
  ): void {
    for (const { definition, memory, freeRows, pointLists } of list) {
      const mind = compile(definition);
      mind.pointLists = new Map(pointLists);
      this.list.push(Object.assign(mind, { memory, freeRows, rowCount: memory.length / mind.code.rowSize }));
    }
    this.blackboard = new Map(board);
    this.requests.restore(requests);
    this.offers.restore(offers);
    this.positionQueue.restore(positionQueue);
  }
}
