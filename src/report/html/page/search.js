// Finds lines and tests by their text, and by their names as Maven, Gradle, IDEs and stack traces print them.

import { counted, h, paged } from "./dom.js";
import { card, cutNote, lineRow, plainLineRow, testRow } from "./parts.js";

/** @import { Run } from "./data.js" */
/** @import { Test } from "./types.js" */

/**
 * @typedef {object} Entry
 * @property {string} text what any word may match
 * @property {() => string} places what a word such as `Item:23` may match besides
 * @property {() => HTMLElement} row
 */

/** @type {{lines: Entry[], tests: Entry[]} | undefined} built at the first search */
let searchIndex;

/**
 * @param {Run} run
 * @param {string} query
 */
export function searchView(run, query) {
  searchIndex ??= { lines: lineEntries(run), tests: run.sortedTests.map((test) => testEntry(run, test)) };
  const matchers = queryWords(query).map(matcher);
  const results = (/** @type {Entry[]} */ entries, /** @type {string} */ noun) => {
    const found = entries.filter((entry) => matchers.every((matches) => matches(entry)));
    return card(counted(found.length, noun), paged(h("div", {}), found, (entry) => entry.row(), 20));
  };
  const lines = results(searchIndex.lines, "line");
  lines.append(cutNote(run) || "");
  return [h("div.columns", {}, lines, results(searchIndex.tests, "test"))];
}

/** @param {string} query */
function queryWords(query) {
  const bare = query.replace(/^\[ERROR\]|^at (\S*\/)?(?=\S+\()|\bFAILED$| » /g, " ");
  return folded(bare).split(/[\s#()>]+|::|(?<=\d)->/).filter(Boolean);
}

/**
 * A nested class is printed with `$` or with a dot.
 * @param {string} text
 */
function folded(text) {
  return text.toLowerCase().replaceAll("$", ".");
}

/**
 * @param {string} word
 * @returns {(entry: Entry) => boolean}
 */
function matcher(word) {
  if (!/:\d+$/.test(word)) return (entry) => entry.text.includes(word);
  // A line number matches as a whole: 23 is not 230.
  const endsWithNumber = (/** @type {string} */ text) => text.split(word).slice(1).some((rest) => !/^\d/.test(rest));
  return (entry) => endsWithNumber(entry.text) || endsWithNumber(folded(entry.places()));
}

/**
 * The suspects, and then the other lines of the files that the page holds.
 * @param {Run} run
 * @returns {Entry[]}
 */
function lineEntries(run) {
  const texts = new Map([...run.sources].map(([file, source]) => [file, source.split(/\r\n?|\n/)]));
  const dotted = (/** @type {string} */ file) => file.replace(/\.\w+$/, "").replaceAll("/", ".");
  const suspects = run.suspects.map((line) => {
    const method = `${dotted(line.file).replace(/[^.]*$/, "")}${line.method ?? ""}`;
    const names = [line.file, dotted(line.file), method].map((name) => `${name}:${line.line}`);
    const text = texts.get(line.file)?.[line.line - 1] ?? line.source;
    return { text: folded([...names, text].join(" ")), places: () => "", row: () => lineRow(run, line) };
  });
  const others = [...texts].flatMap(([file, lines]) => {
    const ranked = new Set(run.linesByFile.get(file)?.map((line) => line.line));
    const names = [file, dotted(file)];
    const entry = (/** @type {string} */ text, /** @type {number} */ at) => ({
      text: folded(text),
      places: () => names.map((name) => `${name}:${at + 1}`).join(" "),
      row: () => plainLineRow(run, { file, line: at + 1 }),
    });
    return lines.map(entry).filter((_, at) => !ranked.has(at + 1));
  });
  return [...suspects, ...others];
}

/**
 * @param {Run} run
 * @param {Test} test
 * @returns {Entry}
 */
function testEntry(run, test) {
  const name = `${test.class}.${test.name}`;
  const frames = () => (test.trace ?? "").replace(/\((\w+)(\.\w+)(:\d+)\)/g, "$3 $1$3 $1$2$3");
  return {
    text: folded([name, test.declaration?.display_name, test.module, test.message].join(" ")),
    places: () => `${test.failed_at ? `${name}:${test.failed_at.line}` : ""} ${frames()}`,
    row: () => testRow(test),
  };
}
