// Tournaments: the list with a form for a new one, and each one's standings, crosstable and rounds.

import { classes, h } from "./dom.js";
import { kinds, setup } from "./setup.js";
import { ask } from "./socket.js";
import { drafts, go, href, sections } from "./state.js";
import {
  button,
  card,
  carefulButton,
  chosen,
  count,
  describe,
  downloadButton,
  draft,
  empty,
  field,
  form,
  playerLink,
  seatName,
  select,
  table,
  tag,
} from "./widgets.js";

const SYSTEMS = [
  ["swiss", "Swiss"],
  ["round-robin", "Round robin"],
];
const ROUNDS = [["", "Automatic"], ...Array.from({ length: 15 }, (_, index) => [index + 1, index + 1])];
const OPENINGS = [
  ["", "Free"],
  ["ballots", "Ballots"],
];
const STATES = ["open", "running", "finished", "cancelled"];
const CROSSTABLE_PLAYERS = 40;

const forTwo = (kind) => kind.seats.includes(2);

export function tournamentsScreen() {
  const all = sections.tournaments.toSorted((one, other) => STATES.indexOf(one.state) - STATES.indexOf(other.state));
  const row = (each) =>
    h(
      "li",
      { key: each.id },
      h(
        "div.who",
        null,
        h("a", { href: href("tournament", each.id) }, h("bdi", null, each.name)),
        h("span.muted", null, summary(each)),
      ),
      progress(each),
      entryButton(each, "small"),
    );
  return {
    title: "Tournaments",
    body: h(
      "div.column",
      null,
      h("h1.unseen", null, "Tournaments"),
      card(
        "Tournaments",
        null,
        all.length ? h("ul.list", null, all.map(row)) : empty("There is none yet. Anyone may create one."),
      ),
      kinds(forTwo).length > 0 && creationCard(),
    ),
  };
}

function creationCard() {
  const { kind, rules, options, kindField, clockFields, optionFields } = setup("tournament", {
    fits: forTwo,
    clock: "5+3",
  });
  const system = chosen("tournament system", SYSTEMS);
  const create = async () => {
    const id = await ask("create_tournament", {
      name: drafts["tournament name"],
      kind,
      system,
      options,
      rounds: (system === "swiss" && chosen("tournament rounds", ROUNDS)) || null,
      openings: rules.openings && Boolean(chosen("tournament openings", OPENINGS)),
    });
    if (!id) return;
    drafts["tournament name"] = "";
    go("tournament", id);
  };
  return card(
    "New tournament",
    null,
    form(
      "column",
      create,
      h(
        "div.fields",
        null,
        field("Name", h("input", { ...draft("tournament name"), required: true, placeholder: "Club night" })),
        kindField,
        select("System", "tournament system", SYSTEMS),
        system === "swiss" && select("Rounds", "tournament rounds", ROUNDS),
        clockFields,
        rules.openings && select("Openings", "tournament openings", OPENINGS),
      ),
      h(
        "div.row",
        null,
        h("button.primary", null, "Create"),
        rules.openings && h("span.muted", null, "With ballots, a round is one drawn opening, played from both sides."),
      ),
      h("div.folds", null, optionFields),
    ),
  );
}

function summary(tournament) {
  const { system, openings, entrants, organiser } = tournament;
  const parts = [
    describe(tournament),
    new Map(SYSTEMS).get(system),
    openings && "ballots",
    count(entrants.length, "player"),
  ];
  return [...parts, `organised by ${organiser}`].filter(Boolean).join(" · ");
}

function progress({ state, round, rounds }) {
  if (state === "running" && !round) return tag("pairing…", "warn");
  if (state === "running") return tag(`round ${round}${rounds ? ` of ${rounds}` : ""}`, "warn");
  return tag(state, state === "open" ? "good" : "");
}

const going = ({ state }) => state === "open" || state === "running";
const tell = (action, { id }) => ask("tournament", { action, tournament: id });

function entryButton(tournament, size = "") {
  if (!going(tournament)) return null;
  return tournament.entrants.includes(sections.me.nick)
    ? button("Withdraw", () => tell("withdraw", tournament), { key: "entry", class: size })
    : button("Join", () => tell("enter", tournament), { key: "entry", class: `primary ${size}` });
}

