// The page of one script: three panes that share a selection, and its references under them.
"use strict";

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
  return coverage && element("span.legend", {},
    key("ran", `${script.covered.toLocaleString("en")} ${coverage.missed ? "ran" : "seen in the replay"}`),
    coverage.missed && [key("partly", "an edge missed"), key("unrun", "never ran")]);
}

/** One row for each subject, with its first few places. */
function outgoingTable(index, links) {
  if (!links.length) return element("p.faint", {}, "Nothing.");
  const bySubject = new Map();
  for (const [at, key, reason] of links) {
    if (!bySubject.has(key)) bySubject.set(key, { key, reason, places: new Set() });
    bySubject.get(key).places.add(at);
  }
  return table([...bySubject.values()], ({ key, reason, places }) => [
    [subjectLink(key), runTimeTag(reason)],
    [
      [...places].slice(0, 4).map((at) => element("a.place", { href: scriptAddress(index, at) }, hex(at))),
      places.size > 4 && element("span.faint", {}, `+${places.size - 4}`),
    ],
  ]);
}

async function scriptPage(index) {
  const script = game.scripts[index];
  const [data, incoming] = await Promise.all([
    load(`scripts/${index}`), referenceTable(`script:${index}`, `script:${script.name}`),
  ]);
  const blockOf = new Map(data.blocks.flatMap((offsets, block) => offsets.map((at) => [at, block])));
  const outgoing = element("div");
  const outgoingTitle = element("h2");

  function select(at, from) {
    const block = blockOf.get(at);
    for (const pane of [assembly, graph, rust]) pane.mark(block, at, pane.element !== from);
    const own = data.links.filter((entry) => block !== undefined && blockOf.get(entry[0]) === block);
    outgoingTitle.textContent = own.length ? "This block refers to" : "Refers to";
    outgoing.replaceChildren(outgoingTable(index, own.length ? own : data.links));
    if (own.length) outgoingTitle.append(element("a.all", { href: scriptAddress(index) }, "whole script"));
  }
  function pick(at, from) {
    history.replaceState(null, "", scriptAddress(index, at));
    select(at, from);
  }
  const shared = { blockOf, status: statusOf(blockOf, data.coverage), pick };
  const listing = data.lines.map(([at, text]) => ({ at, text: text.replace(/^ {4}/, " ") }));
  const assembly = codePane(listing, ASSEMBLY, { ...shared, gutter: true });
  const graph = graphPane(data.graph, data.blocks, shared);
  const rust = codePane(rustLines(data.rust, (at) => blockOf.has(at)), RUST, shared);

  const button = (text, title, onclick) => element("button", { title, onclick }, text);
  const section = (id, title, body, ...tools) => {
    const widen = button("⤢", "Widen or narrow this pane", () => made.classList.toggle("wide"));
    const made = element("section", { id }, element("h2", {}, element("span", {}, title), tools, widen), body);
    return made;
  };
  const map = script.name.slice(0, 6);
  const warning = ([at, kind, text]) => [warningTag(kind), link(scriptAddress(index, at), hex(at)), text];
  const page = element("div.script", {},
    element("header", {},
      element("h1", {}, script.name, symbolTag(script.symbol)),
      element("span.faint", {}, `${count(script.commands, "command")} in ${count(data.blocks.length, "block")}`),
      game.maps.has(map) && link(address({ map }), "Show the map"),
      coverageLegend(script, data.coverage)),
    element("div.panes", {},
      section("assembly", "Assembly", assembly.element),
      section("graph", "Graph", graph.element,
        button("−", "Zoom out", () => graph.zoom(0.8)),
        button("+", "Zoom in", () => graph.zoom(1.25)),
        button("Fit", "Fit the width", graph.fit)),
      section("rust", "Rust", rust.element)),
    element("footer", {},
      element("section", { id: "outgoing" }, outgoingTitle, outgoing),
      element("section", { id: "incoming" }, element("h2", {}, "Reached from"), incoming),
      data.warnings.length > 0 &&
        element("section", { id: "warnings" }, element("h2", {}, "Warnings"), table(data.warnings, warning))));
  return { title: script.name, element: page, script: index, open: graph.open, select };
}
