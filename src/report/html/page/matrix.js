// A picture of the tests against the top lines.

import { counted, h, paged, thousands } from "./dom.js";
import { card, kindMark, place, scoreLabel } from "./parts.js";
import { lineLink, testLink } from "./route.js";

/** @import { Line, Run, Test } from "./data.js" */

const MATRIX_LINES = 24;

/** @param {Run} run */
export function matrixView(run) {
  const lines = run.lines.slice(0, Math.min(MATRIX_LINES, run.covered));
  const heading = (/** @type {Line} */ line) => {
    const name = place(line).replace(/\.\w+:/, ":").replace(/^(.{14}).{2,}(:\d+)$/, "$1…$2");
    const link = h("a", { href: lineLink(line), title: place(line) }, h("b", {}, scoreLabel(run, line)), ` ${name}`);
    return h("th.turned", { scope: "col" }, link);
  };
  const row = (/** @type {Test[]} */ [test, ...alike]) => {
    const cell = (/** @type {Line} */ line) => {
      const count = run.count(test, line);
      const title = `${test.label} ran ${place(line)} ${counted(count, "time")}`;
      return h("td", {}, count > 0 && h(`span.cell.${test.kind}`, { title, role: "img", "aria-label": title }));
    };
    const more = alike.length > 0 && h("span.quiet", {}, `+${thousands(alike.length)}`);
    const name = h("a", { href: testLink(test), title: test.label }, kindMark(test), h("span.name", {}, test.label), more);
    return h("tr", {}, h("th", { scope: "row" }, name), lines.map(cell));
  };
  const [body, more] = paged(h("tbody", {}), alikeTests(run, lines), row, 60);
  const table = h("table.matrix", {}, h("thead", {}, h("tr", {}, h("td", {}), lines.map(heading))), body);
  const advice =
    "A square means that the test ran the line. A broken line is red for every failure and seldom green. " +
    "Tests with the same row are shown once, and those that ran none of these lines are left out.";
  return [card(`Tests against the top ${counted(lines.length, "line")}`, h("p.advice", {}, advice), h("div.wide", {}, table), more)];
}

/**
 * @param {Run} run
 * @param {Line[]} lines
 */
function alikeTests(run, lines) {
  /** @type {Map<string, Test[]>} */
  const rows = new Map();
  for (const test of run.sortedTests) {
    const pattern = lines.map((line) => (run.count(test, line) > 0 ? "1" : "0")).join("");
    if (!pattern.includes("1")) continue;
    const known = rows.get(test.kind + pattern);
    if (known) known.push(test);
    else rows.set(test.kind + pattern, [test]);
  }
  return [...rows.values()];
}
