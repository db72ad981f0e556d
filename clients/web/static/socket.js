// The WebSocket to the Python process, which is the member. tab.py describes its messages.

import { toast } from "./notices.js";
import { guest, lines, link, repaint, sections } from "./state.js";

const LINES = 500;
const SILENCE_MS = 15_000;
const REFRESH_MS = 1500;
const CLOSES = { 4000: "over", 4001: "door", 4002: "crowded" };

const waiting = new Map();
const answers = new Map();
let socket = null;
let listener = null;
let lastId = 0;
let attempts = 0;
let timer = 0;
let looking = "";

/** `listen` has `section(name, before, after)` and `line(line)`, for what is news rather than a first showing. */
export function connect(listen = listener) {
  listener = listen;
  const address = new URL(`socket?guest=${encodeURIComponent(guest.secret)}`, location.href.split("#")[0]);
  address.protocol = "ws:";
  socket = new WebSocket(address);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code }) => lose(code);
  expectSoon();
}

function expectSoon() {
  clearTimeout(timer);
  timer = setTimeout(lose, SILENCE_MS);
}

function receive(message) {
  expectSoon();
  if ("reply" in message) {
    waiting.get(message.reply)?.(message);
    waiting.delete(message.reply);
  } else if ("farewell" in message) {
    link.farewell = message.farewell;
  } else {
    take(message.sections, message.lines);
  }
}

function take(changed, newLines) {
  const first = link.state !== "open";
  if (first) {
    for (const name of Object.keys(sections)) delete sections[name];
    [link.state, lines.length, attempts, looking] = ["open", 0, 0, ""];
    answers.clear();
  }
  const before = { ...sections };
  for (const [name, value] of Object.entries(changed)) {
    if (value === null) delete sections[name];
    else sections[name] = name.startsWith("game:") ? { ...value, at: performance.now() } : value;
  }
  lines.push(...newLines);
  lines.splice(0, lines.length - LINES);
  if (!first) {
    for (const name of Object.keys(changed)) listener.section(name, before[name], sections[name]);
    newLines.forEach(listener.line);
  }
  if (first || newLines.length || Object.keys(changed).length) repaint();
}

function lose(code) {
  socket.onclose = socket.onmessage = null;
  socket.close();
  clearTimeout(timer);
  link.state = CLOSES[code] ?? "lost";
  for (const answer of waiting.values()) answer({ error: "The link to the gamenet program broke before it answered." });
  waiting.clear();
  if (link.state === "lost") timer = setTimeout(connect, Math.min(5000, 250 * 2 ** attempts++));
  repaint();
}

/** Resolves to `{value}` or `{error}`. */
function request(name, parameters) {
  if (link.state !== "open") return Promise.resolve({ error: "Not sent: this page has lost its gamenet program." });
  socket.send(JSON.stringify({ id: ++lastId, do: name, with: parameters }));
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

/** Have something done. Resolves to the answer or, with the reason shown to the user, to false. */
export async function ask(name, parameters = {}) {
  const { value, error } = await request(name, parameters);
  if (error) toast(error);
  return error ? false : value;
}

export const act = (action, game) => ask("act", { action, game });

/**
 * For use while painting: `{value}` or `{error}` as last answered, or `{}` until then. The question is put again when
 * `version` changes, though never more often than the eye can follow. An answer about another `subject` is never given.
 */
export function answerTo(name, parameters, { version = 0, subject } = {}) {
  const question = JSON.stringify([parameters, subject]);
  let entry = answers.get(name);
  if (entry?.question !== question) answers.set(name, (entry = { question, answer: {}, previous: entry?.answer }));
  if (entry.version !== version && !entry.busy && link.state === "open") {
    Object.assign(entry, { version, busy: true });
    request(name, parameters).then((answer) => {
      entry.answer = answer;
      repaint();
      setTimeout(() => {
        entry.busy = false;
        repaint();
      }, REFRESH_MS);
    });
  }
  return { ...entry.answer, previous: entry.previous?.value };
}

/** Tell Python which small boards and which tournament are on the screen. */
export function look({ games = [], tournament = null }) {
  const wanted = JSON.stringify([games, tournament]);
  if (wanted !== looking && link.state === "open") request("look", { games, tournament });
  looking = wanted;
}
