// Code with its gutter: a part of a file, or the excerpt or diff that a finding brings.

import { h } from "./dom.js";
import { coloured, tokenize } from "./highlight.js";
import { lineLink } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Place } from "./types.js" */

const SIGNS = new Map([["added", "+"], ["removed", "−"], ["after-deletion", "−"]]);
const SIGN_TITLES = new Map([["added", "Changed"], ["removed", "Removed"], ["after-deletion", "Lines were deleted above"]]);

/**
 * Only the gutter is a link, so that the code can be selected.
 * @param {{number?: number, href?: string, heat?: number, figure?: string, edit?: string, style?: string}} gutter
 * @param {HTMLElement} code
 */
function codeLine({ number, href, heat, figure, edit = "", style = "" }, code) {
  const indentation = code.textContent?.match(/^\s*/)?.[0].replaceAll("\t", "    ").length;
  code.style.setProperty("--indentation", `${indentation}ch`);
  return h(
    `div.code-line.${style}`,
    { "data-line": number?.toString() },
    h(
      `${href ? "a" : "span"}.gutter`,
      { href },
      h("span.heat", { style: heat !== undefined && `--heat:${heat.toFixed(3)}` }, figure),
      h("span.line-number", {}, number?.toString()),
    ),
    h(`span.change.${edit}`, { title: SIGN_TITLES.get(edit) }, SIGNS.get(edit)),
    code,
  );
}

/**
 * Lines `from` to `to` of a file. Without its source, the suspect lines alone.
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
    const gutter = {
      number,
      href: line && lineLink(line),
      heat: line?.heat,
      figure: line && line.heat > 0.15 ? line.figure : undefined,
      edit: (isChanged && "added") || (followsDeletion && "after-deletion") || "",
      style: number === selected ? "selected" : "",
    };
    return codeLine(gutter, tokens ? coloured(tokens[number - 1]) : h("code.quiet", {}, line?.source ?? line?.method));
  };
  const rows = numbers.filter((number) => number >= from && number <= to).map(row);
  return h(`div.listing.${suspects.size ? "" : "cold"}`, { "data-key": file, tabindex: "-1" }, h("div", {}, rows));
}

/**
 * @param {Place} place
 * @param {boolean} withContext
 */
export function excerpt({ file, code = [], is_diff: isDiff }, withContext) {
  const shown = code.filter(({ role }) => withContext || role !== "context");
  const hasFigures = shown.some(({ figure }) => figure);
  const row = (/** @type {(typeof shown)[0]} */ { role, line, text, figure }) => {
    const href = line ? lineLink({ file, line }) : undefined;
    const gutter = { number: line, href, figure, edit: isDiff && SIGNS.has(role) ? role : "", style: role };
    return codeLine(gutter, coloured(tokenize(text)[0]));
  };
  return shown.length > 0 && h(`div.listing.excerpt.${hasFigures ? "" : "cold"}`, {}, h("div", {}, shown.map(row)));
}
