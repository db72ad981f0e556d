// <game-clock> counts down between updates. It only shows the time: the authority calls the flag.

import { sound } from "./sound.js";

const HURRY_SECONDS = 10;

customElements.define(
  "game-clock",
  class extends HTMLElement {
    #time = null;
    #left = 0;
    #timer = 0;

    /** `seconds` were left at `at`, on the page's own clock. */
    set time(time) {
      this.#time = time;
      this.#tick();
    }

    connectedCallback() {
      this.#timer = setInterval(() => this.#tick(), 100);
    }

    disconnectedCallback() {
      clearInterval(this.#timer);
    }

    #tick() {
      const { seconds, at, running, own } = this.#time;
      const left = Math.max(0, seconds - (running ? (performance.now() - at) / 1000 : 0));
      if (own && running && left < HURRY_SECONDS && this.#left >= HURRY_SECONDS) sound("hurry");
      this.#left = left;
      const text = written(left);
      if (this.textContent !== text) this.textContent = text;
      this.toggleAttribute("running", running);
      this.toggleAttribute("low", left < HURRY_SECONDS);
    }
  },
);

function written(left) {
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  const tenths = left < HURRY_SECONDS ? `.${Math.floor((left % 1) * 10)}` : "";
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)}${tenths}`;
}
