// The pages other than a script's: overview, references, warnings, coverage and maps.
"use strict";

function plainPage(title, symbol, ...body) {
  return { title, element: element("div.page", { tabIndex: -1 }, element("h1", {}, title, symbolTag(symbol)), body) };
}

function overviewPage() {
  const total = (field) => game.scripts.reduce((sum, script) => sum + (script[field] ?? 0), 0);
  const figure = (number, text) => element("div.figure", {}, element("b", {}, number.toLocaleString("en")), text);
  const counted = (number, noun) => figure(number, number === 1 ? noun : `${noun}s`);
  const longest = game.scripts.toSorted((a, b) => b.commands - a.commands).slice(0, 10);
  const kinds = Map.groupBy(game.numbers.filter((subject) => subject.uses), (subject) => subject.key.split(":")[0]);
  const busiest = ([kind, subjects]) => element("section", {},
    element("h2", {}, `Most used ${kind}s`),
    table(subjects.toSorted((a, b) => b.uses - a.uses).slice(0, 10),
      ({ key, uses }) => [subjectLink(key), element("span.faint", {}, count(uses, "reference"))]));
  return plainPage(game.title, null,
    element("div.figures", {},
      counted(game.scripts.length, "script"), counted(total("commands"), "command"),
      game.scripts.some((script) => script.covered !== null) && figure(total("covered"), "known to be covered"),
      counted(total("warnings"), "warning")),
    element("div.columns", {},
      element("section", {}, element("h2", {}, "Longest scripts"),
        table(longest, (script) => [scriptLink(script.index), element("span.faint", {}, count(script.commands, "command"))])),
      [...kinds].map(busiest)));
}

async function subjectPage(subject) {
  return plainPage(subject.key.replace(":", " "), subject.symbol,
    element("p.faint", {}, count(subject.uses, "reference")), await referenceTable(subject));
}

/** A section for each of the `titles`, with the notes of its kind. */
function noteSections(notes, titles) {
  const cells = ([script, at, kind, text]) =>
    [noteTag(kind), script !== null && scriptLink(script, at), at !== null && element("span.faint", {}, hex(at)), text];
  return Object.entries(titles).map(([kind, title]) => {
    const rows = notes.filter((note) => note[2] === kind);
    const heading = element("h2", {}, `${title}: ${rows.length.toLocaleString("en")}`);
    return element("section.notes", {}, heading, table(rows, cells));
  });
}

async function warningsPage() {
  const titles = { fault: "Faults", reference: "References", overlap: "Overlaps", dead: "Dead code" };
  return plainPage("Warnings", null, noteSections(await load("warnings"), titles));
}

/** The cells of one of `check`'s findings. Its script is an index, or the name of one that is missing. */
function findingCells([script, at, kind, text, unless, subject]) {
  return [
    element(unless ? "span.tag.reference" : "span.tag.fault", {}, kind),
    typeof script === "number" ? scriptLink(script, at) : script,
    [text, unless && element("span.faint", {}, `, unless ${unless}`), subject && [" · ", subjectLink(subject)]],
  ];
}

async function findingsPage() {
  const all = await load("findings");
  const section = (id, title, rows) => element("section.notes", { id },
    element("h2", {}, `${title}: ${rows.length.toLocaleString("en")}`), table(rows, findingCells));
  return plainPage("Findings", null,
    section("sure", "Sure", all.filter((row) => !row[4])),
    section("unsure", "The engine might explain these", all.filter((row) => row[4])));
}

async function coveragePage() {
  const unnamed = game.scripts.filter((script) => script.covered === null);
  return plainPage("Coverage", null,
    game.coverage?.map((warning) => element("p.caution", {}, warning)),
    noteSections(await load("missed"), { partly: "Commands with a missed edge", unrun: "Blocks that never ran" }),
    element("section", {}, element("h2", {}, `Scripts of which nothing is known: ${unnamed.length.toLocaleString("en")}`),
      table(unnamed, (script) => [scriptLink(script.index)], 10)));
}

/** A map's cells, north up. A bar on a cell's side means that it fires when the party faces it. */
function mapGrid(map, labelled, marked = []) {
  const triggers = game.maps.get(map);
  const byCell = Map.groupBy(triggers.filter((trigger) => trigger.facings), ({ x, y }) => 16 * y + x);
  const grid = element(labelled ? "div.grid" : "div.grid.small");
  const mark = ({ x, y, facings, number, script }) => {
    const target = game.scripts[script];
    const title = `${x}, ${y} facing ${facings}: ${target?.symbol ?? target?.name ?? "an empty script"}`;
    const made = element(labelled && target ? "a.trigger" : "span.trigger", { title }, labelled && number);
    if (labelled && target) Object.assign(made, { href: scriptAddress(script), ariaLabel: title });
    made.classList.add(...facings);
    made.style.setProperty("--hue", (number * 137) % 360);
    return made;
  };
  for (let y = 15; y >= 0; y--) {
    if (labelled) grid.append(element("span.axis", {}, y));
    for (let x = 0; x < 16; x++) {
      const spec = marked.includes(`${x}.${y}`) ? "span.cell.marked" : "span.cell";
      grid.append(element(spec, {}, byCell.get(16 * y + x)?.map(mark)));
    }
  }
  if (labelled) for (let x = -1; x < 16; x++) grid.append(element("span.axis", {}, x >= 0 && x));
  grid.append(wallLayer(map, labelled));
  return grid;
}

/** `marked` are cells like "7.8". */
function mapPage(name, marked) {
  const triggers = game.maps.get(name);
  const scripts = [...Map.groupBy(triggers, (trigger) => trigger.number)].sort((a, b) => a[0] - b[0]);
  const place = ({ x, y, facings }) => `${x},${y}${facings === "NESW" ? "" : ` ${facings || "(never)"}`}`;
  const cells = ([number, rows]) => [
    rows[0].script === null ? `${number} (empty)` : scriptLink(rows[0].script),
    element("span.faint", {}, rows.map(place).join("; ")),
  ];
  const grid = mapGrid(name, true, marked);
  const first = grid.querySelector(".marked");
  const page = plainPage(name, null,
    element("p.faint", {}, "North is up. A number is a script; its bars are the facings in which it fires.",
      first && ` Marked: ${marked.map((cell) => cell.replace(".", ",")).join("; ")}.`),
    wallLegend(name),
    element("div.map", {}, grid, table(scripts, cells)));
  return { ...page, open: () => first?.scrollIntoView({ block: "nearest" }), focus: () => first?.querySelector("a") };
}

function mapsPage() {
  const card = ([map]) => link(mapAddress(map), mapGrid(map, false), map);
  return plainPage("Maps", null, element("div.atlas", {}, [...game.maps].map(card)));
}
