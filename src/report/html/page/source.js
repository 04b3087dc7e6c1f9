// A file with its heat gutter, and what is known of the selected line.

import { covers } from "./blame.js";
import { counted, h, paged, thousands } from "./dom.js";
import { editorLinks } from "./editors.js";
import { excerpt, listing } from "./listing.js";
import { fileName } from "./names.js";
import { card, certaintyBadge, changedTag, cutNote, placeName, rankLabel, reasonList, sentence, testRow, times } from "./parts.js";
import { lineLink } from "./route.js";

/** @import { Run } from "./data.js" */
/** @import { Route } from "./route.js" */
/** @import { Line, Spot } from "./types.js" */

/**
 * @param {Run} run
 * @param {Route} route
 */
export function sourceView(run, route) {
  const spot = selectedSpot(run, route);
  const { file } = spot;
  if (!run.files.has(file)) {
    const advice = h("p.advice", {}, `This page does not have ${file}.`);
    return [card("No such file", advice, cutNote(run), h("p.advice", {}, filePicker(run, file)))];
  }
  const step = (/** @type {string} */ name, /** @type {number} */ by) => {
    const stop = neighbour(run, route, by);
    return h("a.chip", { href: stop && lineLink(stop), "data-key": name, tabindex: "0", "aria-disabled": !stop && "true" }, name);
  };
  const steps = run.stops.length > 1 && h("nav.steps", { "aria-label": "Suspects" }, step("Previous", -1), step("Next", 1));
  const header = h("header", {}, filePicker(run, file), h("span.quiet", {}, file), steps);
  const line = run.linesByFile.get(file)?.find((known) => known.line === spot.line);
  const panel = [findingNotes(run, spot), line ? linePanel(run, line) : otherLineCard(run, spot)].flat();
  return [h("div.columns", {}, h("section.card.file", {}, header, fileBody(run, spot)), h("div.stack", {}, panel))];
}

/**
 * @param {Run} run
 * @param {Route} route
 * @returns {Spot}
 */
function selectedSpot(run, { file = [...run.files][0], line }) {
  return { file, line: Number(line) || (run.stops.find((stop) => stop.file === file)?.line ?? 1) };
}

/**
 * The suspect before or after the one on screen. From anywhere else, the first.
 * @param {Run} run
 * @param {Route} route
 * @param {number} step
 * @returns {Spot | undefined}
 */
export function neighbour(run, route, step) {
  const spot = route.view === "source" ? selectedSpot(run, route) : undefined;
  const at = run.stops.findIndex(({ file, line }) => file === spot?.file && line === spot.line);
  return run.stops[at < 0 ? 0 : at + step];
}

/**
 * @param {Run} run
 * @param {Spot} spot
 */
function fileBody(run, { file, line }) {
  if (run.sources.has(file)) return listing(run, file, line);
  const missing = "The source is not in this report.";
  if (run.linesByFile.has(file)) return [h("p.advice", {}, missing, " These are its suspect lines."), listing(run, file, line)];
  const places = run.report.findings.flatMap((finding) => finding.places).filter((place) => place.file === file);
  return [h("p.advice", {}, missing), ...places.map((place) => excerpt(place, true))];
}

/**
 * @param {Run} run
 * @param {string} current
 */
function filePicker(run, current) {
  const option = (/** @type {string} */ file) => {
    const qualifier = run.fileQualifiers.get(file);
    return h("option", { value: file, selected: file === current && "" }, fileName(file), qualifier && ` (${qualifier})`);
  };
  const prompt = !run.files.has(current) && h("option", { disabled: "", selected: "" }, "Choose a file");
  const picker = h("select", { "aria-label": "File", "data-key": "picker" }, prompt, [...run.files].map(option));
  picker.addEventListener("change", () => {
    location.hash = lineLink(selectedSpot(run, { file: /** @type {HTMLSelectElement} */ (picker).value }));
  });
  return picker;
}

/**
 * What re-running has shown of this line. That a failure is older shows nothing of any line.
 * @param {Run} run
 * @param {Spot} spot
 */
function findingNotes(run, spot) {
  return run.report.findings.map(({ kind, certainty, title, places }, at) => {
    const isHere = certainty !== "guess" && kind !== "older" && places.some((place) => covers(place, spot));
    const header = h("header", {}, h("div", {}, certaintyBadge(run, at)), h("p", {}, sentence(title)));
    return isHere && h(`section.card.finding.${certainty}`, {}, header);
  });
}

/**
 * @param {Run} run
 * @param {Spot} spot
 */
function otherLineCard(run, spot) {
  const cut = cutNote(run);
  const why = cut ? "This line is not among them." : "This line is not ranked. Only production code that a failing test ran is.";
  return card(`Line ${spot.line}`, cut, h("p.advice", {}, why), h("p.advice", {}, editorLinks(run, spot)));
}

/**
 * @param {Run} run
 * @param {Line} line
 */
function linePanel(run, line) {
  const runs = run.runsOf(line);
  const listed = (/** @type {string} */ outcome) => runs.filter(({ test }) => test.outcome === outcome && !test.ignored).length;
  const all = `${thousands(line.failing)} failing and ${counted(line.passing, "passing test")}`;
  const [failing, passing] = [listed("failed"), listed("passed")];
  const cut = `It was run by ${all}. To stay small, this page lists ${thousands(failing)} failing and ${thousands(passing)} passing.`;
  const isCut = line.index >= run.covered && (failing < line.failing || passing < line.passing);
  const name = h("span", {}, h("b", {}, placeName(run, line)), changedTag(line));
  const title = h("span.body", {}, name, h("span.detail", {}, line.method, editorLinks(run, line)));
  const heading = h("div.row", {}, rankLabel(line), title, h("span.figure", {}, line.figure));
  const rows = paged(h("div.runs", {}), runs, ({ test, count }) => testRow(test, times(run, count)), 12);
  return [
    h("section.card.line", {}, heading, reasonList(line.reasons ?? [`run by ${all}`])),
    card(run.hasCounts ? "Tests that ran it, and how often" : "Tests that ran it", isCut && h("p.advice", {}, cut), rows),
  ];
}
