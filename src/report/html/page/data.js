// Unpacks the run that payload.rs packed.

import { blame } from "./blame.js";
import { fileName, grouped, qualifiers } from "./names.js";

/** @import { Line, Payload, Test, TestResult } from "./types.js" */

/** The kinds of test, most telling first, with their names. */
export const KINDS = new Map([
  ["failed", "Failed"],
  ["lucky", "Passed by luck"],
  ["exposed", "May be lucky"],
  ["flaky", "Flaky"],
  ["ignored", "Known red"],
  ["passed", "Passed"],
  ["skipped", "Skipped"],
]);

export class Run {
  /**
   * @param {Payload} payload
   * @param {Uint8Array} packedCounts
   */
  constructor(payload, packedCounts) {
    this.report = payload.report;
    this.words = payload.words;
    this.checkout = payload.checkout;
    this.frames = payload.frames;
    this.lineTotal = payload.line_total;
    this.lines = payload.lines;
    const { suspects, stops } = blame(payload);
    /** The lines in the order of the page. */
    this.suspects = suspects;
    /** What "next" goes through: the findings' places, and then the other suspects. */
    this.stops = stops;
    this.linesByFile = grouped(this.suspects, (line) => line.file);
    /** The lines before this one have counts for every test. */
    this.covered = payload.covered;
    this.hasCounts = payload.has_counts;
    /** By test, how many of all the suspect lines it ran, whether the page has them or not. */
    this.linesRun = payload.lines_run;
    this.furtherLines = new Map(payload.further_lines);
    this.sources = new Map(Object.entries({ ...payload.test_sources, ...payload.sources }));
    this.changes = new Map(Object.entries(payload.changes));
    this.tests = wholeTests(payload);
    this.counts = unpackCounts(packedCounts, this.tests.length * this.covered);
    const order = [...KINDS.keys()];
    this.sortedTests = [...this.tests].sort(
      (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind) || b.cc_probability - a.cc_probability,
    );
    const places = this.report.findings.flatMap((finding) => finding.places);
    /** The files that the Source view can show, best first. */
    this.files = new Set([...this.stops.map((stop) => stop.file), ...this.sources.keys()]);
    const found = [...places, ...this.lines].filter((place) => place.in_repository);
    /** The files that were found in the checkout. */
    this.onDisk = new Set([...found, ...Object.values(payload.declarations)].map((place) => place.file));
    this.fileQualifiers = qualifiers(new Set([...this.files, ...this.onDisk]), fileName, (file) => file.split("/"));
  }

  /** @param {string} base64 */
  static async unpack(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const buffer = await new Response(stream).arrayBuffer();
    const end = 4 + new DataView(buffer).getUint32(0, true);
    const json = new TextDecoder().decode(buffer.slice(4, end));
    return new Run(JSON.parse(json), new Uint8Array(buffer, end));
  }

  /** @param {string} kind */
  testsOf(kind) {
    return this.sortedTests.filter((test) => test.kind === kind);
  }

  /**
   * How often a test ran one of the covered lines.
   * @param {Test} test
   * @param {Line} line
   */
  count(test, line) {
    return this.counts[test.index * this.covered + line.index];
  }

  /**
   * The tests that ran a line. Past the covered lines, only failing ones are known.
   * @param {Line} line
   */
  runsOf(line) {
    const further = (/** @type {Test} */ test) =>
      this.furtherLines.get(test.index)?.find(([index]) => index === line.index)?.[1] ?? 0;
    const countIn = (/** @type {Test} */ test) => (line.index < this.covered ? this.count(test, line) : further(test));
    return this.sortedTests.map((test) => ({ test, count: countIn(test) })).filter((run) => run.count > 0);
  }

  /**
   * The suspect lines that a test ran, best first.
   * @param {Test} test
   */
  linesOf(test) {
    const covered = this.lines.slice(0, this.covered).map((line) => ({ line, count: this.count(test, line) }));
    const further = (this.furtherLines.get(test.index) ?? []).map(([at, count]) => ({ line: this.lines[at], count }));
    return [...covered, ...further].filter((hit) => hit.count > 0).sort((a, b) => a.line.position - b.line.position);
  }
}

/**
 * @param {Payload} payload
 * @returns {Test[]}
 */
function wholeTests(payload) {
  const tests = payload.tests.map((row, index) => {
    const test = Array.isArray(row)
      ? { class: row[0], name: row[1], cc_probability: row[2], module: row[3] ?? undefined, outcome: "passed" }
      : row;
    const simpleClass = test.class.slice(test.class.lastIndexOf(".") + 1).replaceAll("$", ".");
    const label = simpleClass ? `${simpleClass}.${test.name}` : test.name;
    return { ...test, index, label, kind: kindOf(test), declaration: payload.declarations[index] };
  });
  const home = (/** @type {Test} */ test) => [test.module ?? "", test.class.replace(/\.?[^.]*$/, "")].filter(Boolean);
  const namesakes = qualifiers(tests, (test) => test.label, home);
  return tests.map((test) => ({ ...test, qualifier: namesakes.get(test) }));
}

/** @param {TestResult} test */
function kindOf(test) {
  if (test.cc_kind === "unnoticed") return "lucky";
  if (test.cc && !test.cc_kind) return "exposed";
  return test.ignored ? "ignored" : test.outcome;
}

/**
 * @param {Uint8Array} bytes
 * @param {number} size
 */
function unpackCounts(bytes, size) {
  const counts = new Float64Array(size);
  let [index, scale] = [0, 1];
  for (let at = 0; at < bytes.length; at++) {
    counts[index] += (bytes[at] & 0x7f) * scale;
    if (bytes[at] & 0x80) {
      scale *= 0x80;
    } else {
      scale = 1;
      index++;
    }
  }
  return counts;
}
