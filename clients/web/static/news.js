// What the page does when something happens, apart from drawing it: sounds, announcements, and going to a new game.

import { announce, toast } from "./notices.js";
import { ask } from "./socket.js";
import { sound } from "./sound.js";
import { verdict } from "./stage.js";
import { gameNamed, go, route, sections } from "./state.js";
import { describe } from "./widgets.js";

export function line({ tone, text, sender }) {
  if (tone === "alert") {
    toast(text);
    sound("error");
  } else if (tone === "private" && sender !== sections.me.nick) {
    sound("notify");
  }
}

export function section(name, before, after) {
  if (name === "lobby") challenges(before.challenges, after.challenges);
  if (!name.startsWith("game:") || !after || !sections.table.includes(after.game)) return;
  if (before) progress(before, after);
  else if (after.seat !== null && !after.result) begin(after);
}

function challenges(before, after) {
  for (const challenge of after) {
    if (challenge.challenger === sections.me.nick || before.some(({ game }) => game === challenge.game)) continue;
    sound("notify");
    announce(`${challenge.challenger} challenges you to ${describe(challenge)}.`);
  }
}

function shownGame() {
  const [screen, id] = route();
  return screen === "game" ? gameNamed(id) : undefined;
}

/** A new game comes to the front, unless that would take the user from one that they are playing. */
function begin(game) {
  sound("start");
  announce(`A game has started: ${game.players.join(" against ")}. ${game.myTurn ? "Your turn." : ""}`);
  const shown = shownGame();
  if (shown && shown.seat !== null && !shown.result) return;
  go("game", game.game);
  if (shown?.result) ask("close", { game: shown.game });
}

function progress(before, game) {
  const shown = shownGame() === game;
  const last = game.moves.at(-1);
  if (game.seq > before.seq && last && (shown || game.myTurn)) {
    announce(
      `${last.seat === game.seat ? "You" : game.players[last.seat]} played ${last.text}.${game.myTurn ? " Your turn." : ""}`,
    );
    if (!shown) sound("move");
  }
  if (game.seat !== null && game.drawOffers.some((seat) => seat !== game.seat && !before.drawOffers.includes(seat))) {
    sound("notify");
  }
  if (game.result && !before.result && (shown || game.seat !== null)) {
    const { winners, reason } = game.result;
    announce(`${verdict(game)}: ${reason}.`);
    sound(game.seat === null || !winners.length ? "end" : winners.includes(game.seat) ? "win" : "lose");
  }
}
