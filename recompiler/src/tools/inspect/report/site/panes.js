// The three views of a script. Each has an `element`, and `mark(block, offset, scroll)`.
"use strict";

const STRING = String.raw`b?"(?:[^"\\]|\\.)*(?:"|\\$)`;
const NUMBER = String.raw`\b\d[\w.]*`;
const grammar = (comment, keywords, name) => new RegExp(
  `(?<comment>${comment}.*)|(?<string>${STRING})|(?<number>${NUMBER})|` +
  `(?<keyword>\\b(?:${keywords.replaceAll(" ", "|")})\\b)|(?<name>${name})`, "g");
const ASSEMBLY = grammar("#", "if goto end yield wait seek start chain stop marker abort finish",
  String.raw`\bat_[0-9a-f]+\b`);
const RUST = grammar("//", "async await fn let mut pub const static if else match loop while break continue return true false",
  String.raw`\b[A-Z]\w*|'\w+(?![\w'])`);
const LABEL = /^(?:at|'to|'loop)_([0-9a-f]+)/;

/** `addressOf` gives the address that a label leads to. */
function highlighted({ text: whole, isInString }, syntax, addressOf) {
  const head = isInString ? whole.match(/^(?:[^"\\]|\\.?)*"?/)[0] : "";
  const [parts, text] = [head ? [element("span.string", {}, head)] : [], whole.slice(head.length)];
  let done = 0;
  for (const match of text.matchAll(syntax)) {
    const kind = Object.keys(match.groups).find((group) => match.groups[group]);
    const href = kind === "name" && addressOf(parseInt(match[0].match(LABEL)?.[1], 16));
    // Enter follows the link of the selected line, so Tab need not stop at each.
    parts.push(text.slice(done, match.index),
      href ? element("a.name", { href, tabIndex: -1 }, match[0]) : element(`span.${kind}`, {}, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

/** Each line of Rust with the first command `at` that it comes from, and any that it `also` does. */
function rustLines(source, origins) {
  const byLine = Map.groupBy(origins, ([line]) => line);
  return source.trimEnd().split("\n").map((text, line, all) => {
    const [at = null, ...also] = byLine.get(line)?.map(([, offset]) => offset) ?? [];
    // Half the indentation leaves more of a narrow pane for the code.
    return { at, also, isInString: all[line - 1]?.endsWith("\\"), text: text.replace(/^( +)\1/, "$1") };
  });
}

const LINE_HEIGHT = 18;
const LINES_A_CHUNK = 100;

/** Lines of code, made a chunk at a time as they scroll into view. */
function codePane(name, lines, syntax, { blockOf, status, pick, addressOf, gutter }) {
  const longest = lines.reduce((most, line) => Math.max(most, line.text.length), 0);
  const sheet = element("div.sheet");
  sheet.style.width = `${longest + 12}ch`;
  const pane = element("div.code", { tabIndex: 0, role: "listbox", ariaLabel: name }, sheet);
  const rows = new Map();
  const selectable = [...lines.keys()].filter((index) => lines[index].at !== null);
  let marked = {};
  let cursor = -1;

  const isExact = ({ at, also }) => at !== null && (at === marked.at || Boolean(also?.includes(marked.at)));
  const isInBlock = ({ at, also = [] }) =>
    marked.block !== undefined && [at, ...also].some((offset) => blockOf.get(offset) === marked.block);
  function paint(row, index) {
    row.classList.toggle("picked", isInBlock(lines[index]));
    row.classList.toggle("exact", isExact(lines[index]));
    row.ariaSelected = index === cursor;
  }
  function fill(chunk) {
    if (chunk.hasChildNodes()) return;
    lines.slice(chunk.first, chunk.first + LINES_A_CHUNK).forEach((line, within) => {
      const index = chunk.first + within;
      const offset = gutter && element("span.offset", {}, line.at !== null && hex(line.at).replace("0x", ""));
      const row = element("div.line", { id: `${name}-${index}`, role: "option" }, offset, highlighted(line, syntax, addressOf));
      if (line.at !== null) {
        row.dataset.at = line.at;
        row.classList.add(status(line.at));
        row.addEventListener("click", () => choose(index));
      }
      rows.set(index, row);
      paint(row, index);
      chunk.append(row);
    });
  }
  const watcher = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && fill(entry.target)),
    { root: pane, rootMargin: "800px" });
  for (let first = 0; first < lines.length; first += LINES_A_CHUNK) {
    const chunk = element("div", { first });
    chunk.style.height = `${LINE_HEIGHT * Math.min(LINES_A_CHUNK, lines.length - first)}px`;
    sheet.append(chunk);
    watcher.observe(chunk);
  }
  if (lines.length) fill(sheet.firstChild);

  function moveCursor(index) {
    cursor = index;
    if (index >= 0) fill(sheet.children[Math.floor(index / LINES_A_CHUNK)]);
    pane.setAttribute("aria-activedescendant", rows.get(index)?.id ?? "");
  }
  function choose(index, isHeld) {
    moveCursor(index);
    pick(lines[index].at, pane, isHeld);
  }
  pane.addEventListener("keydown", (event) => {
    const label = event.key === "Enter" && rows.get(cursor)?.querySelector("a");
    if (label) location.hash = label.hash;
    const to = stepped(event, selectable.indexOf(cursor), selectable.length, 20);
    if (to === undefined) return;
    choose(selectable[to], event.repeat);
    const left = pane.scrollLeft;
    rows.get(cursor).scrollIntoView({ block: "nearest" });
    pane.scrollLeft = left;
  });

  /** Whether the command has a line here. */
  function mark(block, at, scroll) {
    marked = { block, at };
    const exact = lines.findIndex(isExact);
    if (scroll) moveCursor(exact < 0 ? lines.findIndex(isInBlock) : exact);
    rows.forEach(paint);
    const top = cursor * LINE_HEIGHT - pane.scrollTop;
    const isHidden = top < 0 || top > pane.clientHeight - 4 * LINE_HEIGHT;
    if (scroll && cursor >= 0 && isHidden) pane.scrollTop += top - pane.clientHeight / 4;
    return exact >= 0;
  }
  return { element: pane, mark };
}

/** The graph, to drag and zoom. */
function graphPane(source, blocks, { status, pick }) {
  const svg = document.adoptNode(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
  const pane = element("div.graph", { tabIndex: 0, role: "group", ariaLabel: "Graph" }, svg);
  const nodes = [...svg.querySelectorAll("g")];
  const { width, height } = svg.viewBox.baseVal;
  let scale = 1;
  let dragged = 0;
  let cursor = -1;

  nodes.forEach((node, block) => {
    const statuses = blocks[block].map(status);
    node.classList.add(statuses.every((one) => one === statuses[0]) ? statuses[0] : "partly");
    node.addEventListener("click", () => dragged < 5 && pick(blocks[block][0], pane));
  });
  pane.addEventListener("keydown", (event) => {
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8, 0: 1 / scale }[event.key];
    if (factor && !event.ctrlKey && !event.metaKey) zoom(factor);
    const to = stepped(event, cursor, nodes.length, 10);
    if (to === undefined) return;
    pick(blocks[to][0], pane, event.repeat);
    reveal(nodes[to]);
  });
  pane.addEventListener("pointerdown", () => (dragged = 0));
  pane.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1 || event.pointerType !== "mouse") return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    pane.scrollBy(-event.movementX, -event.movementY);
  });
  pane.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
  });

  // Laying text out is most of what a large graph costs, so only text near the view is shown.
  const top = (node) => (node.tagName === "g" ? node.getAttribute("transform").match(/(\d+)\)/)[1] : node.getAttribute("y"));
  const labels = [...svg.querySelectorAll("text")].map((text) => [text, Number(top(text.closest("g") ?? text))]);
  function showNearText() {
    const middle = (pane.scrollTop + pane.clientHeight / 2) / scale;
    const reach = scale < 0.25 ? 0 : (1.5 * innerHeight) / scale;
    for (const [text, y] of labels) text.classList.toggle("near", Math.abs(y - middle) < reach);
  }
  pane.addEventListener("scroll", showNearText);

  function zoom(factor) {
    const wanted = Math.min(2, Math.max(0.05, scale * factor));
    const x = (pane.scrollLeft + pane.clientWidth / 2) / scale;
    const y = (pane.scrollTop + pane.clientHeight / 2) / scale;
    scale = wanted;
    Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    pane.scrollTo(x * scale - pane.clientWidth / 2, y * scale - pane.clientHeight / 2);
    showNearText();
  }
  function reveal(node) {
    const [inner, outer] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
    pane.scrollBy(
      (inner.left + inner.right - outer.left - outer.right) / 2,
      inner.top < outer.top || inner.bottom > outer.bottom ? inner.top - outer.top - outer.height / 4 : 0);
    showNearText();
  }
  /** Shrinks a wide graph, but not past what can be read. */
  function open() {
    zoom(Math.max(0.75, Math.min(1, pane.clientWidth / width)));
    pane.scrollTop = 0;
    reveal(svg.querySelector("g.entry") ?? nodes[0]);
  }
  function mark(block, _, scroll) {
    cursor = block ?? -1;
    svg.querySelector(".picked")?.classList.remove("picked");
    nodes[block]?.classList.add("picked");
    if (scroll && nodes[block]) reveal(nodes[block]);
  }
  const fit = () => zoom(pane.clientWidth / width / scale);
  function actualSize() {
    zoom(1 / scale);
    if (nodes[cursor]) reveal(nodes[cursor]);
  }
  return { element: pane, mark, zoom, fit, actualSize, open };
}
