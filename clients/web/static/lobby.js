// The first screen: a new game, the players, and the games that are open or under way.

import { viewOf } from "./board.js";
import { whisperTo } from "./chat.js";
import { h } from "./dom.js";
import { kinds, setup } from "./setup.js";
import { act, ask } from "./socket.js";
import { drafts, gameNamed, href, kindNamed, repaint, sections } from "./state.js";
import {
  button,
  card,
  chosen,
  count,
  describe,
  draft,
  empty,
  iconButton,
  playerLink,
  rulesOf,
  seatName,
  select,
  tag,
} from "./widgets.js";

const SMALL_BOARDS = 12;
const LISTED = 60;
let calling = false;

export function lobbyScreen() {
  const { games, open } = sections.lobby;
  const wanted = kinds().length > 0 && newGame();
  const own = ({ players }) => players.includes(sections.me.nick);
  const ordered = games.toSorted((one, other) => own(other) - own(one));
  const drawn = ordered.slice(0, SMALL_BOARDS);
  return {
    title: "Lobby",
    look: { games: drawn.map(({ game }) => game) },
    body: h(
      "div.lobby",
      null,
      h("h1.unseen", null, "Lobby"),
      h(
        "div.column",
        null,
        wanted && newGameCard(wanted),
        open.length > 0 && card("Open games", null, h("ul.list", null, open.map(openGame))),
        gamesCard(drawn, ordered.slice(SMALL_BOARDS)),
      ),
      h("div.column", null, playersCard(wanted), sections.invitation && invitationCard(sections.invitation.links)),
    ),
  };
}

function newGame() {
  const game = setup("new");
  const sides = [["random", "Random"], ...[0, 1].map((seat) => [seat, seatName(game.kind, seat)])];
  const side = chosen("new side", sides, 0);
  const terms = () => ({
    kind: game.kind,
    options: game.options,
    seat: side === "random" ? Math.floor(Math.random() * 2) : side,
  });
  return { ...game, sides, terms };
}

function newGameCard({ kind, rules, options, sides, terms, kindField, clockFields, optionFields }) {
  const levels = Array.from({ length: rules.levels + 1 }, (_, level) => [level, levelName(level, rules.levels)]);
  const usualLevel = Math.floor(rules.levels / 2);
  const sizes = rules.seats.map((size) => [size, size]);
  const playComputer = async () => {
    calling = true;
    repaint();
    await ask("computer", { ...terms(), level: chosen("new level", levels, usualLevel) });
    calling = false;
    repaint();
  };
  return card(
    "New game",
    null,
    h(
      "div.fields",
      null,
      kindField,
      select("You play", "new side", sides, 0),
      clockFields,
      levels.length > 1 && select("Computer's level", "new level", levels, usualLevel),
      sizes.length > 1 && select("Seats, if open", "new seats", sizes),
    ),
    h(
      "div.row",
      null,
      button("Play the computer", playComputer, { class: "primary", disabled: calling || !rules.seats.includes(2) }),
      button("Open to anyone", () => ask("open", { kind, options, seats: chosen("new seats", sizes) })),
      h("span.muted", null, "or challenge a player"),
    ),
    h("div.folds", null, rulesOf(kind), optionFields),
  );
}

function levelName(level, highest) {
  return level === 0 ? "0 (random)" : level === highest ? `${level} (best)` : level === 1 ? "1 (easy)" : String(level);
}

function playersCard(wanted) {
  const { players } = sections.lobby;
  const me = sections.me.nick;
  const crowded = players.length > 12;
  const words = crowded ? (drafts.find ?? "").trim().toLowerCase() : "";
  // Not by what they are doing: a row must not move from under the pointer when somebody's game ends.
  const found = players
    .filter(({ nick }) => nick.toLowerCase().includes(words))
    .sort((one, other) => (other.nick === me) - (one.nick === me) || one.nick.localeCompare(other.nick));
  const row = ({ nick, away, playing }) =>
    h(
      "li",
      { key: nick },
      h("span.dot", { class: away ? "" : playing ? "warn" : "good" }),
      h(
        "div.who",
        null,
        playerLink(nick),
        h("span.muted", null, away ? "away" : playing ? "playing" : "free", nick === me && " · you"),
      ),
      nick !== me && [
        iconButton("message", `Write to ${nick}`, () => whisperTo(nick)),
        wanted &&
          button("Challenge", () => ask("challenge", { nick, ...wanted.terms() }), {
            class: "small",
            disabled: away,
            title: describe(wanted),
            "aria-label": `Challenge ${nick}`,
          }),
      ],
    );
  return card(
    "Players",
    h("span.muted", null, players.length),
    crowded &&
      h("input", { ...draft("find"), type: "search", "aria-label": "Find a player", placeholder: "Find a player" }),
    h("ul.list.players", null, found.slice(0, LISTED).map(row)),
    found.length > LISTED && empty(`and ${found.length - LISTED} more`),
    players.length <= 1 && empty("Nobody else is here yet. The computer will play you."),
  );
}

function openGame(game) {
  const joined = game.players.includes(sections.me.nick);
  return h(
    "li",
    { key: game.game },
    h(
      "div.who",
      null,
      h("bdi", null, game.players.join(", ")),
      h("span.muted", null, `${describe(game)} · ${count(game.vacancies, "seat")} left · ${game.game}`),
    ),
    joined && button("Withdraw", () => act("decline", game.game), { class: "small" }),
    !joined &&
      (kindNamed(game.kind)
        ? button("Join", () => act("join", game.game), {
            class: "small primary",
            "aria-label": `Join ${game.players[0]}'s game`,
          })
        : tag("rules not installed")),
  );
}

function gamesCard(drawn, others) {
  const total = drawn.length + others.length;
  return card(
    "Games",
    total > 0 && h("span.muted", null, total),
    total ? h("ul.minis", null, drawn.map(smallBoard)) : empty("No game is being played. Start one!"),
    others.length > 0 &&
      h(
        "ul.list",
        null,
        others
          .slice(0, LISTED)
          .map((game) =>
            h(
              "li",
              { key: game.game },
              h(
                "a.who",
                { href: href("game", game.game) },
                game.players.join(" v "),
                h("span.muted", null, describe(game)),
              ),
            ),
          ),
      ),
    others.length > LISTED && empty(`and ${others.length - LISTED} more`),
  );
}

function smallBoard(listing) {
  const game = gameNamed(listing.game);
  const names = listing.players.join(" v ");
  const verb = listing.players.includes(sections.me.nick) ? "Play" : "Observe";
  return h(
    "li",
    { key: listing.game },
    h(
      "a",
      { href: href("game", listing.game), "aria-label": `${verb} ${names}` },
      h("div.frame", { inert: true }, game && h("game-board", { mini: true, ".view": viewOf(game) })),
      h("span.names", { title: names }, names),
    ),
    game?.myTurn ? tag("your turn", "good") : h("span.muted", null, describe(listing)),
  );
}

function invitationCard(links) {
  const choices = links.map(({ url }, index) => [index, new URL(url).hostname]);
  const { url, code } = links[chosen("invitation", choices)];
  return card(
    "Guests",
    null,
    h("p.muted", null, "Anyone on your network can scan this and play, with nothing to install."),
    h("img.code", { src: code, alt: "The guests' link as a QR code" }),
    h("a.invitation", { href: url, target: "_blank" }, url),
    links.length > 1 && select("This machine's address", "invitation", choices),
  );
}
