// The first screen: each cause of the red build, how sure it is, and what to do next.

import { covers, focusOf, scoreLabel } from "./blame.js";
import { counted, h, paged, percent } from "./dom.js";
import { editorLinks } from "./editors.js";
import { failureDetails } from "./failure.js";
import { excerpt } from "./listing.js";
import { card, certaintyBadge, lineRow, linkRow, placeLink, placeName, reasonList, sentence, testRow } from "./parts.js";
import { lineLink } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Child } from "./dom.js" */
/** @import { Finding, Line, Place, Test } from "./types.js" */

const MOST_DOTS = 10;

/** @param {Run} run */
export function findingsView(run) {
  const { report, words } = run;
  const banners = words.general_cautions.map((caution) => h("p.banner", {}, sentence(caution)));
  const notices = report.notices.map((notice) => h("p.banner.notice", {}, sentence(notice)));
  if (report.status !== "red") {
    return [h(`section.card.verdict.${report.status}`, {}, h("h1", {}, report.headline)), ...notices];
  }
  const findings = paged(h("div.stack", {}), [...report.findings.keys()], (at) => findingCard(run, at), 10);
  const [first, ...others] = [suspectCard(run), luckyCard(run), methodCard(run)].filter(Boolean);
  const rest = others.length > 0 ? h("div.columns", {}, first, h("div.stack", {}, others)) : first;
  return [...banners, h("div.stack", {}, findings, rest), ...notices];
}

/**
 * @param {Run} run
 * @param {number} at
 */
function findingCard(run, at) {
  const { findings } = run.report;
  const finding = findings[at];
  const number = findings.length > 1 && h("span.quiet", {}, `Finding ${at + 1} of ${findings.length}`);
  const header = h(
    "header",
    {},
    h("div", {}, certaintyBadge(run, at), number),
    h("h1", {}, sentence(finding.title)),
    finding.statements.map((statement) => h("p", {}, sentence(statement))),
  );
  const places = paged(h("div", {}), finding.places, (place) => placeBlock(run, place, place === finding.places[0]), 5);
  const more = finding.more_places && h("p.advice", {}, finding.more_places);
  const [first, ...others] = finding.tests.map((test) => run.tests[test]);
  const failure = section("The failure", testRow(first, ""), failureDetails(run, first));
  const alike = others.length > 0 && section(`${counted(others.length, "more test")} failed`, testRows(others, 3));
  const columns = [
    [failure, finding.places.length > 0 && section(finding.places_heading, places, more)],
    [experimentTable(finding), relatedTests(run, finding), ...nextSteps(run, at), alike],
  ];
  const body = columns.map((parts) => parts.some(Boolean) && h("div", {}, parts));
  return h(`section.card.finding.${finding.certainty}`, {}, header, h("div.halves", {}, body));
}

/**
 * @param {string} title
 * @param {...Child} children
 */
function section(title, ...children) {
  return h("section", {}, h("h3", {}, title), ...children);
}

/**
 * @param {Test[]} tests
 * @param {number} first
 */
function testRows(tests, first) {
  return paged(h("div", {}), tests, (test) => testRow(test), first);
}

/**
 * @param {Run} run
 * @param {Place} place
 * @param {boolean} isFirst
 */
function placeBlock(run, place, isFirst) {
  const spot = focusOf(place);
  const where = [place.method, isFirst && place.file].filter(Boolean).join(" in ");
  const title = h("div.body", {}, h("h4", {}, placeLink(run, spot)), h("span.detail", {}, where, editorLinks(run, spot)));
  const scope = place.end !== undefined && h("span.quiet", {}, `for ${counted(place.end - place.line + 1, "line")}`);
  const odds = place.probability !== undefined && h("div.odds", {}, h("b", {}, percent(place.probability)), scope);
  const reasons = place.reasons && (isFirst ? reasonList(place.reasons) : h("p.advice", {}, place.reasons.join(" · ")));
  return h("div.place", {}, h("header", {}, title, odds), excerpt(place, isFirst || Boolean(place.is_diff)), reasons);
}

