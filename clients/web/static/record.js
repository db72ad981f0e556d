// Stepping through a game that is over: one from the archive, or one from a PDN file.

import { h } from "./dom.js";
import { answerTo, ask } from "./socket.js";
import { cursorOf, resultBox, stage, statusBox } from "./stage.js";
import { kindNamed, sections } from "./state.js";
import { answered, describe, downloadButton, empty, rulesOf, sentence } from "./widgets.js";

export function recordScreen(id = "") {
  const answer = answerTo("record", { game: id }, { version: sections.archived });
  return {
    title: answer.value?.players.join(" v ") ?? "Game",
    body: answered(answer, (record) => replay(`record ${id}`, record, pdnButton({ ...record, game: id }))),
  };
}

export function pdnButton({ kind, game, players }) {
  const name = `${players.join("-")}-${game}.pdn`;
  return kindNamed(kind)?.pdn && downloadButton("PDN", name, () => ask("pdn", { of: "game", id: game }));
}

export function replay(id, record, actions) {
  const { frames, moves, facts, error } = record;
  const about = h(
    "dl.facts",
    null,
    Object.entries(facts).map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
  );
  if (!frames.length) {
    return h(
      "section.card",
      null,
      h("header", null, h("h1", null, record.players.join(" v ")), h("span.muted", null, describe(record))),
      resultBox(record),
      about,
      empty(sentence(error)),
      h("p", null, moves.map(({ text }) => text).join(", ")),
    );
  }
  const game = { ...record, ...frames.at(-1), seq: moves.length };
  cursorOf(id, moves.length ? 0 : null);
  return stage({
    id,
    game,
    frameAt: (seq) => frames[seq],
    heading: describe(game),
    status: error ? statusBox("bad", "This record has an error", sentence(error)) : game.result && resultBox(game),
    actions: h("div.actions", null, actions),
    more: [about, rulesOf(game.kind)],
  });
}
