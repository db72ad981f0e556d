// Colyseus with a game that only counts moves. A "patched" room syncs its state at the default rate, and a "direct"
// one broadcasts each move at once.
const { main } = require("./harness.cjs");

const PATCH_MS = 50;

async function serve() {
  const { Room, Server } = require("@colyseus/core");
  const { schema } = require("@colyseus/schema");
  const { WebSocketTransport } = require("@colyseus/ws-transport");
  const State = schema({ moves: "number" });

  class Patched extends Room {
    onCreate() {
      this.state = new State();
      this.state.moves = 0;
      this.onMessage("step", () => this.state.moves++);
    }
  }

  class Direct extends Room {
    onCreate() {
      let moves = 0;
      this.onMessage("step", () => this.broadcast("moved", ++moves));
    }
  }

  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false });
  server.define("patched", Patched);
  server.define("direct", Direct);
  await server.listen(0, "127.0.0.1");
  return transport.server.address().port;
}

async function table(port, number, room) {
  const { Client } = require("colyseus.js");
  const client = new Client(`ws://127.0.0.1:${port}`);
  const first = await client.create(room);
  const seats = [first, await client.joinById(first.roomId)];
  let moves = 0;
  let seen = () => {};
  seats.forEach((seat, index) => {
    const shown = (count) => count === moves && index === moves % 2 && seen();
    if (room === "direct") seat.onMessage("moved", shown);
    else seat.onStateChange((state) => shown(state.moves));
  });
  const move = () =>
    new Promise((resolve) => {
      seen = resolve;
      seats[moves++ % 2].send("step");
    });
  // An instant reply would always just miss a patch, and wait for the whole of the next.
  if (room === "patched") move.pause = () => Math.random() * PATCH_MS;
  return move;
}

main(serve, table);
