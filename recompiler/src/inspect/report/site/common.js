// Loading data, making elements and naming places. Text only ever becomes text nodes.
"use strict";

/** The index: `scripts`, `byName`, `subjects`, `maps`. Filled in before the first page shows. */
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

const address = (parameters) => "#" + new URLSearchParams(parameters);
const link = (href, ...children) => element("a", { href }, children);
const hex = (offset) => (offset < 0 ? "-0x" : "0x") + Math.abs(offset).toString(16).padStart(4, "0");
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const symbolTag = (symbol) => symbol && element("span.symbol", {}, symbol);

function scriptAddress(index, at) {
  const script = game.scripts[index].name;
  return address(at == null ? { script } : { script, at: hex(at) });
}

function scriptLink(index, at) {
  const { name, symbol } = game.scripts[index];
  return link(scriptAddress(index, at), name, symbolTag(symbol));
}

/** A link for a key such as "flag:12" or "script:INDEX". */
function subjectLink(key) {
  const [kind, id] = key.split(":");
  if (kind === "script") return scriptLink(Number(id));
  return link(address({ xref: key }), `${kind} ${id}`, symbolTag(game.subjects.get(key).symbol));
}

function runTimeTag(reason) {
  return reason && element("span.tag.runtime", { title: reason }, "run time");
}

/** A table that shows its rows a few hundred at a time. `cells` makes the cells of one. */
function table(rows, cells) {
  const body = element("tbody");
  const more = element("button.more", { onclick: extend });
  function extend() {
    for (const row of rows.slice(body.rows.length, body.rows.length + 300)) {
      body.append(element("tr", {}, cells(row).map((cell) => element("td", {}, cell))));
    }
    more.hidden = body.rows.length === rows.length;
    more.textContent = `Show more (${(rows.length - body.rows.length).toLocaleString("en")} left)`;
  }
  extend();
  return element("div", {}, element("table", {}, body), more);
}

/** Who refers to the subject with this key. */
async function referenceTable(key, spelling = key) {
  const { rows, possible } = (await load(`references/${game.subjects.get(key).file}`))[key];
  const cells = ([role, from, at, statement, reason]) => {
    const map = `map_${String(from).padStart(2, "0")}`;
    return [
      element(`span.tag.${role}`, {}, role),
      at === null ? link(address({ map }), map) : scriptLink(from, at),
      at !== null && element("span.faint", {}, hex(at)),
      [runTimeTag(reason), element("code", {}, statement)],
    ];
  };
  const note = `${count(possible, rows.length ? "more command" : "command")} could mean it at run time: `;
  return element("div.references", {},
    rows.length ? table(rows, cells) : element("p.faint", {}, "Nothing names it."),
    possible > 0 && element("p.faint", {}, note, element("code", {}, `evrecomp xref INPUT ${spelling} --all`)));
}

const warningTag = (kind) => element(`span.tag.${kind}`, {}, kind === "dead" ? "dead code" : kind);
