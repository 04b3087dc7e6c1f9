// Every line with each ranker's rank, before and after relabelling.

import { h, paged, thousands } from "./dom.js";
import { grouped } from "./names.js";
import { card, changedTag, cutNote, placeName, rankLabel } from "./parts.js";
import { lineLink, linkTo } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Route } from "./route.js" */
/** @import { Line } from "./types.js" */

const FORMULAS = new Map([["ochiai", "Ochiai"], ["dstar", "DStar"], ["barinel", "Barinel"], ["tarantula", "Tarantula"]]);
const STAGES = ["before", "after"];

/**
 * @param {Run} run
 * @param {Route} route
 */
export function rankersView(run, route) {
  const [formula, stage] = route.sort?.split("-") ?? [];
  const key = (/** @type {Line} */ line) => (FORMULAS.has(formula) ? line.ranks[formula][Number(stage === "after")] : line.position);
  const sorter = (/** @type {string} */ name, /** @type {string | undefined} */ sort) =>
    h(
      "th",
      { "aria-sort": sort === route.sort && "ascending" },
      h("a", { href: linkTo({ view: "rankers", sort }), "data-key": `sort ${sort}` }, name),
    );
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
  const formulas = [...FORMULAS.keys()].map((name) => formulaCells(run, name));
  const [body, more] = paged(h("tbody", {}), lines, (line) => rankRow(run, line, formulas.flatMap((cells) => cells(line))));
  const table = h("div.wide", { tabindex: "0", "data-key": "ranks" }, h("table.ranks", {}, head, body));
  return [card("Ranks by every ranker", h("p.advice", {}, run.words.ranks, " A tie is marked with =."), cutNote(run), table, more)];
}

/**
 * Gives a line's two cells under one formula.
 * @param {Run} run
 * @param {string} formula
 */
function formulaCells(run, formula) {
  const ties = STAGES.map((_, stage) => grouped(run.lines, (line) => String(line.ranks[formula][stage])));
  return (/** @type {Line} */ line) => {
    const [before, after] = line.ranks[formula];
    const label = (/** @type {number} */ rank, /** @type {number} */ stage) =>
      rankLabel({ rank, tied: ties[stage].get(String(rank))?.length ?? 1 });
    const move = (after < before && "▲ ") || (after > before && "▼ ");
    return [h("td", {}, label(before, 0)), h("td", {}, move && h("small.quiet", {}, move), label(after, 1))];
  };
}

/**
 * @param {Run} run
 * @param {Line} line
 * @param {HTMLElement[]} formulas
 */
function rankRow(run, line, formulas) {
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("a", { href: lineLink(line), title: line.file }, placeName(run, line)), changedTag(line)),
    h("td", {}, rankLabel(line)),
    [line.figure, thousands(line.failing), thousands(line.passing)].map((text) => h("td", {}, text)),
    formulas,
  );
}
