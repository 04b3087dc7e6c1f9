// The frame around the views: tabs, search, theme and keys.

import { KINDS, Run } from "./data.js";
import { h, thousands } from "./dom.js";
import { matrixView } from "./matrix.js";
import { rankersView } from "./rankers.js";
import { currentRoute, lineLink, linkTo } from "./route.js";
import { sourceView } from "./source.js";
import { suspectsView } from "./suspects.js";
import { searchView, testView, testsView } from "./tests.js";

/** @import { Route } from "./route.js" */
/** @typedef {(run: Run, route: Route) => HTMLElement[]} View */

/** @type {{view: string, name: string, render: View, needsLines?: boolean}[]} */
const ALL_TABS = [
  { view: "suspects", name: "Suspects", render: suspectsView },
  { view: "source", name: "Source", render: sourceView, needsLines: true },
  { view: "tests", name: "Tests", render: testsView },
  { view: "matrix", name: "Matrix", render: matrixView, needsLines: true },
  { view: "rankers", name: "Rankers", render: rankersView, needsLines: true },
];

const theRun = await Run.unpack(document.getElementById("payload")?.textContent ?? "");
const tabs = ALL_TABS.filter((tab) => !tab.needsLines || theRun.lines.length > 0);
const tabLinks = tabs.map(({ view, name }) => h("a", { href: linkTo({ view }) }, name));
const content = h("main", {});
const searchBox = /** @type {HTMLInputElement} */ (
  h("input", { type: "search", placeholder: "Search lines and tests", "aria-label": "Search lines and tests" })
);

function topBar() {
  const total = (/** @type {[string, string]} */ [kind, name]) => {
    const size = theRun.testsOf(kind).length;
    const href = linkTo({ view: "tests", kind });
    return size > 0 && h(`a.total.${kind}`, { href }, h("b", {}, thousands(size)), ` ${name.toLowerCase()}`);
  };
  const theme = h("button.theme", { type: "button", title: "Light or dark", "aria-label": "Light or dark" }, "◐");
  theme.addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
  });
  return h(
    "header.top",
    {},
    h("div", {}, h("a.brand", { href: "#" }, "faultline"), h("nav.totals", {}, [...KINDS].map(total)), theme),
    h("div", {}, h("nav.tabs", { "aria-label": "Views" }, tabLinks), searchBox),
  );
}

function pageFooter() {
  const { generator, ranker, detector, change, commit } = theRun.report;
  const facts = [generator, `ranker: ${ranker}`, `detector: ${detector}`, commit && `commit ${commit.slice(0, 10)}`];
  const key = (/** @type {string} */ name) => h("kbd", {}, name);
  const keys = [key("j"), key("k"), " next and previous suspect ", key("1"), "–", key(String(tabs.length)), " views ", key("/"), " search"];
  return h("footer", {}, h("p", {}, change), h("p", {}, facts.filter(Boolean).join(" · ")), h("p.keys", {}, keys));
}

function show() {
  const route = currentRoute();
  const tab = tabs.find(({ view }) => view === (route.view === "test" ? "tests" : route.view)) ?? tabs[0];
  const render = route.view === "test" ? testView : tab.render;
  const before = content.querySelector(".file .listing");
  const scrolled = content.dataset.file === route.file ? before?.scrollTop : undefined;
  const query = route.q?.trim();
  content.replaceChildren(...(query ? searchView(theRun, query) : render(theRun, route)));
  content.dataset.file = route.file ?? "";
  searchBox.value = route.q ?? "";
  for (const [at, link] of tabLinks.entries()) link.ariaCurrent = tabs[at] === tab && !query ? "page" : null;
  revealSelection(scrolled);
}

/**
 * Centres the selected line, unless it is in sight where the reader had scrolled to.
 * @param {number | undefined} scrolled
 */
function revealSelection(scrolled) {
  const code = content.querySelector(".file .listing");
  const selected = code?.querySelector(".selected");
  if (scrolled === undefined) window.scrollTo(0, 0);
  if (!code || !(selected instanceof HTMLElement)) return;
  const offset = selected.offsetTop - (scrolled ?? Infinity);
  const isInSight = offset >= 0 && offset < code.clientHeight - selected.offsetHeight;
  code.scrollTop = isInSight ? (scrolled ?? 0) : selected.offsetTop - code.clientHeight / 2;
}

/** @param {number} step */
function moveToSuspect(step) {
  const route = currentRoute();
  const at = theRun.lines.findIndex((line) => line.file === route.file && String(line.line) === route.line);
  const line = theRun.lines[Math.max(0, at + step)];
  if (line) location.hash = lineLink(line);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  if (event.target === searchBox) {
    if (event.key === "Enter") content.querySelector("a")?.click();
    if (event.key === "Escape") search("");
    if (event.key === "Enter" || event.key === "Escape") searchBox.blur();
  } else if (event.key === "/") {
    event.preventDefault();
    searchBox.focus();
  } else if (event.key === "j" || event.key === "k") {
    moveToSuspect(event.key === "j" ? 1 : -1);
  } else {
    tabLinks[Number(event.key) - 1]?.click();
  }
}

/** @param {string} q */
function search(q) {
  history.replaceState(null, "", linkTo({ ...currentRoute(), q }));
  show();
}

searchBox.addEventListener("input", () => search(searchBox.value));
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", show);
document.getElementById("plain")?.replaceWith(topBar(), content, pageFooter());
show();
