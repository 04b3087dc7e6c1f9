// The first screen: where the bug is, and why we think so.

import { counted, h, paged, percent } from "./dom.js";
import { card, changedTag, lineRow, listing, place, reasonList, scoreLabel, testRow } from "./parts.js";
import { lineLink } from "./route.js";

/** @import { Line, Run, Test } from "./data.js" */

const CONTEXT_LINES = 4;

/** @param {Run} run */
export function suspectsView(run) {
  const { report } = run;
  const banners = report.cautions.map((caution) => h("p.banner", {}, caution));
  const notices = report.notices.map((notice) => h("p.banner.notice", {}, notice));
  if (report.status !== "red") {
    return [h(`section.card.verdict.${report.status}`, {}, h("h1", {}, report.headline)), ...notices];
  }
  const main = report.groups.length > 0 ? causes(run) : oneCause(run);
  const side = [testCard(run, "Failed", run.testsOf("failed")), luckyCard(run), methodCard(run)];
  return [...banners, h("div.columns", {}, h("div.stack", {}, main), h("div.stack", {}, side)), ...notices];
}

/** @param {Run} run */
function oneCause(run) {
  const [best, ...rest] = run.lines;
  if (!best) return [];
  const title = run.report.cause_elsewhere ? "If production code is at fault after all" : "Most likely broken";
  const rows = paged(h("div", {}), rest, (line) => lineRow(run, line), Math.max(4, run.report.shown - 1));
  return [hero(run, title, best), rest.length > 0 && card("Next suspects", rows)];
}

/** @param {Run} run */
function causes(run) {
  const { groups } = run.report;
  return groups.map(({ tests, lines: [best, ...rest] }, at) => {
    const failing = tests.map((test) => run.tests[test]);
    const section = hero(run, `Likely cause ${at + 1} of ${groups.length}`, best);
    section.append(
      h("h3", {}, `Fails ${counted(tests.length, "test")}`),
      ...paged(h("div", {}), failing, (test) => testRow(run, test), 3),
      ...(rest.length > 0 ? [h("h3", {}, "Next suspects"), ...rest.map((line) => lineRow(run, line))] : []),
    );
    return section;
  });
}

/**
 * @param {Run} run
 * @param {string} title
 * @param {Line} line
 */
function hero(run, title, line) {
  const score = scoreLabel(run, line);
  const meaning = line.probability === undefined ? `${run.report.ranker} score` : "likely the fault";
  const others = line.tied > 1 && h("span.tag.tie", {}, `tied with ${counted(line.tied - 1, "other line")}`);
  return h(
    "section.card.hero",
    {},
    h(
      "header",
      {},
      h(
        "div.body",
        {},
        h("h2", {}, title),
        h("h1", {}, h("a", { href: lineLink(line) }, place(line)), changedTag(line), others),
        h("p.quiet", {}, [line.method, line.file].filter(Boolean).join(" in ")),
      ),
      score && h("div.odds", {}, h("b", {}, score), h("span.quiet", {}, meaning)),
    ),
    run.sources.has(line.file) &&
      listing(run, line.file, line.line, line.line - CONTEXT_LINES, line.line + CONTEXT_LINES),
    h("h3", {}, "Why"),
    reasonList(line),
  );
}

/**
 * @param {Run} run
 * @param {string} title
 * @param {Test[]} tests
 * @param {string} [advice]
 */
function testCard(run, title, tests, advice) {
  const rows = paged(h("div", {}), tests, (test) => testRow(run, test), 5);
  return tests.length > 0 && card(title, advice && h("p.advice", {}, advice), rows);
}

/** @param {Run} run */
function luckyCard(run) {
  const advice = "They run a suspect line and do not notice. Strengthen their assertions.";
  return testCard(run, "Probably passed by luck", run.testsOf("lucky"), advice);
}

/** @param {Run} run */
function methodCard(run) {
  const methods = run.report.methods.filter((method) => method.best_line < run.lines.length);
  const row = (/** @type {(typeof methods)[0]} */ { name, score, best_line }) => {
    const line = run.lines[best_line];
    const figure = line.probability === undefined ? scoreLabel(run, { score }) : percent(score);
    return h("a.row", { href: lineLink(line) }, h("span.body.name", {}, name), h("span.figure", {}, figure));
  };
  return methods.length > 1 && card("Suspect methods", paged(h("div", {}), methods, row, 4));
}
