// What a typed text finds: scripts and numbers as `xref` and the listing spell them, and texts.
"use strict";

const LETTERS_BEFORE_MATCH = 16;
const LETTERS_AFTER_MATCH = 80;

const straightened = (text) => text.replace(/[‘’‚‛ʼ]/g, "'").replace(/[“”„‟]/g, '"');
const folded = (text) => straightened(text).toLowerCase().replace(/[\s:_-]+/g, " ").trim();
const withoutZeros = (name) => name.replace(/\b0+(?=\d)/g, "");

/** What is kept beside a script or subject, so that it can be found by these names. */
function searchWords(...names) {
  const words = names.filter(Boolean).map(folded);
  return { words: words.join("\n"), exactly: words.map(withoutZeros) };
}

/** Splits `flag:12`, `Flags 12`, `flag(12)` and the like into a topic and the rest. */
function splitTopic(typed) {
  const [, word, rest] = typed.match(/^([a-z]+)(?![a-z])\s*[:=#_]?\s*(.+)$/i) ?? [];
  const topic = game.topics.get(word?.toLowerCase()) ?? game.topics.get(word?.toLowerCase().replace(/s$/, ""));
  if (!topic) return [null, typed];
  const inside = rest.match(/^\((.*)\)$|^\[(.*)\]$|^"(.*)"$|^'(.*)'$/)?.slice(1).join("");
  // A plural such as `flags(12, 2)` is a run that begins at 12.
  return [topic, game.kinds.has(topic) && /s$/i.test(word) ? (inside ?? rest).split(/,\s/)[0] : inside ?? rest];
}

function subjectResult({ key, symbol, uses }) {
  return { href: address({ xref: key }), name: key.replace(":", " "), symbol, note: uses };
}

/** Scripts and subjects, the exact ones first; and apart, the subjects of whose name this is only a part. */
function findNames(typed) {
  const [topic, rest] = splitTopic(typed);
  const numbered = (topic ? [topic] : [...game.kinds.keys()]).map((kind) => numberSubject(kind, idOf(kind, rest)))
    .filter((subject) => subject && (topic || subject.uses));
  const matching = (entries, name) => {
    const wanted = folded(name.replace(/\.\w+$/, (end) => (game.extensions.includes(end.toLowerCase()) ? "" : end)));
    const loose = withoutZeros(wanted);
    return [
      entries.filter((entry) => entry.exactly.includes(loose)),
      entries.filter((entry) => wanted && entry.words.includes(wanted)),
    ];
  };
  const ofTopic = topic === "script" ? game.scripts : game.numbers.filter(({ key }) => key.startsWith(`${topic}:`));
  const [whole, after] = [matching([...game.scripts, ...game.numbers], typed), matching(ofTopic, rest)];
  const found = new Set([whole[0], numbered, after[0], whole[1], numbered.length ? [] : after[1]].flat());
  const exact = new Set([whole[0], numbered, after[0]].flat());
  const results = (isLoose) => [...found].filter((entry) => isLoose === Boolean(entry.key && !exact.has(entry)))
    .map((entry) => (entry.key ? subjectResult(entry) : entry));
  return [results(false), results(true)];
}

/** The match and the words around it, as `[before, match, after]`. */
function excerpt(text, { index, 0: { length } }) {
  const before = text.slice(Math.max(0, index - LETTERS_BEFORE_MATCH), index);
  return [
    index > before.length ? `…${before.replace(/^\S*\s/, "")}` : before,
    text.slice(index, index + length),
    text.slice(index + length, index + length + LETTERS_AFTER_MATCH),
  ];
}

/** One result for each place that shows a matching text: whole words first, then in the game's order. */
async function findTexts(typed) {
  const [topic, rest] = splitTopic(typed);
  const wanted = topic === "text" ? [typed, rest] : [typed, typed.replace(/^"(.+)"$/, "$1")];
  // A line that was copied from the listing has its escapes.
  const spelled = wanted.flatMap((text) => [text, text.replace(/\\n/g, " ").replace(/\\(["\\])/g, "$1")]);
  const literal = (text) => text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, " ");
  const patterns = spelled.map(literal).filter(Boolean);
  if (game.lack || !patterns.length || /^\w$/.test(typed)) return [];
  const pattern = new RegExp(patterns.join("|"), "i");
  const found = (await load("texts")).flatMap(([text, places]) => {
    const match = pattern.exec(straightened(text));
    if (!match) return [];
    const parts = excerpt(text, match);
    const isPartial = /\w$/.test(parts[0]) || /^\w/.test(parts[2]);
    return places.map(([script, at]) =>
      ({ href: scriptAddress(script, at), excerpt: parts, name: game.scripts[script].name, isPartial, script, at }));
  });
  return found.sort((a, b) => a.isPartial - b.isPartial || a.script - b.script || a.at - b.at);
}
