// Who refers to what. A subject's key is like "flag:12" or "script:INDEX".
"use strict";

const isWithin = (ranges, id) => ranges.some(({ start, end }) => start <= id && id <= end);

/** The subject of this kind and number, even if no script names it. Undefined if the game can have none. */
function numberSubject(kind, id) {
  const { ids, wild, hex } = game.kinds.get(kind) ?? { ids: [] };
  if (!Number.isInteger(id) || !isWithin(ids, id)) return undefined;
  const byte = (number) => `0x${number.toString(16).padStart(2, "0")}`;
  const key = `${kind}:${kind === "bit" ? `${id >> 3}:${byte(1 << (id & 7))}` : hex ? byte(id) : id}`;
  return game.subjects.get(key) ?? { key, symbol: null, uses: 0, wildcard: isWithin([wild], id) && `any:${kind}` };
}

/** The id that these digits spell. A bit is written as its byte and mask. */
function idOf(kind, digits) {
  const number = (text) => Number(text?.replace(/[,_]/g, "").replace(/^\$/, "0x") || NaN);
  const [byte, mask] = digits.split(/[:&,]/).map(number);
  return kind !== "bit" ? number(digits) : mask < 256 ? 8 * byte + Math.log2(mask) : NaN;
}

function subjectLink(key) {
  const [kind, id] = key.split(/:(.*)/);
  if (kind === "script") return scriptLink(Number(id));
  return link(address({ xref: key }), `${kind} ${id}`, symbolTag(game.subjects.get(key).symbol));
}

const runTimeTag = (reason) => reason && element("span.tag.runtime", {}, `run time: ${reason}`);

/** Each has a `role`, a `statement`, and either `script` and `at` or `map`, `x` and `y`. */
async function referencesTo(key) {
  const subject = game.subjects.get(key);
  const rows = subject ? (await load(`references/${subject.file}`))[key] : [];
  return rows.map(([role, place, statement, reason]) =>
    ({ role, statement, reason, ...(Array.isArray(place) ? { script: place[0], at: place[1] } : place) }));
}

/** Who refers to a subject, and under that, folded, who might at run time. */
async function referenceTable({ key, wildcard } = {}, first) {
  const [rows, wild] = await Promise.all([referencesTo(key), referencesTo(wildcard)]);
  const identity = ({ script, at, role }) => `${script} ${at} ${role}`;
  const listed = new Set(rows.map(identity));
  const possible = wild.filter((row) => !listed.has(identity(row)));
  const cells = (row) => [
    element(`span.tag.${row.role}`, {}, row.role),
    row.map ? link(mapAddress(row.map, [row]), row.map) : scriptLink(row.script, row.at),
    !row.map && element("span.faint", {}, hex(row.at)),
    [element("code", {}, row.statement), runTimeTag(row.reason)],
  ];
  const note = `${count(possible.length, rows.length ? "more command" : "command")} could mean it at run time`;
  return element("div.references", {},
    rows.length ? table(rows, cells, first) : element("p.faint", {}, game.lack ?? "Nothing names it."),
    possible.length > 0 && element("details", {}, element("summary", {}, note), table(possible, cells, first)));
}

/** By map, the cells that fire a script or one that chains to it. */
async function cellsLeadingTo(index) {
  const [scripts, cells] = [new Set([index]), []];
  for (const script of scripts) {
    for (const row of await referencesTo(`script:${script}`)) {
      if (row.map) cells.push(row);
      else scripts.add(row.script);
    }
  }
  return Map.groupBy(cells, (cell) => cell.map);
}