export function tournamentScreen(id = "") {
  const tournament = sections.tournaments.find((each) => each.id === id);
  if (!tournament) return { title: "Tournament", body: empty("The network lists no such tournament.") };
  const { standings = [], pairings = [] } = sections.tournament?.id === id ? sections.tournament : {};
  const organising = tournament.organiser === sections.me.nick && going(tournament);
  const winners = standings.filter(({ rank }) => rank === 1).map(({ nick }) => nick);
  return {
    title: tournament.name,
    look: { tournament: id },
    body: h(
      "div.column",
      null,
      h(
        "section.card",
        null,
        h("header", null, h("h1", null, h("bdi", null, tournament.name)), progress(tournament)),
        h("p.muted", null, summary(tournament)),
        tournament.state === "finished" && winners.length > 0 && h("p.winner", null, `Won by ${winners.join(" and ")}`),
        going(tournament) &&
          h(
            "div.row",
            null,
            entryButton(tournament),
            organising &&
              tournament.state === "open" &&
              button("Start", () => tell("start", tournament), { class: "primary" }),
            organising &&
              carefulButton("cancel", "Cancel the tournament", "Really cancel it?", () => tell("cancel", tournament)),
            !organising &&
              tournament.state === "open" &&
              h("span.muted", null, `It begins when ${tournament.organiser} starts it.`),
          ),
      ),
      standingsCard(tournament, standings),
      roundsCard(tournament, pairings),
    ),
  };
}

function standingsCard({ id, name, kind, round }, standings) {
  const crossed = round > 0 && standings.length <= CROSSTABLE_PLAYERS;
  const downloads = round > 0 && [
    downloadButton("CSV", `${name}.csv`, () => ask("crosstable", { tournament: id })),
    sections.kinds[kind]?.pdn && downloadButton("PDN", `${name}.pdn`, () => ask("pdn", { of: "tournament", id })),
  ];
  const against = (row, own) =>
    row.against.map((points, other) => (other === own ? h("span.muted", null, "×") : points));
  const headings = ["#Rank", "Player", "#Points", "#Buchholz", "#Sonneborn-Berger"];
  return card(
    "Standings",
    downloads,
    !standings.length
      ? empty("Nobody has joined yet.")
      : table(
          "Standings and crosstable",
          [...headings, ...(crossed ? standings.map((_, index) => `#v ${index + 1}`) : [])],
          standings.map((row, index) => ({
            key: row.nick,
            class: classes({ own: row.nick === sections.me.nick }),
            cells: [
              row.rank,
              [playerLink(row.nick), row.withdrawn && [" ", tag("withdrawn")]],
              h("b", null, row.points),
              row.buchholz,
              row.sonneborn_berger,
              ...(crossed ? against(row, index) : []),
            ],
          })),
        ),
    round > 0 &&
      h(
        "p.muted",
        null,
        "A win is 2 points, and a draw 1. ",
        crossed
          ? "Column “v 1” is the score against the player on the first line, and so on."
          : "The CSV has the crosstable.",
      ),
  );
}

function roundsCard({ id, kind, round: latest }, pairings) {
  if (!latest) return null;
  const rounds = [["", "Latest"], ...Array.from({ length: latest }, (_, index) => [index + 1, index + 1])];
  const round = chosen(`round ${id}`, rounds) || latest;
  const outcome = ({ game, points }) => {
    if (!game) return `bye, ${count(points[0], "point")}`;
    const running = sections.lobby.games.some((each) => each.game === game);
    if (!points && !running) return h("span.muted", null, "waiting");
    return h("a", { href: href("game", game) }, points ? points.join(" – ") : "watch");
  };
  return card(
    `Round ${round}`,
    latest > 1 && select("Show", `round ${id}`, rounds),
    table(
      "Pairings",
      [seatName(kind, 0), seatName(kind, 1), "#Result"],
      pairings
        .filter((each) => each.round === round)
        .map((each) => ({
          key: each.game ?? each.players[0],
          class: classes({ own: each.players.includes(sections.me.nick) }),
          cells: [h("bdi", null, each.players[0]), h("bdi", null, each.players[1]), outcome(each)],
        })),
    ),
  );
}
