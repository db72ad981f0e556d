// What the Node peers share: the two roles, and the players' side of the exchange that bench/windows.py describes.
const readline = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");

const say = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

// `table(port, number, option)` starts a game, and gives a function that makes its next move and resolves once the
// opponent has seen it. That function may have a `pause`, which is awaited before each move and not timed.
async function players(table, port, games, option) {
  const tables = [];
  for (let number = 0; number < games; number++) tables.push(await table(port, number, option));
  say("ready");
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const end = performance.now() + 1000 * Number(line);
    const loop = performance.eventLoopUtilization();
    const times = [];
    const play = async (move) => {
      while (performance.now() < end) {
        if (move.pause) await sleep(move.pause());
        const began = performance.now();
        await move();
        times.push(performance.now() - began);
      }
    };
    await Promise.all(tables.map(play));
    times.sort((a, b) => a - b);
    const cpu = performance.eventLoopUtilization(loop).active / 1000;
    say({ moves: times.length, p50_ms: times[times.length >> 1], cpu });
  }
}

// `serve()` listens on loopback and gives the port. Either role ends when its input does.
exports.main = async (serve, table) => {
  console.log = console.info = console.error;
  const [role, port, games, option] = process.argv.slice(2);
  if (role === "server") {
    say(await serve());
    process.stdin.on("end", () => process.exit()).resume();
  } else {
    await players(table, Number(port), Number(games), option);
    process.exit();
  }
};
