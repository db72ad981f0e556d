// boardgame.io with a game that only counts moves, its in-memory store, and its own client.
const { once } = require("node:events");
const { main } = require("./harness.cjs");

const game = {
  name: "count",
  setup: () => ({ moves: 0 }),
  moves: { step: ({ G }) => void G.moves++ },
  turn: { minMoves: 1, maxMoves: 1 },
  disableUndo: true,
};

async function serve() {
  const { Server } = require("boardgame.io/server");
  // Server.run listens on every interface, and adds only the lobby's routes.
  const listener = Server({ games: [game], origins: [] }).app.listen(0, "127.0.0.1");
  await once(listener, "listening");
  return listener.address().port;
}

async function table(port, number) {
  const { Client } = require("boardgame.io/client");
  const { SocketIO } = require("boardgame.io/multiplayer");
  const seats = [];
  let check = () => {};
  const shown = (seat, moves) =>
    new Promise((resolve) => {
      check = () => seat.getState()?.G.moves === moves && resolve();
      check();
    });
  for (const playerID of ["0", "1"]) {
    const socketOpts = { transports: ["websocket"], forceNew: true };
    const multiplayer = SocketIO({ server: `127.0.0.1:${port}`, socketOpts });
    const seat = Client({ game, multiplayer, matchID: `match${number}`, playerID, debug: false });
    seat.subscribe(() => check());
    seat.start();
    await shown(seat, 0);
    seats.push(seat);
  }
  let moves = 0;
  return () => {
    seats[moves++ % 2].moves.step();
    return shown(seats[moves % 2], moves);
  };
}

main(serve, table);
