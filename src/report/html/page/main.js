// The frame around the views: tabs, search and keys.

import { KINDS, Run } from "./data.js";
import { h, thousands } from "./dom.js";
import { findingsView } from "./findings.js";
import { matrixView } from "./matrix.js";
import { Stage } from "./navigation.js";
import { sentence } from "./parts.js";
import { rankersView } from "./rankers.js";
import { currentRoute, lineLink, linkTo } from "./route.js";
import { searchView } from "./search.js";
import { neighbour, sourceView } from "./source.js";
import { testView, testsView } from "./tests.js";
import { themeButton } from "./theme.js";

/** @import { Route } from "./route.js" */
/** @typedef {(run: Run, route: Route) => HTMLElement[]} View */

/** @type {{view: string, name: string, render: View, needs?: "files" | "linesByFile"}[]} */
const ALL_TABS = [
  { view: "findings", name: "Findings", render: findingsView },
  { view: "source", name: "Source", render: sourceView, needs: "files" },
  { view: "tests", name: "Tests", render: testsView },
  { view: "matrix", name: "Matrix", render: matrixView, needs: "linesByFile" },
  { view: "rankers", name: "Rankers", render: rankersView, needs: "linesByFile" },
];

const theRun = await Run.unpack(document.getElementById("payload")?.textContent ?? "");
const tabs = ALL_TABS.filter((tab) => !tab.needs || theRun[tab.needs].size > 0);
const tabLinks = tabs.map(({ view, name }) => h("a", { href: linkTo({ view }) }, name));
const content = h("main", { tabindex: "-1" });
const stage = new Stage(content);
const searchBox = /** @type {HTMLInputElement} */ (
  h("input", { type: "search", placeholder: "Search lines and tests", "aria-label": "Search lines and tests" })
);

function topBar() {
  const total = (/** @type {[string, string]} */ [kind, name]) => {
    const size = theRun.testsOf(kind).length;
    const href = linkTo({ view: "tests", kind });
    return size > 0 && h(`a.total.${kind}`, { href }, h("b", {}, thousands(size)), ` ${name.toLowerCase()}`);
  };
  return h(
    "header.top",
    {},
    h("div", {}, h("a.brand", { href: linkTo({ view: "findings" }) }, "faultline"), h("nav.totals", {}, [...KINDS].map(total)), themeButton()),
    h("div", {}, h("nav.tabs", { "aria-label": "Views" }, tabLinks), searchBox),
  );
}

function pageFooter() {
  const { generator, ranker, detector, commit } = theRun.report;
  const facts = [generator, `ranker: ${ranker}`, `detector: ${detector}`, commit && `commit ${commit.slice(0, 10)}`];
  const key = (/** @type {string} */ name) => h("kbd", {}, name);
  const keys = [key("j"), key("k"), " next and previous suspect ", key("1"), "–", key(String(tabs.length)), " views ", key("/"), " search"];
  return h("footer", {}, h("p", {}, theRun.words.footnote), h("p", {}, facts.filter(Boolean).join(" · ")), h("p.keys", {}, keys));
}

function currentTab() {
  const { view } = currentRoute();
  return tabs.find((tab) => tab.view === (view === "test" ? "tests" : view)) ?? tabs[0];
}

function currentView() {
  const route = currentRoute();
  const query = route.q?.trim();
  const render = route.view === "test" ? testView : currentTab().render;
  // The findings say it all themselves. Any other view could be read without what speaks against its suspects.
  const cautions = query || render !== findingsView ? theRun.words.cautions : [];
  const banners = cautions.map((caution) => h("p.banner", {}, sentence(caution)));
  return [...banners, ...(query ? searchView(theRun, query) : render(theRun, route))];
}

function updateTopBar() {
  const { q = "" } = currentRoute();
  searchBox.value = q;
  for (const [at, link] of tabLinks.entries()) link.ariaCurrent = tabs[at] === currentTab() && !q.trim() ? "page" : null;
}

function show() {
  updateTopBar();
  stage.enter(currentView);
}

/** @param {number} step */
function moveToSuspect(step) {
  const stop = neighbour(theRun, currentRoute(), step);
  if (stop) location.hash = lineLink(stop);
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
  history.replaceState(history.state, "", linkTo({ ...currentRoute(), q }));
  updateTopBar();
  stage.replace(currentView());
}

searchBox.addEventListener("input", () => search(searchBox.value));
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", show);
document.getElementById("plain")?.replaceWith(topBar(), content, pageFooter());
show();
