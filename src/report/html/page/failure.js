// Why a test failed or was skipped: its whole message, the line of the test, and its stack trace.

import { h } from "./dom.js";
import { editorLinks } from "./editors.js";
import { card, fact, placeLink, snippet } from "./parts.js";
import { lineLink } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Test, Value } from "./types.js" */

const FRAME = /^\s*at (?:\S*\/)?([^(]+)\(([^:()]+):(\d+)\)/;

/**
 * @param {Run} run
 * @param {Test} test
 */
export function failureDetails(run, test) {
  const at = test.failed_at;
  const place = at && h("p.advice", {}, placeLink(run, at), editorLinks(run, at), snippet(run, at));
  const { text = [test.message], expected, actual, root_cause: rootCause } = test.failure ?? {};
  const message = text.join("\n");
  const value = (/** @type {Value} */ { before, differs, after }) => [before, differs && h("mark", {}, differs), after];
  const facts = [
    expected && fact("Expected", value(expected)),
    actual && fact("But was", value(actual)),
    rootCause && fact("Root cause", rootCause),
  ];
  const list = facts.some(Boolean) && h("dl.facts", {}, facts.flat());
  return h(`div.failure.${test.kind}`, {}, message && h("pre.message", {}, message), list, place);
}

/**
 * @param {Run} run
 * @param {Test} test
 */
export function traceCard(run, test) {
  if (test.is_trace_cut) {
    return card("Stack trace", h("p.advice", {}, "To stay small, this page leaves this trace out. report.json has it."));
  }
  const frame = (/** @type {string} */ text) => {
    const [, method, name, number] = FRAME.exec(text) ?? [];
    if (!method) return `${text}\n`;
    const path = [...method.split(".").slice(0, -2), name].join("/");
    const [file, line] = run.frames[test.index]?.[`${path}:${number}`] ?? [];
    const href = run.files.has(file) && lineLink({ file, line });
    return h(href ? "a" : "span.quiet", { href }, `${text}\n`);
  };
  return test.trace?.includes("\n") && card("Stack trace", h("pre.trace", { tabindex: "0" }, test.trace.split(/\r?\n/).map(frame)));
}
