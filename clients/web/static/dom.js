// Screens are functions from the state to a tree of `h(...)` descriptions, and `render` makes the document match.
// Elements are kept wherever they can be, and with them focus, scrolling and a click that is half done.
// Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/**
 * In `attributes`, `key` tells siblings apart, `onclick` and the like listen, `.name` sets a property, `style` is an
 * object, and `after` is called with the element once it is up to date. The tag may carry classes: "p.muted".
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  if (classes.length) attributes = { ...attributes, class: [...classes, attributes?.class || ""].join(" ").trim() };
  return { tag, attributes: attributes ?? {}, children: tidy(children) };
}

export function render(parent, ...children) {
  const afterwards = [];
  arrange(parent, tidy(children), afterwards);
  for (const call of afterwards) call();
}

/** The class names whose values are true. */
export function classes(names) {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

/** Real elements, for drawing modules. */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

function fill(element, attributes, children) {
  dress(element, {}, attributes ?? {});
  element.append(...tidy(children));
  return element;
}

function tidy(children) {
  return children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (typeof child === "object" ? child : String(child)));
}

function identity(child) {
  return typeof child === "string" ? "#text" : `${child.tag} ${child.attributes.key ?? child.attributes.class ?? ""}`;
}

function arrange(parent, children, afterwards) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const name = identity(described.get(node) ?? "");
    if (!spare.has(name)) spare.set(name, []);
    spare.get(name).push(node);
  }
  const nodes = children.map((child) => spare.get(identity(child))?.shift() ?? create(child, parent));
  for (const node of [...spare.values()].flat()) node.remove();
  let place = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
    update(node, children[index], afterwards);
  });
}

function create(child, parent) {
  if (typeof child === "string") return document.createTextNode(child);
  const drawn = child.tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function update(node, child, afterwards) {
  const before = described.get(node);
  if (before === child) return;
  described.set(node, child);
  if (typeof child === "string") {
    node.data = child;
    return;
  }
  if (child.children.length || before?.children.length) arrange(node, child.children, afterwards);
  dress(node, before?.attributes ?? {}, child.attributes);
  if (child.attributes.after) afterwards.push(() => child.attributes.after(node));
}

function dress(element, before, attributes) {
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (name.startsWith(".")) {
      if (element[name.slice(1)] !== value) element[name.slice(1)] = value;
    } else if (name === "key" || name === "after" || value === before[name]) {
      continue;
    } else if (name.startsWith("on")) {
      element.removeEventListener(name.slice(2), before[name] || null);
      element.addEventListener(name.slice(2), value || null);
    } else if (name === "style") {
      for (const property of Object.keys({ ...before.style, ...value })) {
        element.style.setProperty(property, value?.[property] ?? "");
      }
    } else if (name.startsWith("aria-") && typeof value === "boolean") {
      element.setAttribute(name, value);
    } else if (value === false || value === null || value === undefined) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
}
