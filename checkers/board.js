// The checkers board for the browser. It knows where squares lie, and no rules: a piece may go wherever one of
// `view.legal` takes it. A move is a path of squares, and a hop over a square takes what stands there.

const SIDES = { B: "black", W: "white" };
const SQUARES = Array.from({ length: 32 }, (_, index) => index + 1);
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -2], ArrowRight: [0, 2] };
const CROWN = "M27 64l-4-27 15 12 12-19 12 19 15-12-4 27zM28 68h44v5H28z";
const DRAG_PIXELS = 5;

export const styles = `
  .board { position: relative; aspect-ratio: 1; overflow: hidden; border-radius: 5px; background: var(--board-light);
    user-select: none; -webkit-user-select: none; -webkit-tap-highlight-color: transparent; forced-color-adjust: none; }
  .square, .piece { position: absolute; width: 12.5%; height: 12.5%; }
  .square { left: calc(var(--x) * 12.5%); top: calc(var(--y) * 12.5%); padding: 0; border: 0; border-radius: 0;
    background: var(--board-dark); cursor: default; outline-offset: -3px; }
  .square:focus-visible { outline: 3px solid #fff; box-shadow: inset 0 0 0 5px #10305c; }
  .square.last { background-image: linear-gradient(var(--last), var(--last)); }
  .square.chosen { background-image: linear-gradient(#ffffff59, #ffffff59); }
  .square.movable { cursor: grab; touch-action: none; }
  .square.target { cursor: pointer; }
  .square.target::after { content: ""; width: 30%; height: 30%; border-radius: 50%; background: var(--target); }
  .square.target:hover::after, .square.over::after { scale: 1.5; }
  .square.forced::before { content: ""; position: absolute; inset: 3%; border: 0.6cqw solid #ffc533; border-radius: 50%; }
  .number { position: absolute; top: 1%; left: 3%; color: #fff; font-size: max(8px, 1.8cqw); line-height: 1.1; }
  .piece { top: 0; left: 0; translate: calc(var(--x) * 100%) calc(var(--y) * 100%); pointer-events: none;
    transition: opacity var(--pace); }
  .black { --face: #2b2825; --edge: #0c0b0a; --groove: #57514a; --crown: #f2c94c; }
  .white { --face: #faf5e6; --edge: #857a5e; --groove: #cfc4a4; --crown: #9a6a00; }
  .shade { fill: #0000004d; }
  .face { fill: var(--face); stroke: var(--edge); stroke-width: 2; }
  .groove { fill: none; stroke: var(--groove); stroke-width: 2; }
  .crown { display: none; fill: var(--crown); scale: 0.8; transform-origin: center; }
  .king .crown { display: block; }
  .king .inner { display: none; }
  .lifted { z-index: 2; }
  .jumped { opacity: 0.35; }
  .pending { opacity: 0.7; transition-delay: 250ms; }
  .pending .groove { stroke: var(--crown); stroke-width: 4; stroke-dasharray: 8 7; }
`;

/** Row and column, with square 1 in the top row. */
function placeOf(square) {
  const row = (square - 1) >> 2;
  return [row, ((square - 1) % 4) * 2 + 1 - (row % 2)];
}

function squareAt(row, column) {
  const onBoard = row >= 0 && row < 8 && column >= 0 && column < 8;
  return onBoard && (row + column) % 2 ? row * 4 + (column >> 1) + 1 : null;
}

const pathOf = (move) => move.split(/[-x]/).map(Number);

function jumpedBy(path) {
  return path.slice(1).flatMap((square, index) => {
    const [from, to] = [placeOf(path[index]), placeOf(square)];
    return Math.abs(from[0] - to[0]) === 2 ? [squareAt((from[0] + to[0]) / 2, (from[1] + to[1]) / 2)] : [];
  });
}

/** What stands on each square of a FEN. */
function menOf(fen) {
  const men = new Map();
  for (const list of fen.split(":").slice(1)) {
    for (const item of list.slice(1).split(",").filter(Boolean)) {
      men.set(Number(item.replace("K", "")), { side: SIDES[list[0]], king: item.startsWith("K") });
    }
  }
  return men;
}

export function mount(root, page) {
  const board = new Board(page);
  root.append(board.element);
  return (view) => board.show(view);
}

class Board {
  #page;
  #view = null;
  #men = new Map();
  /** The elements by the square that the position has them on, which `#path` may have taken one away from. */
  #pieces = new Map();
  #squares = new Map();
  /** The move being made, or pending: the squares so far. */
  #path = [];
  #drag = null;
  #focus = null;

