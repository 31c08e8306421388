// Joins the room, walks to a point, and says who comes into view and who goes. Usage: node player.mjs [URL] [X,Y]
import { Client } from 'colyseus.js';

const [url = 'ws://127.0.0.1:2567', goal = '30,8'] = process.argv.slice(2);
const room = await new Client(url).joinOrCreate('zone');
let me;

room.onMessage('welcome', ({ id }) => {
  me = id;
  console.log(`I am agent ${me}`);
  room.send('move', goal.split(',').map(Number));
});
room.onMessage('frame', ({ entered, left, events }) => {
  for (const { id } of entered) if (id !== me) console.log(`agent ${id} is in view`);
  for (const id of left) console.log(`agent ${id} is out of view`);
  for (const { type, agent, outcome } of events)
    if (type === 'done' && agent === me) console.log(`my move: ${outcome}`);
});
room.onMessage('refused', (error) => console.log(`refused with ${error}`));
