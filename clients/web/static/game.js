// The screen of a game that is being played or observed.

import "./clock.js";
import { h } from "./dom.js";
import { pdnButton, recordScreen } from "./record.js";
import { act, answerTo, ask } from "./socket.js";
import { cursorOf, resultBox, stage, statusBox } from "./stage.js";
import { drafts, gameNamed, href, link, sections } from "./state.js";
import {
  button,
  carefulButton,
  count,
  describe,
  draft,
  empty,
  form,
  icon,
  rulesOf,
  sendDraft,
  sentence,
  tag,
} from "./widgets.js";

/** A game is asked for once a visit, so that closing it in another tab, or a refusal, starts no tug of war. */
let asked = null;
addEventListener("hashchange", () => (asked = null));

export function gameScreen(id) {
  const game = gameNamed(id);
  const seated = sections.table.includes(id);
  const listed = sections.lobby.games.some((each) => each.game === id);
  const observe = () => ask("observe", { game: id });
  if (!seated && listed && asked !== id) observe();
  if (seated || listed) asked = id;
  if (game) return { title: game.players.join(" v "), body: liveGame(game) };
  if (!seated && !listed) return recordScreen(id);
  return { title: "Game", body: empty(seated ? "Fetching the game…" : button("Observe", observe)) };
}

function liveGame(game) {
  const cursor = cursorOf(game.game);
  const playing = game.seat !== null && !game.result && !game.ejected.includes(game.seat);
  const play = (move, seq) => {
    cursor.seq = null;
    return ask("move", { game: game.game, move, seq });
  };
  return stage({
    id: game.game,
    game,
    frameAt: (seq) => (seq === game.seq ? game : earlierFrame(game, cursor, seq)),
    interactive: link.state === "open",
    onmove: play,
    heading: heading(game),
    badge: (seat) => badge(game, seat),
    status: game.result ? resultBox(game) : statusBox(...status(game, cursor)),
    actions: [
      h("div.actions", null, playing ? playerActions(game) : laterActions(game)),
      playing && moveField(game, play),
    ],
    more: rulesOf(game.kind),
  });
}

/** The boards are fetched as of the move at which the user began to look back, and again only on going past that. */
function earlierFrame(game, cursor, seq) {
  if (!(seq <= cursor.fetchedAt)) cursor.fetchedAt = game.seq;
  return answerTo("frames", { game: game.game }, { subject: cursor.fetchedAt }).value?.[seq];
}

function heading(game) {
  const tournament = sections.tournaments.find((each) => each.id === game.tournament);
  return [
    h(
      "span",
      null,
      describe(game),
      tournament && [" · ", h("a", { href: href("tournament", tournament.id) }, tournament.name)],
    ),
    game.observers > 0 &&
      h(
        "span.observers",
        { title: count(game.observers, "observer") },
        icon("eye"),
        game.observers,
        h("span.unseen", null, " observing"),
      ),
  ];
}

function badge(game, seat) {
  const away = sections.lobby.players.some((player) => player.nick === game.players[seat] && player.away);
  const running = game.ticking && game.turn.includes(seat) && link.state === "open";
  return [
    game.ejected.includes(seat) ? tag("ejected", "bad") : away && !game.result && tag("away", "warn"),
    game.clocks.length > 0 &&
      h("game-clock", {
        role: "timer",
        "aria-label": `${game.players[seat]}'s clock`,
        ".time": { seconds: game.clocks[seat], at: game.at, running, own: seat === game.seat },
      }),
  ];
}

function status(game, cursor) {
  const names = (seats) => seats.map((seat) => game.players[seat]).join(" and ");
  const stalled = !sections.network.authority;
  const offers = game.drawOffers.filter((seat) => seat !== game.seat);
  if (game.adjourned) return ["warn", "Adjourned", sentence(game.adjourned.reason)];
  if (game.pending.length) {
    const until = stalled ? "It waits for the next authority." : "It is on its way.";
    return [stalled ? "warn" : "", `${game.pending.join(", ")} is pending`, until];
  }
  const turn = game.myTurn ? "Your turn" : `${names(game.turn)} to move`;
  if (cursor.seq !== null) return ["warn", turn, "You are looking at an earlier position."];
  if (stalled)
    return ["warn", turn, game.clocks.length ? "Failover: the clocks stand still." : "A failover is under way."];
  return [game.myTurn ? "good" : "", turn, offers.length > 0 && `${names(offers)} offers a draw.`];
}

function playerActions(game) {
  const offered = game.drawOffers.includes(game.seat);
  const invited = !offered && game.drawOffers.length > 0;
  return [
    button(offered ? "Draw offered" : invited ? "Accept draw" : "Offer draw", () => act("draw", game.game), {
      key: "draw",
      class: invited && "primary",
      disabled: offered,
    }),
    carefulButton(`resign ${game.game}`, "Resign", "Really resign?", () => act("resign", game.game)),
  ];
}

function laterActions(game) {
  if (!game.result) return null;
  const again = sections.lobby.challenges.find(
    (challenge) =>
      challenge.kind === game.kind && String(challenge.players.toSorted()) === String(game.players.toSorted()),
  );
  const rematch = () => {
    if (!again) return button("Rematch", () => act("rematch", game.game), { class: "primary" });
    if (again.challenger === sections.me.nick) return button("Rematch offered", null, { disabled: true });
    return button("Accept rematch", () => act("accept", again.game), { class: "primary" });
  };
  return [
    game.tournament
      ? h("a.button.primary", { href: href("tournament", game.tournament) }, "Standings")
      : game.seat !== null && rematch(),
    pdnButton(game),
  ];
}

function moveField(game, play) {
  const name = `move ${game.game}`;
  return form(
    "typed",
    () => sendDraft(name, (move) => play(move, game.seq)),
    h("input", { ...draft(name), "aria-label": "Type a move", placeholder: "Type a move", autocapitalize: "none" }),
    h("button", { disabled: !drafts[name] }, "Play"),
  );
}
