// The three views of a script. Each has an `element`, and `mark(block, offset, scroll)`.
"use strict";

const STRING = String.raw`b?"(?:[^"\\]|\\.)*"`;
const NUMBER = String.raw`\b\d[\w.]*`;
const grammar = (comment, keywords, name) => new RegExp(
  `(?<comment>${comment}.*)|(?<string>${STRING})|(?<number>${NUMBER})|` +
  `(?<keyword>\\b(?:${keywords.replaceAll(" ", "|")})\\b)|(?<name>${name})`, "g");
const ASSEMBLY = grammar("#", "if goto end yield wait seek start chain stop marker abort finish",
  String.raw`\bat_[0-9a-f]+\b`);
const RUST = grammar("//", "fn let mut pub const static if else match loop while break continue return true false",
  String.raw`\b[A-Z]\w*|'\w+(?![\w'])`);

function highlighted(text, syntax) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(syntax)) {
    const kind = Object.keys(match.groups).find((group) => match.groups[group]);
    parts.push(text.slice(done, match.index), element(`span.${kind}`, {}, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

/** The offset of each line of Rust: from its comment, its first argument, or the line above. */
function rustLines(source, isCommand) {
  let above = null;
  return source.trimEnd().split("\n").map((text) => {
    const bare = text.replace(new RegExp(STRING, "g"), '""');
    const stated = [/\/\/ (-?0x[0-9a-f]+)/, /\bs\.\w+\((0x[0-9a-f]{4,})[,)]/]
      .map((pattern) => parseInt(bare.match(pattern)?.[1], 16)).find(isCommand);
    const continues = /^\s+(0x\w+,|""|[\])]+;)/.test(bare);
    above = stated ?? (continues ? above : null);
    // Half the indentation leaves more of a narrow pane for the code.
    return { at: above, text: text.replace(/^( +)\1/, "$1") };
  });
}

const LINE_HEIGHT = 18;
const LINES_A_CHUNK = 100;

/** Lines of code, made a chunk at a time as they scroll into view. */
function codePane(lines, syntax, { blockOf, status, pick, gutter }) {
  const longest = lines.reduce((most, line) => Math.max(most, line.text.length), 0);
  const sheet = element("div.sheet");
  sheet.style.width = `${longest + 12}ch`;
  const pane = element("div.code", { tabIndex: 0 }, sheet);
  const made = new Map();
  let marked = {};

  function paint(row, { at }) {
    row.classList.toggle("picked", at !== null && blockOf.has(at) && blockOf.get(at) === marked.block);
    row.classList.toggle("exact", at !== null && at === marked.at);
  }
  function fill(chunk) {
    if (chunk.hasChildNodes()) return;
    for (const line of lines.slice(chunk.first, chunk.first + LINES_A_CHUNK)) {
      const offset = gutter && element("span.offset", {}, line.at !== null && hex(line.at).replace("0x", ""));
      const row = element("div.line", {}, offset, highlighted(line.text, syntax));
      if (line.at !== null) {
        row.dataset.at = line.at;
        row.classList.add(status(line.at));
        row.onclick = () => pick(line.at, pane);
      }
      made.set(row, line);
      paint(row, line);
      chunk.append(row);
    }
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

  function mark(block, at, scroll) {
    marked = { block, at };
    made.forEach((line, row) => paint(row, line));
    let index = lines.findIndex((line) => line.at === at);
    if (index < 0 && block !== undefined) index = lines.findIndex((line) => blockOf.get(line.at) === block);
    if (!scroll || index < 0) return;
    fill(sheet.children[Math.floor(index / LINES_A_CHUNK)]);
    const top = index * LINE_HEIGHT - pane.scrollTop;
    if (top < 0 || top > pane.clientHeight - 4 * LINE_HEIGHT) pane.scrollTop += top - pane.clientHeight / 4;
  }
  return { element: pane, mark };
}

/** The graph, to drag and zoom. */
function graphPane(source, blocks, { status, pick }) {
  const svg = document.adoptNode(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
  const pane = element("div.graph", { tabIndex: 0 }, svg);
  const nodes = [...svg.querySelectorAll("g")];
  const { width, height } = svg.viewBox.baseVal;
  let scale = 1;
  let dragged = 0;

  nodes.forEach((node, block) => {
    node.classList.add(status(blocks[block].at(-1)));
    node.onclick = () => dragged < 5 && pick(blocks[block][0], pane);
  });
  pane.onpointerdown = () => (dragged = 0);
  pane.onpointermove = (event) => {
    if (event.buttons !== 1 || event.pointerType !== "mouse") return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    pane.scrollBy(-event.movementX, -event.movementY);
  };
  pane.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
  };

  // Laying text out is most of what a large graph costs, so only text near the view is shown.
  const top = (node) => (node.tagName === "g" ? node.getAttribute("transform").match(/(\d+)\)/)[1] : node.getAttribute("y"));
  const labels = [...svg.querySelectorAll("text")].map((text) => [text, Number(top(text.closest("g") ?? text))]);
  function showNearText() {
    const middle = (pane.scrollTop + pane.clientHeight / 2) / scale;
    const reach = scale < 0.25 ? 0 : (1.5 * innerHeight) / scale;
    for (const [text, y] of labels) text.classList.toggle("near", Math.abs(y - middle) < reach);
  }
  pane.onscroll = showNearText;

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
    svg.querySelector(".picked")?.classList.remove("picked");
    nodes[block]?.classList.add("picked");
    if (scroll && nodes[block]) reveal(nodes[block]);
  }
  const fit = () => zoom(pane.clientWidth / width / scale);
  return { element: pane, mark, zoom, fit, open };
}
