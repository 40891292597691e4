// Shows the page that the address asks for, and on Back puts it as it was left.
"use strict";

const VISITS_KEPT = 30;

/** By the state of a history entry: its `page`, and once it is left, its `scrolls` and `focus`. */
const visits = new Map();
let visit = null;
let navigations = 0;

function pageFor(asked) {
  const script = game.byName.get(asked.get("script"));
  if (script) return script === visit?.page.script ? visit.page : scriptPage(script);
  const [kind, digits = ""] = (asked.get("xref") ?? "").split(/:(.*)/);
  const subject = numberSubject(kind, idOf(kind, digits));
  if (subject) return subjectPage(subject);
  if (game.maps.has(asked.get("map"))) return mapPage(asked.get("map"), asked.get("cells")?.split("_") ?? []);
  if (asked.has("maps")) return mapsPage();
  if (asked.has("findings")) return findingsPage();
  if (asked.has("warnings")) return warningsPage();
  if (asked.has("coverage")) return coveragePage();
  if (asked.has("overview") || asked.size === 0) return overviewPage();
  return plainPage("Not found", null, element("p", {}, "This report has nothing at that address."));
}

function failurePage(error) {
  console.error(error);
  return plainPage("This page cannot be shown", null, element("p", {}, error.message));
}

function leave() {
  const scrollers = [document.scrollingElement, ...document.querySelectorAll("#results, .page, .code, .graph, footer section")];
  visit.scrolls = scrollers.map((scroller) => [scroller, scroller.scrollLeft, scroller.scrollTop]);
  Object.assign(visit, { focus: document.activeElement, results: list.results });
}

function comeBack({ scrolls, focus, results }) {
  for (const [scroller, left, top] of scrolls) {
    if (scroller.id !== "results" || results === list.results) scroller.scrollTo(left, top);
  }
  drawRows();
  const target = focus.position === undefined ? focus : list.rows.get(focus.position);
  (target?.isConnected ? target : byId("main")).focus({ preventScroll: true });
}

async function navigate() {
  const [turn, known] = [++navigations, visits.get(history.state)];
  const asked = new URLSearchParams(location.hash.slice(1));
  const page = known?.page ?? await Promise.resolve(pageFor(asked)).catch(failurePage);
  if (turn !== navigations) return;
  const left = visit;
  if (left) leave();
  visit = known ?? { page };
  if (!known) history.replaceState(`${performance.timeOrigin} ${turn}`, "");
  visits.delete(history.state);
  visits.set(history.state, visit);
  if (visits.size > VISITS_KEPT) visits.delete(visits.keys().next().value);

  const isSamePage = page === left?.page;
  if (!isSamePage) {
    document.title = `${page.title} · evrecomp`;
    byId("main").replaceChildren(page.element);
    scrollTo(0, 0);
    markCurrent(page.script);
    if (!known) page.open?.();
  }
  const at = parseInt(asked.get("at"), 16);
  page.select?.(at);
  if (known) return comeBack(known);
  // Who searches may want the next result, so the focus stays in the box.
  if (!left || document.activeElement === byId("search")) return;
  (page.focus?.(at) ?? byId("main")).focus({ preventScroll: !isSamePage });
}

function start(index) {
  const { subjects = [], topics, kinds, maps = [], lack } = index.links;
  Object.assign(game, { lack, extensions: index.extensions });
  game.title = index.game;
  game.coverage = index.coverage;
  Object.assign(game, { sides: new Map(index.sides), route: index.route });
  game.scripts = index.scripts.map(([name, symbol, commands, warnings, covered, missed, record], index) => ({
    index, name, symbol, commands, warnings, covered, missed, record,
    href: address({ script: name }),
    note: covered === null ? commands : share(covered, commands),
    ...searchWords(name, symbol),
  }));
  game.byName = new Map(game.scripts.map((script) => [script.name, script]));
  game.topics = new Map(topics);
  game.kinds = new Map(kinds);
  game.subjects = new Map(subjects.map(([key, names, uses, file, wildcard]) =>
    [key, { key, names, symbol: names[0], uses, file, wildcard }]));
  game.numbers = [...game.subjects.values()].filter(({ key }) => game.kinds.has(key.split(":")[0]));
  for (const subject of game.numbers) Object.assign(subject, searchWords(subject.key, ...subject.names));
  const trigger = ([x, y, facings, number, script]) => ({ x, y, facings, number, script });
  game.maps = new Map(maps.map(([name, rows]) => [name, rows.map(trigger)]));

  byId("game").textContent = game.title;
  byId("pages").append(link("#overview", "Overview"), game.maps.size ? link("#maps", "Maps") : "",
    lack ? "" : link("#findings", "Findings"), link("#warnings", "Warnings"), game.coverage ? link("#coverage", "Coverage") : "");
  for (const skip of document.querySelectorAll(".skip")) {
    skip.addEventListener("click", (event) => {
      event.preventDefault();
      byId("main").focus();
    });
  }
  // Keys scroll only what has the focus, or lies around it.
  byId("main").addEventListener("focus", () => byId("main").querySelector(".page")?.focus({ preventScroll: true }));
  history.scrollRestoration = "manual";
  addEventListener("hashchange", navigate);
  startList();
  return navigate();
}

load("index").then(start).catch((error) => byId("main").append(failurePage(error).element));
