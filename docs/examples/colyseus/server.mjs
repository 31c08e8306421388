// A Colyseus room with a world of its own. Each player has an agent, and is sent the frames of what is near it.
// Usage: node server.mjs [MARCHFIELD_PORT] [PORT]
import { randomUUID } from 'node:crypto';
import { Room, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { connect } from 'marchfield';

const [marchfieldPort = 7481, port = 2567] = process.argv.slice(2).map(Number);
const SIGHT = 10;

const marchfield = await connect({ port: marchfieldPort, token: process.env.MARCHFIELD_TOKEN });
const map = `meadow ${randomUUID()}`;
await marchfield.call('map.load', { name: map, rows: Array(16).fill('.'.repeat(64)) });

class Zone extends Room {
  lastId = 0;

  /** A call on this room's world. An item that is refused fails it too. */
  async call(method, params) {
    const result = await marchfield.call(method, { world: this.roomId, ...params });
    if (result.errors?.length > 0) throw new Error(result.errors[0].error);
    return result;
  }

  async onCreate() {
    await this.call('world.create', { map, clock: 'realtime' });
    // A player names only the goal. Marchfield checks it, and the room says whose agent goes there.
    this.onMessage('move', (player, to) => {
      const order = { type: 'move', agents: [player.userData.id], to };
      this.call('orders.submit', { orders: [order] }).catch((error) => player.send('refused', error.message));
    });
  }

  async onJoin(player) {
    const id = ++this.lastId;
    player.userData = { id };
    await this.call('agents.spawn', { agents: [{ id, at: [4, 8], speed: 10 }] });
    await this.call('observers.set', { observers: [{ id, agent: id, near: SIGHT }] });
    player.send('welcome', { id });
    await marchfield.subscribe({ world: this.roomId, observer: id, rate: 10 }, (frame) => player.send('frame', frame));
  }

  async onLeave({ userData: { id } }) {
    await this.call('observers.remove', { ids: [id] }); // This ends the stream.
    await this.call('agents.remove', { ids: [id] });
  }

  async onDispose() {
    await this.call('world.destroy');
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define('zone', Zone);
server.onShutdown(() => marchfield.call('map.unload', { name: map }));
await server.listen(port, '127.0.0.1');
console.log(`listening on ws://127.0.0.1:${transport.server.address().port}`);
