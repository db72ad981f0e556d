// The choices that make a game, for a challenge, an open game or a tournament. `form` keeps each form's drafts apart.

import { h } from "./dom.js";
import { drafts, sections } from "./state.js";
import { chosen, draft, field, select, sentence } from "./widgets.js";

const CLOCKS = [
  ["", "None"],
  ...["1+0", "3+2", "5+3", "10+5", "15+10", "30+20"].map((clock) => [clock, clock.replace("+", " min + ") + " s"]),
  ["custom", "Custom…"],
];

/** As choices, with the richest first: those that bring the most levels of computer player. */
export function kinds(fits = () => true) {
  return Object.entries(sections.kinds)
    .filter(([, kind]) => fits(kind))
    .sort(([, one], [, other]) => other.levels - one.levels || Boolean(other.drawing) - Boolean(one.drawing))
    .map(([name, kind]) => [name, kind.title]);
}

export function setup(form, { fits, clock: usualClock = "" } = {}) {
  const kind = chosen(`${form} kind`, kinds(fits));
  const rules = sections.kinds[kind];
  const clock = chosen(`${form} clock`, CLOCKS, usualClock);
  const optionName = (name) => `${form} ${kind} ${name}`;
  const typed = Object.keys(rules.options).map((name) => [name, drafts[optionName(name)]]);
  const options = [["clock", clock === "custom" ? (drafts[`${form} custom`] ?? "20+0") : clock], ...typed];
  const given = typed.filter(([, value]) => value?.trim()).length;
  return {
    kind,
    rules,
    options: Object.fromEntries(options.filter(([, value]) => value?.trim())),
    kindField: select("Game", `${form} kind`, kinds(fits)),
    clockFields: [
      select("Clock", `${form} clock`, CLOCKS, usualClock),
      clock === "custom" && field("Minutes + seconds a move", h("input", draft(`${form} custom`, "20+0"))),
    ],
    optionFields:
      typed.length > 0 &&
      h(
        "details.options",
        null,
        h("summary", null, given ? `Options (${given} set)` : "Options"),
        Object.entries(rules.options).map(([name, help]) =>
          field(`${sentence(name)}: ${help}`, h("input", { ...draft(optionName(name)), spellcheck: "false" })),
        ),
      ),
  };
}
