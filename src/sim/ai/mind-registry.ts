import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import { SlotSet } from '../state/slot-set.js';
import { type Blackboard, sortedEntriesOf } from './blackboards.js';
import { savedBoard } from './groups.js';
import type { Mind } from './mind.js';
import { Offers, savedOffers } from './offers.js';
import { Requests, savedRequests } from './requests.js';

export const savedMinds = z.object({
  version: z.literal(1),
  /** A row means what this version of the compiler makes of the definition. */
  list: z.array(z.object({ definition: z.unknown(), memory: savedArray(Float64Array), freeRows: z.array(savedCount) })),
  board: savedBoard,
  requests: savedRequests,
  offers: savedOffers,
});

/** A world's minds, and what they share. */
export class MindRegistry {
  /** An agent's column holds one more than its mind's index. */
  readonly list: Mind[] = [];
  /** The agents that have one. */
  readonly agentSlots = new SlotSet();
  blackboard: Blackboard = new Map();
  readonly requests = new Requests();
  readonly offers = new Offers();

  /** One more than its index, or 0. */
  numberOf(name: string): number {
    return this.list.findIndex((mind) => mind.name === name) + 1;
  }

  save(): z.input<typeof savedMinds> {
    const list = this.list.map(({ code, memory, rowCount, freeRows }) => ({
      definition: code.definition,
      memory: bytesOf(memory.subarray(0, rowCount * code.rowSize)),
      freeRows,
    }));
    return {
      version: 1,
      list,
      board: sortedEntriesOf(this.blackboard),
      requests: this.requests.save(),
      offers: this.offers.save(),
    };
  }

  restore(
    { list, board, requests, offers }: z.output<typeof savedMinds>,
    compile: (definition: unknown) => Mind,
  ): void {
    for (const { definition, memory, freeRows } of list) {
      const mind = compile(definition);
      this.list.push(Object.assign(mind, { memory, freeRows, rowCount: memory.length / mind.code.rowSize }));
    }
    this.blackboard = new Map(board);
    this.requests.restore(requests);
    this.offers.restore(offers);
  }
}