/** @param {Finding} finding */
function experimentTable({ experiments, trials = 0, seconds = 0 }) {
  const tally = (/** @type {string} */ kind, /** @type {string} */ name, /** @type {number} */ runs) => {
    const dots = Array.from({ length: Math.min(runs, MOST_DOTS) }, () => h("span.dot", {}));
    return runs > 0 && h(`span.tally.${kind}`, {}, h("span", {}, dots), ` ${runs} ${name}`);
  };
  const row = (/** @type {NonNullable<typeof experiments>[0]} */ { condition, passed, failed, other }) => {
    const tallies = [tally("failed", "failed", failed), tally("passed", "passed", passed), tally("skipped", "ended otherwise", other)];
    return h("tr", {}, h("th", { scope: "row" }, condition), h("td", {}, tallies));
  };
  const cost = h("p.advice", {}, `Concluded after ${counted(trials, "re-run")}, in ${seconds.toFixed(1)} s.`);
  return experiments && section("Experiments", h("table.experiments", {}, h("tbody", {}, experiments.map(row))), cost);
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
function relatedTests(run, { after, relying }) {
  const tests = (after ?? relying)?.map((test) => run.tests[test]);
  return tests && section(after ? "Fails after" : "Pass only with the change", testRows(tests, 3));
}

/**
 * @param {Run} run
 * @param {number} at
 */
function nextSteps({ report, words }, at) {
  const { rerun, patch } = report.findings[at];
  const folder = report.build_root && h("p.advice", {}, "In ", h("code", {}, report.build_root));
  const undo = patch && h("p.advice", {}, h("a", { href: patch }, patch), " lies beside this page, for ", h("code", {}, "git apply"), ".");
  return [rerun && section(words.labels[at].rerun, folder, command(rerun)), undo && section("Undo it", undo)];
}

/** @param {string} text */
function command(text) {
  // A browser would break the line after the dash of an option.
  const code = h("code", {}, text.split(/( +)/).map((word) => (word.trim() ? h("span", {}, word) : word)));
  const button = h("button", { type: "button" }, "Copy");
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Over plain HTTP a page has no clipboard.
      button.textContent = "Selected";
    }
  });
  return h("div.command", {}, button, code);
}

/**
 * The suspects that no finding shows, as far as they are worth reading.
 * @param {Run} run
 */
function suspectCard(run) {
  const places = run.report.findings.flatMap((finding) => finding.places);
  const isWorthReading = (/** @type {Line} */ line) =>
    run.report.cause_elsewhere || (line.figure && (line.probability ?? 1) >= 0.01);
  const lines = run.suspects.filter((line) => isWorthReading(line) && !places.some((place) => covers(place, line)));
  const title = run.report.cause_elsewhere ? run.words.suspects_heading : "Next suspects";
  return lines.length > 0 && card(title, paged(h("div", {}), lines, (line) => lineRow(run, line), 3));
}

/** @param {Run} run */
function luckyCard(run) {
  const { luck } = run.report;
  if (!luck) return undefined;
  const tests = luck.listed.map(({ test }) => run.tests[test]);
  const statements = luck.statements.map((statement) => h("span.detail", {}, statement));
  return card("Passing tests", h("div.row", {}, h("div.body", {}, h("b", {}, luck.title), statements)), testRows(tests, 5));
}

/**
 * Methods are scored for the run as a whole, which says something only of a single guess.
 * @param {Run} run
 */
function methodCard(run) {
  const methods = run.report.methods.filter(({ best_line: best, score }) => {
    const line = run.lines[best];
    return line?.figure && line.finding === undefined && (line.probability === undefined || score >= 0.01);
  });
  const row = (/** @type {(typeof methods)[0]} */ { name, score, best_line: best }) => {
    const line = run.lines[best];
    const figure = scoreLabel({ score, probability: line.probability === undefined ? undefined : score });
    return linkRow({ href: lineLink(line), name, figure }, h("span.quiet", {}, placeName(run, line)));
  };
  return methods.length > 1 && card("Suspect methods", paged(h("div", {}), methods, row, 4));
}
