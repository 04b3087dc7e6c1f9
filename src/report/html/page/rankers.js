// Every line with each ranker's rank, before and after relabelling.

import { h, paged, thousands } from "./dom.js";
import { card, changedTag, place, rankLabel, scoreLabel } from "./parts.js";
import { lineLink, linkTo } from "./route.js";

/** @import { Line, Run } from "./data.js" */
/** @import { Route } from "./route.js" */

const FORMULAS = new Map([["ochiai", "Ochiai"], ["dstar", "DStar"], ["barinel", "Barinel"], ["tarantula", "Tarantula"]]);
const STAGES = ["before", "after"];

/**
 * @param {Run} run
 * @param {Route} route
 */
export function rankersView(run, route) {
  const [formula, stage] = route.sort?.split("-") ?? [];
  const key = (/** @type {Line} */ line) => (FORMULAS.has(formula) ? line.ranks[formula][Number(stage === "after")] : line.rank);
  const sorter = (/** @type {string} */ name, /** @type {string | undefined} */ sort) =>
    h("th", { "aria-sort": sort === route.sort && "ascending" }, h("a", { href: linkTo({ view: "rankers", sort }) }, name));
  const groups = [h("th", {}), h("th", { colspan: "2" }, run.report.ranker), h("th", { colspan: "2" }, "Run by")];
  const head = h(
    "thead",
    {},
    h("tr.groups", {}, groups, [...FORMULAS.values()].map((name) => h("th", { colspan: "2" }, name))),
    h(
      "tr",
      {},
      [h("th", {}, "Line"), sorter("rank", undefined), ...["score", "failing", "passing"].map((name) => h("th", {}, name))],
      [...FORMULAS.keys()].flatMap((name) => STAGES.map((when) => sorter(when, `${name}-${when}`))),
    ),
  );
  const lines = [...run.lines].sort((a, b) => key(a) - key(b));
  const [body, more] = paged(h("tbody", {}), lines, (line) => rankRow(run, line));
  const cut = run.lineTotal > lines.length && ` report.json has all ${thousands(run.lineTotal)} lines.`;
  const advice = "Each formula's rank before and after the tests that probably passed by luck are relabelled as failing.";
  return [card("Ranks by every ranker", h("p.advice", {}, advice, cut), h("div.wide", {}, h("table.ranks", {}, head, body)), more)];
}

/**
 * @param {Run} run
 * @param {Line} line
 */
function rankRow(run, line) {
  const formulaCells = [...FORMULAS.keys()].flatMap((name) => {
    const [before, after] = line.ranks[name];
    const move = (after < before && "▲ ") || (after > before && "▼ ");
    return [h("td", {}, thousands(before)), h("td", {}, move && h("small.quiet", {}, move), thousands(after))];
  });
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("a", { href: lineLink(line), title: line.file }, place(line)), changedTag(line)),
    h("td", {}, rankLabel(line)),
    [scoreLabel(run, line), thousands(line.failing), thousands(line.passing)].map((text) => h("td", {}, text)),
    formulaCells,
  );
}