  constructor(page) {
    this.#page = page;
    for (const square of SQUARES) {
      const attributes = { class: "square", "data-square": square };
      this.#squares.set(
        square,
        page.mini
          ? page.html("div", attributes)
          : page.html(
              "button",
              {
                ...attributes,
                // The pointer is dealt with as it goes down. This is a key, or a screen reader.
                onclick: (event) => event.detail === 0 && this.#pick(square),
                onpointerdown: (event) => this.#press(event, square),
                // A click leaves no focus here, so that the arrow keys go on stepping through the game.
                onmousedown: (event) => event.preventDefault(),
                onkeydown: (event) => this.#key(event, square),
                onfocus: () => this.#rove(square),
              },
              page.html("span", { class: "number" }, square),
            ),
      );
    }
    this.element = page.html(
      "div",
      {
        class: "board",
        role: "application",
        "aria-label":
          "Checkers board. Arrow keys move about, Enter picks a piece and then each square that it goes to.",
        onpointermove: (event) => this.#pull(event),
        onpointerup: (event) => this.#release(event),
        onpointercancel: () => this.#drop(),
      },
      [...this.#squares.values()],
    );
  }

  show(view) {
    const before = this.#view;
    this.#view = view;
    if (view.board !== before?.board || view.seq !== before.seq) {
      const played = view.seq === before?.seq + 1 && view.last && pathOf(view.last.text);
      this.#arrange(menOf(view.board), played && this.#pieces.has(played[0]) ? played : null);
    }
    if (view.pending.length) {
      const path = pathOf(view.pending[0]);
      const own = this.#men.get(path[0])?.side === Object.values(SIDES)[view.seat];
      this.#path = own && view.turn.includes(view.seat) ? path : [];
    } else if (!view.active || before?.pending.length || !this.#targets().length) {
      this.#path = [];
      this.#drag = null;
    }
    this.#paint();
  }

