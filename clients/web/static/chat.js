// Chat, with the system's lines among it. It is on every screen.

import { classes, h } from "./dom.js";
import { ask } from "./socket.js";
import { drafts, lines, sections } from "./state.js";
import { button, draft, form, icon, iconButton, sendDraft, timeOfDay } from "./widgets.js";

const drawn = new WeakMap();

export function whisperTo(nick) {
  drafts.to = nick;
  document.querySelector(".chat input").focus();
}

export function chat() {
  const { to, tall } = drafts;
  const label = to ? `Message to ${to}` : "Message to everyone";
  return h(
    "section.chat",
    { key: "chat", class: classes({ tall }), "aria-label": "Chat" },
    h("header", null, h("h2", null, "Chat")),
    h("div.log", { role: "log", tabindex: 0, "aria-label": "Messages" }, h("div", null, lines.map(remembered))),
    form(
      "say",
      () => sendDraft("chat", say),
      iconButton(tall ? "down" : "up", tall ? "Show less chat" : "Show more chat", () => (drafts.tall = !tall), {
        class: "bare grow",
      }),
      to &&
        button([h("bdi", null, to), icon("close")], () => whisperTo(null), {
          class: "recipient",
          "aria-label": `Stop writing privately to ${to}`,
        }),
      h("input", { ...draft("chat"), "aria-label": label, placeholder: label, enterkeyhint: "send" }),
      h("button.bare", { "aria-label": "Send", title: "Send" }, icon("send")),
    ),
  );
}

function say(text) {
  const told = text.match(/^\s*\/tell\s+(\S+)\s*(.*)/is);
  return ask("say", told ? { to: told[1], text: told[2] } : { to: drafts.to ?? null, text });
}

function remembered(line) {
  if (!drawn.has(line)) drawn.set(line, draw(line));
  return drawn.get(line);
}

function draw({ id, time, tone, text, sender, to, command }) {
  const own = sender === sections.me.nick;
  const name = h("bdi", null, sender);
  return h(
    "p.line",
    { key: id, "data-tone": tone, title: timeOfDay(time) },
    sender && [
      own ? h("b.own", null, name) : button(name, () => whisperTo(sender), { tabindex: -1, title: "Write privately" }),
      tone === "private" && h("i", null, own ? [" to ", h("bdi", null, to)] : " to you"),
      " ",
    ],
    command && ["Refused “", h("bdi", null, command), "”: "],
    h("bdi.text", null, text),
  );
}
