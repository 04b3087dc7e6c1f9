// A file with its heat gutter, and what is known of the selected line.

import { counted, h, paged, thousands } from "./dom.js";
import { card, changedTag, fileName, listing, place, rankLabel, reasonList, scoreLabel, testRow } from "./parts.js";
import { lineLink } from "./route.js";

/** @import { Line, Run } from "./data.js" */
/** @import { Route } from "./route.js" */

/**
 * @param {Run} run
 * @param {Route} route
 */
export function sourceView(run, route) {
  const inFile = run.linesByFile.get(route.file ?? "") ?? run.linesByFile.get(run.lines[0].file) ?? [];
  const { file } = inFile[0];
  const number = Number(route.line) || inFile[0].line;
  const line = inFile.find((known) => known.line === number);
  const missing = !run.sources.has(file) && h("p.advice", {}, "The source is not in this report. These are its suspect lines.");
  const code = h("section.card.file", {}, h("header", {}, filePicker(run, file), h("span.quiet", {}, file)), missing);
  code.append(listing(run, file, number));
  const panel = line ? linePanel(run, line) : [card(`Line ${number}`, h("p.advice", {}, "No failing test ran this line."))];
  return [h("div.columns", {}, code, h("div.stack", {}, panel))];
}

/**
 * @param {Run} run
 * @param {string} current
 */
function filePicker(run, current) {
  const option = (/** @type {Line[]} */ [best]) =>
    h("option", { value: lineLink(best), selected: best.file === current && "" }, `${fileName(best.file)} (rank ${best.rank})`);
  const picker = h("select", { "aria-label": "File" }, [...run.linesByFile.values()].map(option));
  picker.addEventListener("change", () => {
    location.hash = /** @type {HTMLSelectElement} */ (picker).value;
  });
  return picker;
}

/**
 * @param {Run} run
 * @param {Line} line
 */
function linePanel(run, line) {
  const runs = run.runsOf(line);
  const row = (/** @type {(typeof runs)[0]} */ { test, count }) => testRow(run, test, `${thousands(count)}×`);
  const partial =
    line.index >= run.covered &&
    h("p.advice", {}, `To stay small, this report lists passing tests for its best ${counted(run.covered, "line")} only.`);
  const title = h("span.body", {}, h("span", {}, h("b", {}, place(line)), changedTag(line)), h("span.detail", {}, line.method));
  return [
    h("section.card", {}, h("div.row", {}, rankLabel(line), title, h("span.figure", {}, scoreLabel(run, line))), reasonList(line)),
    card("Tests that ran it, and how often", partial, paged(h("div.runs", {}), runs, row, 12)),
  ];
}
