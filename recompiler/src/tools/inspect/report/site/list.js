// The search box and the list under it. Only the rows near the view exist, so its length costs nothing.
"use strict";

const NAME_HEIGHT = 26;
const TEXT_HEIGHT = 56;
const SPARE_ROWS = 8;

/** The first `names` of the results have short rows. Texts and loose matches follow. */
const list = { results: [], names: 0, rows: new Map(), current: undefined, searching: null };

const rowTop = (index) => NAME_HEIGHT * index + (TEXT_HEIGHT - NAME_HEIGHT) * Math.max(0, index - list.names);
const rowAt = (y) => Math.floor(
  y < rowTop(list.names) ? y / NAME_HEIGHT : list.names + (y - rowTop(list.names)) / TEXT_HEIGHT);

function makeRow(position) {
  const { href, name, symbol, note, warnings, missed, excerpt } = list.results[position];
  const sign = (spec, letter, title) => element(spec, { title, ariaLabel: title, role: "img" }, letter);
  const row = excerpt
    ? element("a.text", { href },
      element("span.excerpt", {}, excerpt[0], element("mark", {}, excerpt[1]), excerpt[2]),
      element("span.faint", {}, name))
    : element("a", { href, title: name },
      element("span.label", {}, name, symbolTag(symbol)),
      warnings > 0 && sign("span.alert", "●", count(warnings, "warning")),
      missed > 0 && sign("span.alert.missed", "▲", `${count(missed, "place")} missed`),
      element("span.faint", {}, note));
  Object.assign(row.style, { top: `${rowTop(position)}px`, height: `${rowTop(position + 1) - rowTop(position)}px` });
  return Object.assign(row, { position });
}

/** A row that stays is never made again or moved, since either would lose the focus. */
function drawRows(focus = document.activeElement.position) {
  const { scrollTop, clientHeight } = byId("results");
  const wanted = new Set(focus === undefined ? [] : [focus - 1, focus, focus + 1]);
  for (let row = rowAt(scrollTop) - SPARE_ROWS; row <= rowAt(scrollTop + clientHeight) + SPARE_ROWS; row++) wanted.add(row);
  for (const [position, row] of list.rows) {
    if (!wanted.has(position) && row !== document.activeElement && list.rows.delete(position)) row.remove();
  }
  for (const position of [...wanted].filter((position) => list.results[position] && !list.rows.has(position))) {
    list.rows.set(position, makeRow(position));
    byId("rows").insertBefore(list.rows.get(position), [...byId("rows").children].find((row) => row.position > position));
  }
  for (const [position, row] of list.rows) row.ariaCurrent = list.results[position] === list.current ? "page" : null;
}

function focusRow(position) {
  drawRows(position);
  list.rows.get(position)?.focus();
}

function markCurrent(script) {
  list.current = script;
  const [pane, position] = [byId("results"), list.results.indexOf(script)];
  const top = rowTop(position);
  const isHidden = top + NAME_HEIGHT <= pane.scrollTop || top >= pane.scrollTop + pane.clientHeight;
  if (position >= 0 && isHidden) pane.scrollTop = top - pane.clientHeight / 3;
  drawRows();
}

async function search() {
  const value = byId("search").value;
  const typed = straightened(value).trim();
  const [names, loose] = typed ? findNames(typed) : [game.scripts, []];
  const show = (results) => {
    list.results = results;
    byId("found").textContent = count(results.length, typed ? "result" : "script");
    byId("rows").style.height = `${rowTop(results.length)}px`;
    drawRows();
  };
  Object.assign(list, { names: names.length, rows: new Map() });
  byId("rows").replaceChildren();
  byId("results").scrollTop = 0;
  show(names);
  const texts = await findTexts(typed);
  if (value === byId("search").value) show(names.concat(texts, loose));
}

function startList() {
  const box = byId("search");
  box.addEventListener("input", () => (list.searching = search()));
  box.addEventListener("keydown", async (event) => {
    if (event.key === "Escape" && !box.value) byId("main").focus();
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    await list.searching;
    if (event.key === "ArrowDown") focusRow(0);
    else if (list.results.length) location.hash = list.results[0].href;
  });
  byId("rows").addEventListener("keydown", (event) => {
    const now = event.target.position;
    const to = stepped(event, now, list.results.length, 10);
    if (event.key === "Escape") byId("main").focus();
    else if (event.key === "ArrowUp" && now === 0) box.focus();
    else if (to !== undefined) focusRow(to);
  });
  byId("rows").addEventListener("focusin", () => drawRows());
  byId("results").addEventListener("scroll", () => drawRows());
  addEventListener("resize", () => drawRows());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box || event.metaKey) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
  list.searching = search();
}
