// The list of tests, one test, and the results of a search.

import { KINDS } from "./data.js";
import { counted, h, paged, percent, thousands } from "./dom.js";
import { coloured, tokenize } from "./highlight.js";
import { card, kindMark, lineRow, testRow } from "./parts.js";
import { lineLink, linkTo } from "./route.js";

/** @import { Run, Test } from "./data.js" */
/** @import { Route } from "./route.js" */

/**
 * @param {Run} run
 * @param {Route} route
 */
export function testsView(run, route) {
  const filter = (/** @type {string | undefined} */ kind, /** @type {string} */ name) => {
    const size = (kind ? run.testsOf(kind) : run.tests).length;
    const attributes = { href: linkTo({ view: "tests", kind }), "aria-current": kind === route.kind && "true" };
    return size > 0 && h("a.chip", attributes, name, h("b", {}, thousands(size)));
  };
  const filters = [filter(undefined, "All"), ...[...KINDS].map(([kind, name]) => filter(kind, name))];
  const tests = route.kind ? run.testsOf(route.kind) : run.sortedTests;
  return [h("nav.chips", {}, filters), h("section.card", {}, paged(h("div", {}), tests, (test) => testRow(run, test)))];
}

/**
 * @param {Run} run
 * @param {Route} route
 */
export function testView(run, route) {
  const test = run.tests[Number(route.test)];
  if (!test) return testsView(run, {});
  const hits = run.linesOf(test);
  const row = (/** @type {(typeof hits)[0]} */ { line, count }) => lineRow(run, line, `${thousands(count)}×`);
  const isPartial = run.covered < run.lines.length && !run.furtherLines.has(test.index);
  const scope = isPartial ? `the best ${counted(run.covered, "suspect line")}` : "the suspect lines";
  const summary = h("p.advice", {}, `It ran ${thousands(hits.length)} of ${scope}.`);
  const lines = run.lines.length > 0 && card("Lines that it ran, and how often", summary, paged(h("div", {}), hits, row, 20));
  return [h("div.stack", {}, testHeader(test), test.trace && card("Stack trace", stackTrace(run, test.trace)), lines)];
}

/** @param {Test} test */
function testHeader(test) {
  const odds = test.outcome === "passed" && test.cc_probability >= 0.005;
  const at = test.failed_at;
  return h(
    "section.card.hero",
    {},
    h(
      "header",
      {},
      h(
        "div.body",
        {},
        h("h2", {}, kindMark(test), ` ${KINDS.get(test.kind)}`),
        h("h1", {}, test.label),
        h("p.quiet", {}, [test.class, test.module].filter(Boolean).join(" in ")),
      ),
      odds && h("div.odds.lucky", {}, h("b", {}, percent(test.cc_probability)), h("span.quiet", {}, "likely ran the fault")),
    ),
    test.message && h("p.message", {}, test.message),
    at && h("p.advice", {}, `${at.file}:${at.line}`, h("span.snippet", {}, coloured(tokenize(at.source)[0]))),
  );
}

/**
 * Frames in suspect files link to their line.
 * @param {Run} run
 * @param {string} trace
 */
function stackTrace(run, trace) {
  const files = [...run.linesByFile.keys()];
  const frame = (/** @type {string} */ text) => {
    const [, method, name, line] = /^\s*at (?:\S*\/)?(\S+?)\(([^:()]+):(\d+)\)/.exec(text) ?? [];
    if (!method) return `${text}\n`;
    const path = ["", ...method.split(".").slice(0, -2), name].join("/");
    const file = files.find((known) => `/${known}`.endsWith(path));
    return h(file ? "a" : "span.quiet", { href: file && lineLink({ file, line: Number(line) }) }, `${text}\n`);
  };
  return h("pre.trace", { tabindex: "0" }, trace.split(/\r?\n/).map(frame));
}

/**
 * @param {Run} run
 * @param {string} query
 */
export function searchView(run, query) {
  const words = query.toLowerCase().split(/\s+/);
  const matches = (/** @type {(string | undefined)[]} */ ...texts) => {
    const text = texts.join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const lines = run.lines.filter((line) => matches(`${line.file}:${line.line}`, line.method, line.source));
  const tests = run.sortedTests.filter((test) => matches(test.class, test.label, test.message));
  const lineCard = card(counted(lines.length, "line"), paged(h("div", {}), lines, (line) => lineRow(run, line), 20));
  const testCard = card(counted(tests.length, "test"), paged(h("div", {}), tests, (test) => testRow(run, test), 20));
  return [h("div.columns", {}, lineCard, testCard)];
}
