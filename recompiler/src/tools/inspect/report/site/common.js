// Loading data, making elements and naming places. Text only ever becomes text nodes.
"use strict";

/** The index: `scripts`, `byName`, `subjects`, `kinds`, `maps`, and `lack` if the game has no references. */
const game = {};

const loads = new Map();
const deliveries = new Map();

/** Called by each file under data/. */
function deliver(name, value) {
  deliveries.get(name)(value);
}

function load(name) {
  if (!loads.has(name)) {
    const loading = new Promise((resolve, reject) => {
      deliveries.set(name, resolve);
      const tag = element("script", { src: `data/${name}.js` });
      tag.onload = () => tag.remove();
      tag.onerror = () => reject(new Error(`data/${name}.js is missing. Write the report again.`));
      document.head.append(tag);
    });
    loads.set(name, loading);
  }
  return loads.get(name);
}

/** `spec` is like "div.pane.wide". Children may be arrays; false and null are left out. */
function element(spec, properties = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  for (const child of children.flat(2)) if (child || child === 0) made.append(child);
  return made;
}

const byId = (id) => document.getElementById(id);
const address = (parameters) => "#" + new URLSearchParams(parameters);
const link = (href, ...children) => element("a", { href }, children);
const hex = (offset) => (offset < 0 ? "-0x" : "0x") + Math.abs(offset).toString(16).padStart(4, "0");
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const share = (part, whole) => `${Math.floor((100 * part) / whole)}%`;
const symbolTag = (symbol) => symbol && element("span.symbol", {}, symbol);

function scriptAddress(index, at) {
  const script = game.scripts[index].name;
  return address(at == null ? { script } : { script, at: hex(at) });
}

function scriptLink(index, at) {
  const { name, symbol } = game.scripts[index];
  return link(scriptAddress(index, at), name, symbolTag(symbol));
}

/** `cells` are those to mark, each with `x` and `y`. */
function mapAddress(map, cells = []) {
  const marked = new Set(cells.map(({ x, y }) => `${x}.${y}`));
  return address(marked.size ? { map, cells: [...marked].join("_") } : { map });
}

/** A table that shows its `first` rows, and the others a few hundred at a time. `cells` makes the cells of one. */
function table(rows, cells, first = 300) {
  const body = element("tbody");
  const more = element("button.more", { onclick: () => extend(300).focus() });
  function extend(number) {
    const made = rows.slice(body.rows.length, body.rows.length + number)
      .map((row) => element("tr", {}, cells(row).map((cell) => element("td", {}, cell))));
    body.append(...made);
    more.hidden = body.rows.length === rows.length;
    more.textContent = `Show more (${(rows.length - body.rows.length).toLocaleString("en")} left)`;
    return made[0]?.querySelector("a") ?? more;
  }
  extend(first);
  return element("div", {}, element("table", {}, body), more);
}

/** The item that a key leads to from item `now` of `length`, or undefined if the key is not for moving. */
function stepped(event, now, length, page) {
  const to = {
    ArrowDown: now + 1, ArrowUp: now - 1, PageDown: now + page, PageUp: now - page, Home: 0, End: length - 1,
  }[event.key];
  if (to === undefined || !length || event.altKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(length - 1, to));
}

const NOTE_WORDS = { dead: "dead code", partly: "edge missed", unrun: "never ran" };

/** The kind of a warning, or of something that the coverage lacks. */
const noteTag = (kind) => element(`span.tag.${kind}`, {}, NOTE_WORDS[kind] ?? kind);
