// The page of one script: three panes that share a selection, and its references under them.
"use strict";

/** How many rows a list under the panes has until it is unfolded. */
const FOLDED_ROWS = 8;

/** The reader's choice of style, which holds from one script to the next. */
let showsSource = false;

/** How an offset is shown: "dead", "ran", "partly", "unrun" or "plain". */
function statusOf(blockOf, coverage) {
  const [ran, missed] = [new Set(coverage?.ran), new Set(coverage?.missed)];
  return (at) => {
    if (!blockOf.has(at)) return "dead";
    if (ran.has(at)) return missed.has(at) ? "partly" : "ran";
    return coverage?.missed ? "unrun" : "plain";
  };
}

function coverageLegend(script, coverage) {
  const key = (status, text) => element(`span.key.${status}`, {}, text);
  const green = `${script.covered?.toLocaleString("en")} ${coverage?.missed ? "covered" : "seen in the replay"}`;
  return coverage && element("span.legend", {},
    key("ran", `${green} (${share(script.covered, script.commands)})`),
    coverage.missed && [key("partly", "an edge missed"), key("unrun", "never ran")]);
}

/** A link for each map that has a cell which leads to the script. */
async function mapLinks({ index, record }) {
  const maps = [...await cellsLeadingTo(index)];
  if (!maps.length) return game.maps.has(record) && link(mapAddress(record), "Show the map");
  if (maps.length === 1) return link(mapAddress(...maps[0]), "Show the map");
  return element("span.maps", {}, "Show the map:", maps.map(([map, cells]) => link(mapAddress(map, cells), map)));
}

/** One row for each subject, with its first few places. */
function outgoingTable(index, links) {
  if (!links.length) return element("p.faint", {}, game.lack ?? "Nothing.");
  const bySubject = new Map();
  for (const [at, key, reason] of links) {
    if (!bySubject.has(key)) bySubject.set(key, { key, reason, places: new Set() });
    bySubject.get(key).places.add(at);
  }
  return table([...bySubject.values()], ({ key, reason, places }) => [
    subjectLink(key),
    [
      [...places].slice(0, 4).map((at) => element("a.place", { href: scriptAddress(index, at) }, hex(at))),
      places.size > 4 && element("span.faint", {}, `+${places.size - 4}`),
      runTimeTag(reason),
    ],
  ], FOLDED_ROWS);
}

async function scriptPage(script) {
  const { index } = script;
  const [data, incoming, maps, findings] = await Promise.all([
    load(`scripts/${index}`), referenceTable(game.subjects.get(`script:${index}`), FOLDED_ROWS),
    game.maps.size > 0 && mapLinks(script), load("findings"),
  ]);
  // The other kinds are among the warnings.
  const found = findings.filter((row) => row[0] === index && row[2].startsWith("never-"));
  const blockOf = new Map(data.blocks.flatMap((offsets, block) => offsets.map((at) => [at, block])));
  const listed = new Set(data.lines.map(([at]) => at));
  const outgoing = element("div");
  const outgoingTitle = element("h2");
  const noRust = element("small", { role: "status" });
  let selected = NaN;

  function select(at, from) {
    selected = at;
    const block = blockOf.get(at);
    const [, , hasRust] = [assembly, graph, rust].map((pane) => pane.mark(block, at, pane.element !== from));
    noRust.textContent = hasRust || !listed.has(at) ? "" : `${hex(at)} has no code of its own`;
    const own = data.links.filter((entry) => block !== undefined && blockOf.get(entry[0]) === block);
    outgoingTitle.textContent = own.length ? "This block refers to" : "Refers to";
    outgoing.replaceChildren(outgoingTable(index, own.length ? own : data.links));
    if (own.length) outgoingTitle.append(element("a.all", { href: scriptAddress(index) }, "whole script"));
  }
  const remember = () => history.replaceState(history.state, "", scriptAddress(index, selected));
  // Browsers limit how often the address may change, so a held key changes it when it is let go.
  function pick(at, from, isHeld) {
    select(at, from);
    if (isHeld) from.addEventListener("keyup", remember, { once: true });
    else remember();
  }
  const addressOf = (at) => listed.has(at) && scriptAddress(index, at);
  const shared = { blockOf, status: statusOf(blockOf, data.coverage), pick, addressOf };
  const listing = data.lines.map(([at, text]) => ({ at, text: text.replace(/^ {4}/, " ") }));
  const assembly = codePane("Assembly", listing, ASSEMBLY, { ...shared, gutter: true });
  const graph = graphPane(data.graph, data.blocks, shared);
  function rustPane() {
    const [text, origins] = showsSource ? [data.source, data.source_origins] : [data.rust, data.origins];
    return codePane("Rust", rustLines(text, origins.filter(([, at]) => blockOf.has(at))), RUST, shared);
  }
  let rust = rustPane();

  const button = (text, title, onclick) => element("button", { title, onclick }, text);
  const style = button("Source style", "Show the script in the order in which it runs", () => {
    style.ariaPressed = showsSource = !showsSource;
    const old = rust.element;
    rust = rustPane();
    old.replaceWith(rust.element);
    if (!Number.isNaN(selected)) select(selected);
  });
  Object.assign(style, { id: "style", ariaPressed: showsSource });
  const section = (id, title, body, ...tools) => {
    const widen = button("⤢", "Widen or narrow this pane", () => (widen.ariaPressed = made.classList.toggle("wide")));
    Object.assign(widen, { className: "widen", ariaLabel: widen.title });
    const made = element("section", { id }, element("h2", {}, element("span", {}, title), tools, widen), body);
    return made;
  };
  const note = ([at, kind, text]) => [noteTag(kind), at !== null && link(scriptAddress(index, at), hex(at)), text];
  const notes = (id, title, rows) =>
    rows.length > 0 && element("section.notes", { id }, element("h2", {}, title), table(rows, note, FOLDED_ROWS));
  const page = element("div.script", {},
    element("header", {},
      element("h1", {}, script.name, symbolTag(script.symbol)),
      element("span.faint", {}, `${count(script.commands, "command")} in ${count(data.blocks.length, "block")}`),
      maps,
      data.caution && element("span.caution", {}, data.caution),
      coverageLegend(script, data.coverage)),
    element("div.panes", {},
      section("assembly", "Assembly", assembly.element),
      section("graph", "Graph", graph.element,
        button("−", "Zoom out (-)", () => graph.zoom(0.8)),
        button("+", "Zoom in (+)", () => graph.zoom(1.25)),
        button("100%", "Actual size (0)", graph.actualSize),
        button("Fit", "Fit the width", graph.fit)),
      section("rust", "Rust", rust.element, noRust, style)),
    element("footer", {},
      element("section", { id: "outgoing" }, outgoingTitle, outgoing),
      element("section", { id: "incoming" }, element("h2", {}, "Reached from"), incoming),
      notes("warned", "Warnings", data.warnings),
      found.length > 0 && element("section.notes", { id: "found-here" },
        element("h2", {}, "Findings"), table(found, findingCells, FOLDED_ROWS)),
      notes("missed", "Missed", data.missed)));
  const focus = (at) => (listed.has(at) ? assembly.element : undefined);
  return { title: script.name, element: page, script, open: graph.open, select, focus };
}
