// The index with its search, and the page that the address asks for.
"use strict";

const ROW_HEIGHT = 26;
const byId = (id) => document.getElementById(id);
const folded = (text) => text.toLowerCase().replace(/[\s:_]+/g, " ").trim();

let results = [];
let current = null;

/** Only the rows in view exist, so the length of the list costs nothing. */
function drawResults() {
  const first = Math.floor(byId("results").scrollTop / ROW_HEIGHT);
  const row = ({ href, name, symbol, note, index, warnings }) => {
    const made = element("a", { href, title: name },
      element("span.label", {}, name, symbolTag(symbol)),
      warnings > 0 && element("span.alert", { title: count(warnings, "warning") }, "●"),
      element("span.faint", {}, note));
    made.classList.toggle("current", index !== undefined && index === current?.script);
    return made;
  };
  Object.assign(byId("rows").style, {
    height: `${results.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px`,
  });
  byId("rows").replaceChildren(...results.slice(first, first + innerHeight / ROW_HEIGHT + 1).map(row));
}

function revealCurrent() {
  const pane = byId("results");
  const top = ROW_HEIGHT * results.indexOf(game.scripts[current.script]);
  const isHidden = top < pane.scrollTop || top + ROW_HEIGHT > pane.scrollTop + pane.clientHeight;
  if (top >= 0 && isHidden) pane.scrollTop = top - pane.clientHeight / 3;
}

async function search() {
  const wanted = folded(byId("search").value);
  const list = (found) => {
    results = found;
    byId("found").textContent = count(found.length, wanted ? "result" : "script");
    byId("results").scrollTop = 0;
    drawResults();
  };
  if (!wanted) return list(game.scripts);
  const named = [...game.scripts, ...game.numbers].filter((entry) => entry.words.includes(wanted));
  const isExact = (entry) => Number(entry.words.split("\n").includes(wanted));
  list(named.sort((a, b) => isExact(b) - isExact(a)));
  if (wanted.length < 2) return;
  const texts = (await load("texts")).filter(([text]) => folded(text).includes(wanted));
  if (wanted !== folded(byId("search").value)) return;
  list(named.concat(texts.flatMap(([text, places]) => places.map(([script, at]) =>
    ({ href: scriptAddress(script, at), name: `“${text}”`, note: game.scripts[script].name })))));
}

function pageFor(asked) {
  const script = game.byName.get(asked.get("script"));
  if (script) return script.index === current?.script ? current : scriptPage(script.index);
  if (game.subjects.has(asked.get("xref"))) return subjectPage(asked.get("xref"));
  if (game.maps.has(asked.get("map"))) return mapPage(asked.get("map"));
  if (asked.has("maps")) return mapsPage();
  if (asked.has("warnings")) return warningsPage();
  if (asked.size === 0) return overviewPage();
  return plainPage("Not found", null, element("p", {}, "This report has nothing at that address."));
}

async function navigate() {
  const hash = location.hash;
  const asked = new URLSearchParams(hash.slice(1));
  const page = await Promise.resolve(pageFor(asked)).catch(failurePage);
  if (hash !== location.hash) return;
  if (page !== current) {
    current = page;
    document.title = `${page.title} · evrecomp`;
    byId("main").replaceChildren(page.element);
    page.open?.();
    revealCurrent();
    drawResults();
  }
  page.select?.(parseInt(asked.get("at"), 16));
}

function failurePage(error) {
  console.error(error);
  return plainPage("This page cannot be shown", null, element("p", {}, error.message));
}

function start(index) {
  const words = (name, symbol) => `${folded(name)}\n${folded(symbol ?? "")}`;
  game.title = index.game;
  game.scripts = index.scripts.map(([name, symbol, commands, warnings, covered], index) => ({
    index, name, symbol, commands, warnings, covered,
    href: address({ script: name }),
    words: words(name, symbol),
    note: covered === null ? commands : `${Math.floor((100 * covered) / commands)}%`,
  }));
  game.byName = new Map(game.scripts.map((script) => [script.name, script]));
  game.subjects = new Map(index.subjects.map(([key, symbol, uses, file]) => [key, { key, symbol, uses, file }]));
  game.numbers = [...game.subjects.values()].filter(({ key }) => !key.startsWith("script:"));
  for (const subject of game.numbers) {
    const name = subject.key.replace(":", " ");
    Object.assign(subject, {
      name, href: address({ xref: subject.key }), words: words(name, subject.symbol), note: subject.uses,
    });
  }
  const trigger = ([x, y, facings, number, script]) => ({ x, y, facings, number, script });
  game.maps = new Map(Object.entries(index.maps).map(([name, rows]) => [name, rows.map(trigger)]));

  byId("game").textContent = game.title;
  byId("pages").append(link("#", "Overview"), game.maps.size ? link("#maps", "Maps") : "", link("#warnings", "Warnings"));
  byId("search").oninput = search;
  byId("search").onkeydown = (event) => event.key === "Enter" && results[0] && (location.hash = results[0].href);
  byId("results").onscroll = onresize = drawResults;
  onkeydown = (event) => {
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").select();
  };
  onhashchange = navigate;
  search();
  return navigate();
}

load("index").then(start).catch((error) => byId("main").append(failurePage(error).element));
