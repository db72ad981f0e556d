// The frame around every screen, and the way from an address to its screen.

import { chat } from "./chat.js";
import { classes, h, render } from "./dom.js";
import { door, outage } from "./door.js";
import { fileScreen } from "./file.js";
import { gameScreen } from "./game.js";
import { lobbyScreen } from "./lobby.js";
import { networkButton, networkPanel } from "./network.js";
import * as news from "./news.js";
import { toasts } from "./notices.js";
import { playerScreen, ratingsScreen } from "./ratings.js";
import { act, ask, connect, look } from "./socket.js";
import { go, href, kindNamed, paintWith, preferences, repaint, route, sections, tableGames } from "./state.js";
import { tournamentScreen, tournamentsScreen } from "./tournaments.js";
import { button, carefulButton, describe, icon, iconButton, seatName, tag, titleOf } from "./widgets.js";

/** Each takes the rest of the route, and gives `{title, body}` and perhaps what to `look` at. */
const SCREENS = new Map([
  ["game", gameScreen],
  ["tournaments", tournamentsScreen],
  ["tournament", tournamentScreen],
  ["ratings", ratingsScreen],
  ["player", playerScreen],
  ["file", fileScreen],
]);
const PLACES = [
  ["Lobby", ""],
  ["Tournaments", "tournaments", "tournament"],
  ["Ratings", "ratings", "player"],
  ["PDN", "file"],
];
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const theme = () => preferences.theme ?? (prefersDark.matches ? "dark" : "light");

function paint() {
  document.documentElement.dataset.theme = theme();
  render(document.getElementById("app"), door() ?? frame());
}

function frame() {
  const [name = "", ...rest] = route();
  const screen = (SCREENS.get(name) ?? lobbyScreen)(...rest);
  const due = tableGames().some((game) => game.myTurn);
  document.title = `${due ? "● Your turn · " : ""}${screen.title} · GameNet`;
  look(screen.look ?? {});
  return [
    header(name),
    outage(),
    h(
      "div.body",
      null,
      h("div.centre", null, gameTabs(), h("main", { tabindex: -1 }, screen.body)),
      h("aside", null, networkPanel(), h("div.dock", null, challenges(), chat())),
    ),
    toasts(),
  ];
}

function header(current) {
  const dark = theme() === "dark";
  const { nick } = sections.me;
  const playing = tableGames().some((game) => game.seat !== null && !game.result);
  return h(
    "header.top",
    null,
    h(
      "a.brand",
      { href: href(), "aria-label": "GameNet" },
      h("img", { src: "icon.svg", alt: "" }),
      h("span", null, "GameNet"),
    ),
    h(
      "nav",
      { "aria-label": "Screens" },
      PLACES.map(([label, ...names]) =>
        h("a", { href: href(names[0]), "aria-current": names.includes(current) && "page" }, label),
      ),
    ),
    h(
      "div.tools",
      null,
      networkButton(),
      iconButton(preferences.muted ? "muted" : "sound", "Mute", () => (preferences.muted = !preferences.muted), {
        "aria-pressed": preferences.muted,
      }),
      iconButton(
        dark ? "sun" : "moon",
        dark ? "Light theme" : "Dark theme",
        () => (preferences.theme = dark ? "light" : "dark"),
      ),
      h("a.me", { href: href("player", nick), title: "Your games" }, nick),
      carefulButton("leave", icon("leave"), playing ? "Forfeit and leave?" : "Leave?", () => ask("leave"), {
        class: "bare",
        title: "Leave the network",
        "aria-label": "Leave the network",
      }),
    ),
  );
}

/** Beside the chat, so that one which comes in the middle of a move does not shift the board. */
function challenges() {
  const me = sections.me.nick;
  const row = (challenge) => {
    const { game, challenger, kind, players } = challenge;
    const own = challenger === me;
    const others = players.filter((nick) => nick !== me).join(", ");
    return h(
      "li",
      { key: game, class: classes({ own }) },
      h(
        "div.who",
        null,
        h("b", null, own ? `Waiting for ${others}` : `${challenger} challenges you`),
        h("span.muted", null, `${describe(challenge)} · you play ${seatName(kind, players.indexOf(me))}`),
      ),
      !own &&
        (kindNamed(kind)
          ? button("Accept", () => act("accept", game), { class: "primary" })
          : tag("this client lacks those rules", "warn")),
      button(own ? "Withdraw" : "Decline", () => act("decline", game)),
    );
  };
  const { challenges: all } = sections.lobby;
  return all.length > 0 && h("ul.challenges", { "aria-label": "Challenges" }, all.map(row));
}

function gameTabs() {
  const [screen, shown] = route();
  const games = tableGames();
  const mixed = games.some(({ kind }) => kind !== games[0].kind);
  const tab = ({ game, kind, players, seat, myTurn, result }) => {
    const current = screen === "game" && shown === game;
    const who = seat === null ? players.join(" v ") : `v ${players.filter((_, each) => each !== seat).join(", ")}`;
    const name = mixed ? `${titleOf(kind)}: ${who}` : who;
    const close = () => {
      if (current) go();
      ask("close", { game });
    };
    return h(
      "li",
      { key: game, class: classes({ current }) },
      h(
        "a",
        { href: href("game", game), title: titleOf(kind), "aria-current": current && "page" },
        seat === null && icon("eye"),
        h("span.name", null, name),
        myTurn ? tag("your turn", "good") : result && tag("over"),
      ),
      (result || seat === null) && iconButton("close", `Close ${name}`, close),
    );
  };
  return games.length > 0 && h("nav.tabs", { "aria-label": "Your games" }, h("ul", null, games.map(tab)));
}

addEventListener("hashchange", () => {
  paint();
  const main = document.querySelector("main");
  document.querySelector(".centre")?.scrollTo(0, 0);
  scrollTo(0, 0);
  if (!document.activeElement.matches(".chat input")) main.focus({ preventScroll: true });
});
prefersDark.addEventListener("change", repaint);
paintWith(paint);
paint();
connect(news);
