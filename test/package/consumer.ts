// Compiled against the installed package, and never run. The expected errors show that its types are not `any`.
import { type Client, connect, embed, MarchfieldError, type Outcome, type Params, spawnServer } from 'marchfield';

const world = 'w';
const agents: Params<'agents.spawn'>['agents'] = [{ id: 1, at: [1, 1] }];

async function play(game: Client): Promise<Outcome> {
  await game.agents.spawn({ world, agents });
  const { tick } = await game.call('world.step', { world });
  for await (const frame of game.frames({ world })) if (frame.tick > tick) console.log(frame.entered[0].at);
  for await (const event of game.events({ world })) {
    if (event.type === 'done') console.log(event.outcome);
    // @ts-expect-error Not every event has one.
    else console.log(event.outcome);
  }
  // @ts-expect-error There is no such call.
  await game.world.stop({ world });
  // @ts-expect-error It needs a world.
  await game.world.step({ ticks: 1 });
  // @ts-expect-error There is no such key in the result.
  (await game.world.hash({ world })).events;
  // @ts-expect-error A chase has no `to`.
  await game.order({ world, type: 'chase', agents: [1], target: 2, to: [5, 5] });
  const { done } = await game.order({ world, type: 'move', agents: [1], to: [5, 5] });
  return (await done)[0].outcome;
}

try {
  const embedded = await embed({ workers: 2 });
  const at: Float64Array = (await embedded.positions({ world })).read().at;
  console.log(at);
  for (const game of [embedded, await spawnServer({ tcp: '127.0.0.1:0' }), await connect({ port: 7481 })])
    await play(game);
  // @ts-expect-error There is no such option.
  await spawnServer({ threads: 2 });
} catch (error) {
  // @ts-expect-error There is no such code.
  if (error instanceof MarchfieldError && error.code !== 'noSuchCode') throw error;
}
