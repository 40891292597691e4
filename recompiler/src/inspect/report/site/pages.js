// The pages other than a script's: overview, references, warnings and maps.
"use strict";

function plainPage(title, symbol, ...body) {
  return { title, element: element("div.page", {}, element("h1", {}, title, symbolTag(symbol)), body) };
}

function overviewPage() {
  const total = (field) => game.scripts.reduce((sum, script) => sum + (script[field] ?? 0), 0);
  const figure = (number, text) => element("div.figure", {}, element("b", {}, number.toLocaleString("en")), text);
  const counted = (number, noun) => figure(number, number === 1 ? noun : `${noun}s`);
  const longest = game.scripts.toSorted((a, b) => b.commands - a.commands).slice(0, 10);
  const kinds = Map.groupBy(game.numbers, (subject) => subject.key.split(":")[0]);
  const busiest = ([kind, subjects]) => element("section", {},
    element("h2", {}, `Most used ${kind}s`),
    table(subjects.toSorted((a, b) => b.uses - a.uses).slice(0, 10),
      ({ key, uses }) => [subjectLink(key), element("span.faint", {}, count(uses, "reference"))]));
  return plainPage(game.title, null,
    element("div.figures", {},
      counted(game.scripts.length, "script"), counted(total("commands"), "command"),
      game.scripts.some((script) => script.covered !== null) && figure(total("covered"), "known to have run"),
      counted(total("warnings"), "warning")),
    element("div.columns", {},
      element("section", {}, element("h2", {}, "Longest scripts"),
        table(longest, (script) => [scriptLink(script.index), element("span.faint", {}, count(script.commands, "command"))])),
      [...kinds].map(busiest)));
}

async function subjectPage(key) {
  const { symbol, uses } = game.subjects.get(key);
  return plainPage(key.replace(":", " "), symbol,
    element("p.faint", {}, count(uses, "reference")), await referenceTable(key));
}

async function warningsPage() {
  const warnings = await load("warnings");
  const cells = ([script, at, kind, text]) =>
    [warningTag(kind), scriptLink(script, at), element("span.faint", {}, hex(at)), text];
  const group = ([kind, title]) => {
    const rows = warnings.filter((warning) => warning[2] === kind);
    const heading = element("h2", {}, `${title}: ${rows.length.toLocaleString("en")}`);
    return element("section", {}, heading, table(rows, cells));
  };
  return plainPage("Warnings", null, [["fault", "Faults"], ["overlap", "Overlaps"], ["dead", "Dead code"]].map(group));
}

/** A map's cells, north up. A bar on a cell's side means that it fires when the party faces it. */
function mapGrid(triggers, labelled) {
  const byCell = Map.groupBy(triggers.filter((trigger) => trigger.facings), ({ x, y }) => 16 * y + x);
  const grid = element(labelled ? "div.grid" : "div.grid.small");
  const mark = ({ x, y, facings, number, script }) => {
    const target = game.scripts[script];
    const title = `${x}, ${y} facing ${facings}: ${target?.symbol ?? target?.name ?? "an empty script"}`;
    const made = element(labelled && target ? "a.trigger" : "span.trigger", { title }, labelled && number);
    if (labelled && target) made.href = scriptAddress(script);
    made.classList.add(...facings);
    made.style.setProperty("--hue", (number * 137) % 360);
    return made;
  };
  for (let y = 15; y >= 0; y--) {
    if (labelled) grid.append(element("span.axis", {}, y));
    for (let x = 0; x < 16; x++) grid.append(element("span.cell", {}, byCell.get(16 * y + x)?.map(mark)));
  }
  if (labelled) for (let x = -1; x < 16; x++) grid.append(element("span.axis", {}, x >= 0 && x));
  return grid;
}

function mapPage(name) {
  const triggers = game.maps.get(name);
  const scripts = [...Map.groupBy(triggers, (trigger) => trigger.number)].sort((a, b) => a[0] - b[0]);
  const place = ({ x, y, facings }) => `${x},${y}${facings === "NESW" ? "" : ` ${facings || "(never)"}`}`;
  const cells = ([number, rows]) => [
    rows[0].script === null ? `${number} (empty)` : scriptLink(rows[0].script),
    element("span.faint", {}, rows.map(place).join("; ")),
  ];
  return plainPage(name, null,
    element("p.faint", {}, "North is up. A number is a script; its bars are the facings in which it fires."),
    element("div.map", {}, mapGrid(triggers, true), table(scripts, cells)));
}

function mapsPage() {
  const card = ([map, triggers]) => link(address({ map }), mapGrid(triggers, false), map);
  return plainPage("Maps", null, element("div.atlas", {}, [...game.maps].map(card)));
}
