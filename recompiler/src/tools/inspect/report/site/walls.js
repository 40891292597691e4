// A map's walls and doors, and a route over them.
"use strict";

const SIDES = {
  "|": "wall", ":": "secret", D: "locked", d: "door", "!": "force", "^": "mountain", "&": "forest", "~": "water",
};
const SIDE_NAMES = {
  wall: "wall", secret: "secret way", locked: "locked door", door: "open door", force: "force field",
  mountain: "mountain", forest: "forest", water: "deep water",
};

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The route's unbroken walks on a map: the cells, and the step of the movie at the first. */
function walksOn(map) {
  const walks = [];
  game.route.forEach(([name, x, y], step) => {
    if (name !== map) return;
    const [before, fromX, fromY] = game.route[step - 1] ?? [];
    const distance = before === map ? Math.abs(x - fromX) + Math.abs(y - fromY) : Infinity;
    if (distance > 1) walks.push({ step, cells: [] });
    if (distance > 0) walks.at(-1).cells.push([x + 0.5, 15.5 - y]);
  });
  return walks;
}

/** Lies over a map's grid. Each cell has its own sides, since a wall can bar one way only. */
function wallLayer(map, labelled) {
  const paths = new Map();
  [...game.sides.get(map) ?? ""].forEach((sign, at) => {
    if (!SIDES[sign]) return;
    const [x, top, way] = [(at >> 2) & 15, 15 - (at >> 6), at & 3];
    const line = [`${x} ${top + 0.04}h1`, `${x + 0.96} ${top}v1`, `${x} ${top + 0.96}h1`, `${x + 0.04} ${top}v1`][way];
    paths.set(SIDES[sign], `${paths.get(SIDES[sign]) ?? ""}M${line}`);
  });
  const walk = ({ step, cells }, _, walks) => {
    const [first, second] = walks.filter((other) => `${other.cells[0]}` === `${cells[0]}`);
    const label = shape("text", { x: cells[0][0] - 0.4, y: cells[0][1] - 0.15 }, `${step}${second ? "+" : ""}`);
    return [shape("polyline", { class: "route", points: [cells[0], ...cells].join(" ") }), labelled && first.step === step ? label : ""];
  };
  return shape("svg", { class: "walls", viewBox: "0 0 16 16", "aria-hidden": true },
    ...[...paths].map(([kind, d]) => shape("path", { class: kind, d })), ...walksOn(map).flatMap(walk));
}

function wallLegend(map) {
  const kinds = new Set([...game.sides.get(map) ?? ""].map((sign) => SIDES[sign]).filter(Boolean));
  const entry = (kind, text) =>
    element("span", {}, shape("svg", { class: "walls", viewBox: "0 0 1 0.4" }, shape("path", { class: kind, d: "M0 0.2h1" })), text);
  return element("p.faint.legend", {}, [...kinds].map((kind) => entry(kind, SIDE_NAMES[kind])),
    walksOn(map).length > 0 && entry("route", "the route, with the movie's step where a walk begins; + if more do"));
}