  /** Set the pieces up, showing the move that was `played` unless the user has just made it by hand. */
  #arrange(men, played) {
    const seen = String(played) === String(this.#path);
    const pace = played && !seen ? this.#pace() : 0;
    if (played) {
      const [piece, end] = [this.#pieces.get(played[0]), played.at(-1)];
      this.#pieces.delete(played[0]);
      this.#pieces.get(end)?.remove();
      this.#pieces.set(end, piece);
      this.#travel(piece, played, pace);
      const crowned = men.get(end)?.king && !this.#men.get(played[0]).king;
      this.#page.sound(crowned ? "crown" : jumpedBy(played).length ? "capture" : "move");
    }
    for (const [square, piece] of this.#pieces) {
      if (men.has(square)) continue;
      this.#pieces.delete(square);
      const hop = played ? jumpedBy(played).indexOf(square) : -1;
      const timing = { duration: hop < 0 ? 0 : this.#pace(), delay: (hop + 0.6) * pace, fill: "forwards" };
      if (timing.duration) piece.animate({ opacity: 0 }, timing).onfinish = () => piece.remove();
      else piece.remove();
    }
    for (const square of men.keys()) {
      if (!this.#pieces.has(square)) this.#pieces.set(square, this.element.appendChild(this.#newPiece()));
    }
    [this.#men, this.#path, this.#drag] = [men, [], null];
  }

  #newPiece() {
    const { svg } = this.#page;
    const circle = (name, r, cy = 50) => svg("circle", { class: name, cx: 50, cy, r });
    return svg(
      "svg",
      { viewBox: "0 0 100 100", "aria-hidden": true },
      circle("shade", 39, 54),
      circle("face", 38),
      circle("groove", 29),
      circle("groove inner", 19),
      svg("path", { class: "crown", d: CROWN }),
    );
  }

  #paint() {
    const { legal, last, pending } = this.#view;
    const path = this.#path;
    const [targets, jumped, lastPath] = [this.#targets(), jumpedBy(path), last ? pathOf(last.text) : []];
    const origins = new Set(legal.map((move) => pathOf(move)[0]));
    const forced = legal.some((move) => move.includes("x"));
    for (const [square, element] of this.#squares) {
      const here = square === path.at(-1);
      const man = this.#men.get(here ? path[0] : square === path[0] ? null : square);
      const marks = {
        last: lastPath.includes(square),
        chosen: path.includes(square),
        target: targets.includes(square),
        movable: path.length > 1 ? here && targets.length > 0 : origins.has(square),
        forced: forced && path.length < 2 && origins.has(square),
      };
      for (const [name, on] of Object.entries(marks)) element.classList.toggle(name, on);
      element.setAttribute(
        "aria-label",
        [
          square,
          man ? `${man.side} ${man.king ? "king" : "man"}` : "empty",
          here && (pending.length ? "pending" : "selected"),
          marks.target ? "move here" : marks.forced ? "must jump" : marks.movable && !here && "can move",
          marks.last && "last move",
        ]
          .filter(Boolean)
          .join(", "),
      );
      this.#put(element, square);
    }
    for (const [square, piece] of this.#pieces) {
      const [{ side, king }, moving] = [this.#men.get(square), square === path[0]];
      const marks = {
        king,
        lifted: moving || square === lastPath.at(-1),
        pending: moving && pending.length,
        jumped: jumped.includes(square),
      };
      piece.setAttribute("class", ["piece", side, ...Object.keys(marks).filter((name) => marks[name])].join(" "));
      if (!(moving && this.#drag?.moved)) this.#put(piece, moving ? path.at(-1) : square);
    }
    if (!this.#page.mini) this.#rove(this.element.matches(":focus-within") ? this.#focus : [...origins, 1][0]);
  }

  /** The squares that the move being made may go on to. */
  #targets() {
    const path = this.#path;
    const fitting = this.#view.legal
      .map(pathOf)
      .filter((move) => path.every((square, index) => move[index] === square));
    return path.length ? fitting.map((move) => move[path.length]).filter(Boolean) : [];
  }

  #pick(square, { dropped = false } = {}) {
    const { legal, active } = this.#view;
    if (!active || (this.#path.length > 1 && !this.#targets().length)) return;
    const from = this.#path.at(-1);
    if (this.#targets().includes(square)) {
      this.#path.push(square);
      if (!dropped) this.#travel(this.#pieces.get(this.#path[0]), [from, square], this.#pace() * 0.7);
      const move = legal.find((each) => String(pathOf(each)) === String(this.#path));
      if (move) this.#page.move(move);
      else this.#page.announce(`Jump on, to ${this.#targets().join(" or ")}.`);
    } else {
      this.#path = square !== from && legal.some((move) => pathOf(move)[0] === square) ? [square] : [];
      if (this.#path.length) this.#page.announce(`It can go to ${[...new Set(this.#targets())].join(" or ")}.`);
    }
    this.#paint();
  }

  #press(event, square) {
    if (event.button !== 0) return;
    const held = square === this.#path.at(-1);
    if (!held) this.#pick(square);
    if (square !== this.#path.at(-1) || !this.#targets().length) return;
    this.#drag = { x: event.clientX, y: event.clientY, held, moved: false };
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  #pull(event) {
    const drag = this.#drag;
    if (!drag || !(drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG_PIXELS)) return;
    const [[x, y], piece] = [this.#pointAt(event), this.#pieces.get(this.#path[0])];
    piece.style.setProperty("--x", x - 0.5);
    piece.style.setProperty("--y", y - 0.5);
    for (const [square, element] of this.#squares)
      element.classList.toggle("over", square === this.#squareUnder(event));
  }

  #release(event) {
    const [drag, square] = [this.#drag, this.#squareUnder(event)];
    if (!drag) return;
    this.#drop();
    if (drag.moved && this.#targets().includes(square)) this.#pick(square, { dropped: true });
    else if (!drag.moved && drag.held && this.#path.length === 1) this.#pick(square);
  }

  #drop() {
    this.#drag = null;
    for (const element of this.#squares.values()) element.classList.remove("over");
    this.#paint();
  }

  #key(event, square) {
    if (event.key === "Escape") this.#pick(null);
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [row, column] = placeOf(square);
    const [down, right] = ARROWS[event.key].map((step) => (this.#view.bottom === 0 ? -step : step));
    this.#squares.get(squareAt(row + down, down ? column ^ 1 : column + right))?.focus();
  }

  /** One square at a time is in the tab order. */
  #rove(focus) {
    this.#focus = focus;
    for (const [square, element] of this.#squares) element.tabIndex = square === focus ? 0 : -1;
  }

  #travel(piece, path, pace) {
    if (!pace) return;
    const stops = path.map((square) => ({
      translate: this.#pointOf(square)
        .map((at) => `${at * 100}%`)
        .join(" "),
      easing: "ease-in-out",
    }));
    piece.animate(stops, pace * (path.length - 1));
  }

  #pace() {
    return Number.parseFloat(getComputedStyle(this.element).getPropertyValue("--pace")) || 0;
  }

  /** Across and down as drawn: Black, seat 0, has square 1 in its own back row. */
  #pointOf(square) {
    return placeOf(square)
      .reverse()
      .map((at) => (this.#view.bottom === 0 ? 7 - at : at));
  }

  #put(element, square) {
    const [x, y] = this.#pointOf(square);
    element.style.setProperty("--x", x);
    element.style.setProperty("--y", y);
  }

  #pointAt({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top].map((pixels) => (pixels * 8) / width);
  }

  #squareUnder(event) {
    const [x, y] = this.#pointAt(event).map(Math.floor);
    return this.#view.bottom === 0 ? squareAt(7 - y, 7 - x) : squareAt(y, x);
  }
}
