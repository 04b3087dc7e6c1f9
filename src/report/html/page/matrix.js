// A picture of the tests against the top lines.

import { KINDS } from "./data.js";
import { counted, h, paged, thousands } from "./dom.js";
import { grouped } from "./names.js";
import { card, kindMark, placeText, qualifierTag, testRow } from "./parts.js";
import { lineLink, linkTo, testLink } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Route } from "./route.js" */
/** @import { Line, Test } from "./types.js" */

const MATRIX_LINES = 24;

/**
 * @param {Run} run
 * @param {Route} route
 */
export function matrixView(run, route) {
  const lines = run.suspects.filter((line) => line.index < run.covered).slice(0, MATRIX_LINES);
  const rows = alikeTests(run, lines);
  const opened = rows.find(([first]) => String(first.index) === route.test);
  if (opened) {
    const title = `${counted(opened.length, "test")} with the same row in the matrix`;
    return [card(title, paged(h("div", {}), opened, (test) => testRow(test)))];
  }
  const [body, more] = paged(h("tbody", {}), rows, (tests) => matrixRow(run, lines, tests), 60);
  const head = h("thead", {}, h("tr", {}, h("td", {}), lines.map((line) => matrixHeading(run, line))));
  const advice =
    "A square means that the test ran the line. " +
    "Tests with the same row are shown once, and those that ran none of these lines are left out.";
  const kinds = [...KINDS].filter(([kind]) => rows.some(([test]) => test.kind === kind));
  const legend = h("p.advice.legend", {}, kinds.map(([kind, name]) => h("span", {}, h(`span.cell.${kind}`, {}), name)));
  const table = h("div.wide", { tabindex: "0" }, h("table.matrix", {}, head, body));
  return [card(`Tests against the top ${counted(lines.length, "line")}`, h("p.advice", {}, advice), legend, table, more)];
}

/**
 * @param {Run} run
 * @param {Line} line
 */
function matrixHeading(run, line) {
  const name = placeText(run, line).replace(/\.\w+:/, ":").replace(/^(.{14}).{2,}(:\d+)/, "$1…$2");
  const link = h("a", { href: lineLink(line), title: `${line.file}:${line.line}` }, h("b", {}, line.figure), ` ${name}`);
  return h("th.turned", { scope: "col" }, link);
}

/**
 * @param {Run} run
 * @param {Line[]} lines
 * @param {Test[]} tests
 */
function matrixRow(run, lines, [test, ...alike]) {
  const cell = (/** @type {Line} */ line) => {
    const count = run.count(test, line);
    const title = `${test.label} ran ${placeText(run, line)}${run.hasCounts ? ` ${counted(count, "time")}` : ""}`;
    return h("td", {}, count > 0 && h(`span.cell.${test.kind}`, { title, role: "img", "aria-label": title }));
  };
  const name = [h("span.quiet", {}, test.label.slice(0, -test.name.length)), h("span", {}, test.name, qualifierTag(test.qualifier))];
  const all = { href: linkTo({ view: "matrix", test: String(test.index) }), title: "List the tests with this row" };
  const heading = h(
    "div",
    {},
    kindMark(test),
    h("a.name", { href: testLink(test), title: test.label }, name),
    alike.length > 0 && h("a.alike", all, `+${thousands(alike.length)}`),
  );
  return h("tr", {}, h("th", { scope: "row" }, heading), lines.map(cell));
}

/**
 * @param {Run} run
 * @param {Line[]} lines
 */
function alikeTests(run, lines) {
  const pattern = (/** @type {Test} */ test) => test.kind + lines.map((line) => Number(run.count(test, line) > 0)).join("");
  return [...grouped(run.sortedTests, pattern)].filter(([key]) => key.includes("1")).map(([, tests]) => tests);
}
