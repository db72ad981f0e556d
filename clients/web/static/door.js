// The whole-page screens: where a guest gives a nickname, and where the page says that it is over.

import { h } from "./dom.js";
import { connect } from "./socket.js";
import { drafts, guest, link, repaint, sections } from "./state.js";
import { button, draft, field, form, sentence } from "./widgets.js";

let problem = "";
let knocking = false;

function notice(...children) {
  // At any other time there may be nobody to serve it.
  const picture = link.state === "door" && h("img", { src: "icon.svg", alt: "" });
  return h("main.door", null, picture, h("h1", null, "GameNet"), children);
}

/** What to show in place of the usual frame, if anything. */
export function door() {
  if (link.state === "door") return notice(nicknameForm());
  if (link.state === "crowded") return notice(h("p", null, "Too many tabs show this page. Close one, and reload."));
  if (link.state === "over" && link.farewell === "left") {
    return notice(
      h("p", { role: "status" }, "You have left the network. Thanks for playing."),
      sections.me?.guest && button("Join again", () => connect(), { class: "primary" }),
    );
  }
  if (sections.me) return null;
  return notice(link.state === "connecting" ? h("p.muted", null, "Connecting…") : outage());
}

/** Says that the Python process is gone. */
export function outage() {
  if (link.state === "open") return null;
  const program = sections.me?.guest ? "The host's gamenet program" : "Your gamenet program";
  const advice = sections.me?.guest
    ? "Ask the host for a new link."
    : "Start it again, and use the link that it prints.";
  const reason = link.farewell && link.farewell !== "stopped" ? `: ${link.farewell}` : "";
  return h(
    "p.outage",
    { role: "alert" },
    link.state === "lost"
      ? [h("b", null, `${program} is gone, or out of reach.`), ` This page keeps trying. If it has stopped: ${advice}`]
      : [h("b", null, `${program} has stopped${reason}.`), ` ${advice}`],
  );
}

function nicknameForm() {
  const after = (input) => document.activeElement === document.body && input.focus();
  return form(
    "arrive",
    knock,
    h("p.muted", null, "Pick a nickname, and you are in."),
    field(
      "Nickname",
      h("input", { ...draft("nick"), after, required: true, autocapitalize: "none", spellcheck: "false" }),
    ),
    h("p.problem", { role: "alert" }, problem),
    h("button.primary", { disabled: knocking }, "Join"),
  );
}

async function knock() {
  [knocking, problem] = [true, ""];
  repaint();
  try {
    const response = await fetch("guest", {
      method: "POST",
      body: JSON.stringify({ nick: drafts.nick.slice(0, 200) }),
    });
    const { secret, error } = await response.json();
    if (error) problem = `${sentence(error)}.`;
    else {
      guest.secret = secret;
      link.state = "connecting";
      delete sections.me;
      connect();
    }
  } catch {
    problem = "The host does not answer. Ask whether its link is still the same.";
  }
  knocking = false;
  repaint();
}
