// Drives the report from inside a copy of its page. The outcome goes on <body>.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const withText = (selector, text) => all(selector).find((found) => found.textContent.includes(text));
const click = (target) => target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));

async function until(find) {
  for (let tries = 0; tries < 500; tries++) {
    const found = find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`never true: ${find}`);
}
const see = (selector, text = "") => until(() => withText(selector, text)).catch(() => {
  throw new Error(`no "${text}" in ${selector}`);
});

async function type(text) {
  await see("main h1");
  document.getElementById("search").value = text;
  document.getElementById("search").dispatchEvent(new Event("input"));
}

const scenarios = {
  async evd() {
    await type("ISLAND");
    await until(() => all("#rows a").length === 2);
    click(await see("#rows a", "1_01"));

    click(await see("#graph g", "set has_key"));
    await see("#assembly .picked", "set has_key");
    await see("#rust .picked", "HAS_KEY");
    click(await see("#assembly .line", "set has_oil"));
    await see("#graph .picked", "set has_oil");
    await until(() => !withText("#assembly .picked", "set has_key"));
    click(await see("#rust .line", "The shed is locked"));
    await see("#assembly .exact", "The shed is locked");

    click(await see("#outgoing a", "has_key"));
    await see("h1", "flag 101");
    click(await see("main a", "keeper_paces"));
    await see("h1", "chr265_m2_01");
    await see("#assembly .exact", "has_key");

    click(await see("#pages a", "Warnings"));
    click(await see("main a", "map0_00"));
    await see("#graph .fault.picked");
  },

  async mm2() {
    await type("last ember lies");
    click(await see("#rows a", "Our hearth"));
    await see("#rust .exact", "Will you bring it home");
    click(await see("#incoming a", "map_00"));
    await until(() => all(".grid .cell").length === 256);
    const door = all(".cell")[16 * (15 - 8) + 7].firstChild;
    await until(() => door.className === "trigger W");
    click(door);
    await see("h1", "inn_door");
    click(await see("#pages a", "Maps"));
    await until(() => all(".atlas a").length === 2);
  },

  async coverage() {
    click(await see("#rows a", "50%"));
    await see("#assembly .partly", "if flag(1)");
    await see("#graph .unrun", "music_play");
    await see("#graph .ran", "end");
  },

  async large() {
    location.hash = "script=a";
    await until(() => all("#graph g").length === 1001);
    click(await see("#graph g", "= 499"));
    await see("#assembly .exact", "= 499");
    await see("#rust .picked", "499");
    click(await see("#assembly .line", "= 498"));
    await see("#graph .picked .near", "= 498");
  },

  async text() {
    const isInert = () => until(() => all("img, main script").length === 0);
    await type("onerror");
    click(await see("#rows a", "</script><img src=x onerror=alert(1)>"));
    for (const pane of ["#assembly", "#graph", "#rust"]) await see(pane, "</script><img");
    await see("h1", `<img src=x>'" */`);
    await isInert();
    click(await see("#outgoing a", "<img src=x>"));
    await see(".page td", "<img src=x>");
    await isInert();
  },
};

scenarios[new URLSearchParams(location.search).get("scenario")]().then(
  () => (document.body.dataset.outcome = "passed"),
  (error) => console.error(error.message));
