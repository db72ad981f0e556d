// Everything that the page shows: the sections that Python sends, and the little that is the browser's own.

/** By name: me, kinds, invitation, lobby, network, table, tournaments, tournament, file, archived, game:ID. */
export const sections = {};
export const lines = [];
export const link = { state: "connecting", farewell: "" };

let painter = () => {};
let due = false;

export function paintWith(paint) {
  painter = paint;
}

/** Not on an animation frame: a tab in the background gets none, and its title has to say whose turn it is. */
export function repaint() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    painter();
  });
}

/** An object that outlasts a reload, where the browser allows it, and repaints the page when a field is set. */
function kept(storage, name, defaults) {
  const values = { ...defaults };
  try {
    Object.assign(values, JSON.parse(window[storage].getItem(name)));
  } catch {
    // Storage is switched off, or damaged: the defaults will do.
  }
  return new Proxy(values, {
    set(target, field, value) {
      target[field] = value;
      try {
        window[storage].setItem(name, JSON.stringify(target));
      } catch {
        // It still holds until the page is closed.
      }
      repaint();
      return true;
    },
  });
}

export const preferences = kept("localStorage", "gamenet-preferences-1", { theme: null, muted: false, network: null });
export const guest = kept("localStorage", "gamenet-guest-1", { secret: "" });
/** Whatever has been typed or chosen in a form. */
export const drafts = kept("sessionStorage", "gamenet-drafts-1", {});

export const gameNamed = (id) => sections[`game:${id}`];
export const tableGames = () => (sections.table ?? []).map(gameNamed).filter(Boolean);
export const kindNamed = (kind) => (Object.hasOwn(sections.kinds, kind) ? sections.kinds[kind] : null);

/** The address's fragment, as its parts: #/game/k3x9 is ["game", "k3x9"]. */
export function route() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export const href = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export function go(...parts) {
  location.hash = href(...parts);
}
