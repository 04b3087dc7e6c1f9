// The pieces that several views share.

import { KINDS } from "./data.js";
import { counted, h, thousands } from "./dom.js";
import { coloured, tokenize } from "./highlight.js";
import { fileName } from "./names.js";
import { lineLink, testLink } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Child } from "./dom.js" */
/** @import { Line, Spot, Test } from "./types.js" */

const KIND_MARKS = new Map([["failed", "✕"], ["lucky", "!"], ["exposed", "?"], ["flaky", "~"], ["ignored", "✕"], ["passed", "✓"]]);

/**
 * @param {Run} run
 * @param {Spot} spot
 */
export function placeText(run, { file, line }) {
  const qualifier = run.fileQualifiers.get(file);
  return `${fileName(file)}:${line}${qualifier ? ` (${qualifier})` : ""}`;
}

/**
 * A long name may break, but not inside its line number.
 * @param {Run} run
 * @param {Spot} spot
 */
export function placeName(run, { file, line }) {
  const [stem, ending = ""] = fileName(file).split(/(?=\.\w*$)/);
  return h("span", {}, stem, h("span.unbroken", {}, `${ending}:${line}`), qualifierTag(run.fileQualifiers.get(file)));
}

/** @param {string | undefined} qualifier */
export function qualifierTag(qualifier) {
  return qualifier && h("span.tag.plain", {}, qualifier);
}

/** @param {Line} line */
export function changedTag(line) {
  return line.changed && h("span.tag", {}, "changed");
}

/** @param {{rank: number, tied: number, finding?: number}} line */
export function rankLabel({ rank, tied, finding }) {
  const title = tied > 1 ? `${counted(tied, "line")} tie at this rank` : undefined;
  const scope = finding !== undefined && h("small", {}, ` in finding ${finding + 1}`);
  return h("span.rank", { title }, `${thousands(rank)}${tied > 1 ? "=" : ""}`, scope);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function card(title, ...children) {
  return h("section.card", {}, h("h2", {}, title), ...children);
}

/**
 * A sentence of the report, in which backticks mark code.
 * @param {string} text
 */
export function sentence(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));
}

/** @param {Run} run */
export function cutNote({ lines, lineTotal }) {
  const note = `To stay small, this page has the best ${thousands(lines.length)} of ${counted(lineTotal, "suspect line")}.`;
  return lineTotal > lines.length && h("p.advice", {}, note, " report.json has them all.");
}

/**
 * @param {Run} run
 * @param {number} count
 */
export function times(run, count) {
  return run.hasCounts ? `${thousands(count)}×` : "";
}

/** @param {Test} test */
export function kindMark(test) {
  const name = KINDS.get(test.kind);
  return h(`span.mark.${test.kind}`, { title: name, role: "img", "aria-label": name }, KIND_MARKS.get(test.kind) ?? "–");
}

/**
 * The link covers the row, except for its code and detail, which can be selected.
 * @param {{href: string, lead?: HTMLElement, name: Child, figure?: string}} parts
 * @param {...Child} below
 */
export function linkRow({ href, lead, name, figure }, ...below) {
  return h("div.row", {}, lead, h("span.body", {}, h("a.name", { href }, name), ...below), h("span.figure", {}, figure));
}

/**
 * @param {Test} test
 * @param {string} [figure] stands in place of the detail
 */
export function testRow(test, figure) {
  const detail = test.message ?? test.luck;
  const displayName = test.declaration?.display_name;
  return linkRow(
    { href: testLink(test), lead: kindMark(test), name: [test.label, qualifierTag(test.qualifier)], figure },
    displayName && h("span.detail", {}, displayName),
    figure === undefined && (differenceList(test) ?? (detail && h("span.detail", {}, detail))),
  );
}

/**
 * An entry of a `dl.facts`.
 * @param {string} name
 * @param {Child} value
 */
export function fact(name, value) {
  return [h("dt", {}, name), h("dd", {}, h("code", {}, value))];
}

/** @param {Test} test */
export function differenceList({ cc_difference: difference }) {
  if (!difference) return undefined;
  const { method, with: changed, without } = difference;
  return h("dl.facts.detail", {}, fact("In", method), fact("With the change", changed), fact("Without it", without));
}

/**
 * @param {Run} run
 * @param {Spot & {source?: string}} spot
 */
export function snippet(run, { file, line, source }) {
  const whole = run.sources.get(file);
  const tokens = whole === undefined ? source && tokenize(source)[0] : tokenize(whole)[line - 1];
  return tokens && h("span.snippet", {}, coloured(tokens));
}

/**
 * @param {Run} run
 * @param {Line} line
 * @param {string} [figure] stands in place of the score, and of the reasons
 */
export function lineRow(run, line, figure) {
  const name = [placeName(run, line), h("span.method", {}, ` ${line.method ?? ""}`), changedTag(line)];
  return linkRow(
    { href: lineLink(line), lead: rankLabel(line), name, figure: figure ?? line.figure },
    snippet(run, line),
    figure === undefined && line.reasons && h("span.detail", {}, line.reasons.join(" · ")),
  );
}

/**
 * For a line that is no suspect.
 * @param {Run} run
 * @param {Spot} spot
 */
export function plainLineRow(run, spot) {
  return linkRow({ href: lineLink(spot), lead: h("span.rank", {}), name: placeName(run, spot) }, snippet(run, spot));
}

/** @param {string[]} reasons */
export function reasonList(reasons) {
  return h("ul.reasons", {}, reasons.map((reason) => h("li", {}, reason)));
}

/**
 * A link to a place, if the page can show it.
 * @param {Run} run
 * @param {Spot} spot
 */
export function placeLink(run, spot) {
  const href = run.files.has(spot.file) && lineLink(spot);
  return h(href ? "a" : "span", { href, title: spot.file }, placeName(run, spot));
}

/**
 * @param {Run} run
 * @param {number} finding
 */
export function certaintyBadge(run, finding) {
  return h(`span.badge.${run.report.findings[finding].certainty}`, {}, run.words.labels[finding].certainty);
}
