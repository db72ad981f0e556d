// What the archive knows: the leaderboard of each kind of game, and each player's games.

import { classes, h } from "./dom.js";
import { kinds } from "./setup.js";
import { answerTo, ask } from "./socket.js";
import { verdict } from "./stage.js";
import { href, kindNamed, sections } from "./state.js";
import { answered, card, count, describe, downloadButton, empty, playerLink, table, tag, titleOf } from "./widgets.js";

const pageLink = (label, ...route) => h("a.button", { href: href(...route) }, label);

export function ratingsScreen(kind = kinds()[0]?.[0] ?? "", from = "0") {
  const start = Math.max(0, Number.parseInt(from) || 0);
  const board = ({ rows, total, own, page }) => {
    if (!total) return empty(`No rated game of ${titleOf(kind)} has been finished yet.`);
    const listed = own && !rows.some(({ id }) => id === own.id) ? [...rows, own] : rows;
    return [
      table(
        "Leaderboard",
        ["#Rank", "Player", "#Rating", "#Won–drawn–lost"],
        listed.map((row) => ({
          key: row.id,
          class: classes({ own: row.id === own?.id }),
          cells: [
            row.rank,
            playerLink(row.nick, row.id),
            [h("b", null, row.rating), h("span.muted", null, ` ±${row.uncertainty}`)],
            [row.wins, row.draws, row.losses].join(" – "),
          ],
        })),
      ),
      h(
        "div.row",
        null,
        start > 0 && pageLink("Higher", "ratings", kind, Math.max(0, start - page)),
        start + page < total && pageLink("Lower", "ratings", kind, start + page),
      ),
    ];
  };
  return {
    title: "Ratings",
    body: h(
      "div.column",
      null,
      h("h1.unseen", null, "Ratings"),
      card(
        "Leaderboard",
        pageLink("Your games", "player", sections.me.nick),
        h(
          "nav.choices",
          { "aria-label": "Kinds of game" },
          kinds().map(([name, title]) =>
            h("a", { href: href("ratings", name), "aria-current": name === kind && "page" }, title),
          ),
        ),
        answered(answerTo("leaderboard", { kind, start }, { version: sections.archived }), board),
      ),
    ),
  };
}

export function playerScreen(player = sections.me.nick, before = null) {
  const answer = answerTo("history", { player, before }, { version: sections.archived });
  const nick = answer.value?.nick ?? player;
  const history = ({ games, more }) =>
    !games.length
      ? empty(`${nick} has finished no game yet.`)
      : [
          h("ul.list", null, games.map(finishedGame)),
          h(
            "div.row",
            null,
            before && pageLink("Latest", "player", player),
            more && pageLink("Earlier", "player", player, games.at(-1).game),
          ),
        ];
  const exportable = answer.value?.games.some(({ kind }) => kindNamed(kind)?.pdn);
  return {
    title: nick,
    body: h(
      "section.card",
      null,
      h(
        "header",
        null,
        h("h1", null, h("bdi", null, nick)),
        h(
          "div.row",
          null,
          answer.value && h("span.muted", null, count(answer.value.total, "game")),
          exportable && downloadButton("PDN", `${nick}.pdn`, () => ask("pdn", { of: "player", id: answer.value.id })),
        ),
      ),
      answered(answer, history),
    ),
  };
}

function finishedGame(game) {
  const { result, seat } = game;
  const [word, tone] = result.cancelled
    ? ["cancelled", "warn"]
    : !result.winners.length
      ? ["drawn", ""]
      : result.winners.includes(seat)
        ? ["won", "good"]
        : ["lost", "bad"];
  const when = new Date(game.ended * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li",
    { key: game.game },
    h(
      "div.who",
      null,
      h("a", { href: href("game", game.game), title: verdict({ ...game, seat: null }) }, game.players.join(" v ")),
      h(
        "span.muted",
        null,
        [describe(game), game.event, !game.rated && "unrated", result.reason, when].filter(Boolean).join(" · "),
      ),
    ),
    tag(word, tone),
  );
}
