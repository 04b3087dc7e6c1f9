// The list of tests, and one test.

import { KINDS } from "./data.js";
import { counted, h, paged, percent, thousands } from "./dom.js";
import { editorLinks } from "./editors.js";
import { failureDetails, traceCard } from "./failure.js";
import { listing } from "./listing.js";
import { card, differenceList, kindMark, lineRow, placeLink, testRow, times } from "./parts.js";
import { linkTo } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Route } from "./route.js" */
/** @import { Test } from "./types.js" */

/** Enough for a test's annotations, which hold its arguments, and for a short body. */
const TEST_LINES = { before: 8, after: 12 };

/**
 * @param {Run} run
 * @param {Route} route
 */
export function testsView(run, route) {
  const filter = (/** @type {string | undefined} */ kind, /** @type {string} */ name) => {
    const size = (kind ? run.testsOf(kind) : run.tests).length;
    const attributes = { href: linkTo({ view: "tests", kind }), "aria-current": kind === route.kind && "true", "data-key": name };
    return size > 0 && h("a.chip", attributes, name, h("b", {}, thousands(size)));
  };
  const filters = [filter(undefined, "All"), ...[...KINDS].map(([kind, name]) => filter(kind, name))];
  const tests = route.kind ? run.testsOf(route.kind) : run.sortedTests;
  return [h("nav.chips", {}, filters), h("section.card", {}, paged(h("div", {}), tests, (test) => testRow(test)))];
}

/**
 * @param {Run} run
 * @param {Route} route
 */
export function testView(run, route) {
  const test = run.tests[Number(route.test)];
  if (!test) return [h("p.banner", {}, "This report has no such test. The link may be from another run."), ...testsView(run, {})];
  return [h("div.stack", {}, testHeader(run, test), traceCard(run, test), sourceCard(run, test), linesCard(run, test))];
}

/**
 * @param {Run} run
 * @param {Test} test
 */
function testHeader(run, test) {
  const hasOdds = test.outcome === "passed" && !test.cc_known && test.cc_probability >= 0.005;
  const title = h(
    "div.body",
    {},
    h("h2", {}, kindMark(test), ` ${KINDS.get(test.kind)}`),
    h("h1", {}, test.label.split(/(?<=\.)/).flatMap((part) => [part, h("wbr", {})])),
    h("p", {}, test.declaration?.display_name),
    h("p.quiet", {}, [test.class, test.module].filter(Boolean).join(" in ")),
  );
  const odds = hasOdds && h("div.odds", {}, h("b", {}, percent(test.cc_probability)), h("span.quiet", {}, "that it ran the fault"));
  const effect = test.cc_known && h("div.advice", {}, differenceList(test) ?? `It ${test.luck}.`);
  const unexplained = test.outcome === "skipped" && !test.message && h("p.advice", {}, "No reason was recorded.");
  return h("section.card.hero", {}, h("header", {}, title, odds), failureDetails(run, test), effect, unexplained);
}

/**
 * @param {Run} run
 * @param {Test} test
 */
function sourceCard(run, { declaration }) {
  if (!declaration) return undefined;
  const { file, line } = declaration;
  const code = run.sources.has(file) && listing(run, file, line, line - TEST_LINES.before, line + TEST_LINES.after);
  return card("The test", h("p.advice", {}, placeLink(run, declaration), editorLinks(run, declaration)), code);
}

/**
 * What a skipped or flaky test ran is no evidence, and is not always kept.
 * @param {Run} run
 * @param {Test} test
 */
function linesCard(run, test) {
  const [hits, ran] = [run.linesOf(test), run.linesRun[test.index]];
  if (run.lines.length === 0 || (!ran && ["skipped", "flaky"].includes(test.outcome))) return undefined;
  const cut = hits.length < ran && ` To stay small, this page lists ${thousands(hits.length)} of them.`;
  const summary = h("p.advice", {}, `It ran ${thousands(ran)} of the ${counted(run.lineTotal, "suspect line")}.`, cut);
  const rows = paged(h("div", {}), hits, ({ line, count }) => lineRow(run, line, times(run, count)), 20);
  return card(run.hasCounts ? "Lines that it ran, and how often" : "Lines that it ran", summary, rows);
}
