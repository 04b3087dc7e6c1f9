// The pieces that several views share.

import { KINDS } from "./data.js";
import { counted, h, percent, thousands } from "./dom.js";
import { coloured, tokenize } from "./highlight.js";
import { lineLink, testLink } from "./route.js";

/** @import { Line, Run, Test } from "./data.js" */
/** @import { Child } from "./dom.js" */

const KIND_MARKS = new Map([["failed", "✕"], ["lucky", "!"], ["flaky", "~"], ["ignored", "✕"], ["passed", "✓"]]);

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {{file: string, line: number}} line */
export function place(line) {
  return `${fileName(line.file)}:${line.line}`;
}

/** @param {Line} line */
export function rankLabel(line) {
  const title = line.tied > 1 ? `${counted(line.tied, "line")} tie at this rank` : undefined;
  return h("span.rank", { title }, `${thousands(line.rank)}${line.tied > 1 ? "=" : ""}`);
}

/**
 * @param {Run} run
 * @param {Pick<Line, "score" | "probability">} line
 */
export function scoreLabel(run, line) {
  if (run.report.cause_elsewhere) return "";
  if (line.probability !== undefined) return percent(line.probability);
  return line.score >= 1e12 ? "max" : line.score.toFixed(Math.abs(line.score) >= 100 ? 0 : 3);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function card(title, ...children) {
  return h("section.card", {}, h("h2", {}, title), ...children);
}

/** @param {Test} test */
export function kindMark(test) {
  const name = KINDS.get(test.kind);
  return h(`span.mark.${test.kind}`, { title: name, role: "img", "aria-label": name }, KIND_MARKS.get(test.kind) ?? "–");
}

/**
 * @param {Run} run
 * @param {Test} test
 * @param {string} [figure] stands in place of the CC probability, and of the detail
 */
export function testRow(run, test, figure) {
  const suspect = run.lines[test.cc_lines?.[0] ?? -1];
  const detail = figure === undefined && (test.message ?? (suspect && `ran ${place(suspect)}`));
  return h(
    "a.row",
    { href: testLink(test) },
    kindMark(test),
    h("span.body", {}, h("span.name", {}, test.label), detail && h("span.detail", {}, detail)),
    h("span.figure", {}, figure ?? (test.cc && percent(test.cc_probability))),
  );
}

/**
 * @param {Run} run
 * @param {Line} line
 * @param {string} [figure] stands in place of the score, and of the reasons
 */
export function lineRow(run, line, figure) {
  const source = tokenize(run.sources.get(line.file) ?? "")[line.line - 1];
  const known = run.sources.has(line.file) ? source : line.source && tokenize(line.source)[0];
  return h(
    "a.row",
    { href: lineLink(line), title: `${line.file}:${line.line}` },
    rankLabel(line),
    h(
      "span.body",
      {},
      h("span", {}, h("span.name", {}, place(line)), h("span.quiet", {}, ` ${line.method ?? ""}`), changedTag(line)),
      known && h("span.snippet", {}, coloured(known)),
      figure === undefined && line.reasons && h("span.detail", {}, line.reasons.join(" · ")),
    ),
    h("span.figure", {}, figure ?? scoreLabel(run, line)),
  );
}

/** @param {Line} line */
export function changedTag(line) {
  return line.changed && h("span.tag", {}, "changed");
}

/** @param {Line} line */
export function reasonList(line) {
  const ran = `run by ${thousands(line.failing)} failing and ${counted(line.passing, "passing test")}`;
  return h("ul.reasons", {}, (line.reasons ?? [ran]).map((reason) => h("li", {}, reason)));
}

/**
 * Lines `from` to `to` of a file with the heat gutter. Without its source, the suspect lines alone.
 * @param {Run} run
 * @param {string} file
 * @param {number} selected
 */
export function listing(run, file, selected, from = 1, to = Infinity) {
  const suspects = new Map(run.linesByFile.get(file)?.map((line) => [line.line, line]));
  const source = run.sources.get(file);
  const tokens = source === undefined ? undefined : tokenize(source);
  const numbers = tokens ? tokens.map((_, at) => at + 1) : [...suspects.keys()].sort((a, b) => a - b);
  const hunks = run.changes.get(file) ?? [];
  const row = (/** @type {number} */ number) => {
    const line = suspects.get(number);
    const isChanged = hunks.some(([start, added]) => number >= start && number < start + added);
    const followsDeletion = hunks.some(([start, added]) => added === 0 && start === number);
    const title = (isChanged && "Changed") || (followsDeletion && "Lines were deleted above");
    return h(
      `${line ? "a" : "div"}.code-line.${number === selected ? "selected" : ""}`,
      { href: line && lineLink(line), style: line && `--heat:${run.heat(line).toFixed(3)}`, "data-line": String(number) },
      h("span.heat", {}, line && line.rank <= 99 && run.heat(line) > 0.15 && (scoreLabel(run, line) || `#${line.rank}`)),
      h("span.line-number", {}, String(number)),
      h(`span.change.${isChanged ? "added" : ""}`, { title }, (isChanged && "+") || (followsDeletion && "−")),
      tokens ? coloured(tokens[number - 1]) : h("code.quiet", {}, line?.method ?? ""),
    );
  };
  const rows = numbers.filter((number) => number >= from && number <= to).map(row);
  return h("div.listing", {}, h("div", {}, rows));
}
