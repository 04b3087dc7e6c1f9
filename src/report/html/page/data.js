// Unpacks the run that payload.rs packed.

/**
 * @typedef {object} Line
 * @property {number} index
 * @property {string} file
 * @property {number} line
 * @property {number} score
 * @property {number} rank
 * @property {number} tied
 * @property {number} [probability]
 * @property {string} [method]
 * @property {boolean} [changed]
 * @property {number} failing
 * @property {number} passing
 * @property {Record<string, [number, number]>} ranks
 * @property {string} [source]
 * @property {string[]} [reasons]
 */

/**
 * @typedef {object} Test
 * @property {number} index
 * @property {string} label
 * @property {string} kind its outcome, or `lucky`, or `ignored`
 * @property {string} class
 * @property {string} name
 * @property {string} outcome
 * @property {string} [module]
 * @property {boolean} [cc]
 * @property {number} cc_probability
 * @property {number[]} [cc_lines]
 * @property {boolean} [ignored]
 * @property {string} [message]
 * @property {string} [trace]
 * @property {{file: string, line: number, source: string}} [failed_at]
 */

/**
 * @typedef {object} Report
 * @property {string} generator
 * @property {string} status
 * @property {string} headline
 * @property {string[]} cautions
 * @property {boolean} cause_elsewhere
 * @property {string[]} notices
 * @property {string} ranker
 * @property {string} detector
 * @property {string} change
 * @property {string | null} commit
 * @property {number} shown
 * @property {{name: string, score: number, best_line: number}[]} methods
 * @property {{tests: number[], lines: Line[]}[]} groups
 */

/**
 * @typedef {object} Payload
 * @property {Report} report
 * @property {number} line_total
 * @property {Line[]} lines
 * @property {(Test | [string, string, number])[]} tests
 * @property {[string, string][]} sources
 * @property {[string, [number, number][]][]} changes
 * @property {number} covered
 * @property {[number, [number, number][]][]} further_lines
 */

/** The kinds of test, most telling first, with their names. */
export const KINDS = new Map([
  ["failed", "Failed"],
  ["lucky", "Passed by luck"],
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
    this.lineTotal = payload.line_total;
    this.lines = payload.lines;
    /** The lines before this one have counts for every test. */
    this.covered = payload.covered;
    this.furtherLines = new Map(payload.further_lines);
    this.sources = new Map(payload.sources);
    this.changes = new Map(payload.changes);
    this.tests = payload.tests.map(wholeTest);
    this.counts = unpackCounts(packedCounts, this.tests.length * this.covered);
    const order = [...KINDS.keys()];
    this.sortedTests = [...this.tests].sort(
      (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind) || b.cc_probability - a.cc_probability,
    );
    /** @type {Map<string, Line[]>} best first, as are the files */
    this.linesByFile = new Map();
    for (const [index, line] of this.lines.entries()) {
      line.index = index;
      const known = this.linesByFile.get(line.file);
      if (known) known.push(line);
      else this.linesByFile.set(line.file, [line]);
    }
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
    return [...covered, ...further].filter((hit) => hit.count > 0).sort((a, b) => a.line.index - b.line.index);
  }

  /**
   * From 0 to 1. Probabilities fall off so quickly that the square root shows them better.
   * @param {Line} line
   */
  heat(line) {
    const best = this.lines[0].probability;
    if (best && line.probability !== undefined) return Math.min(1, Math.sqrt(line.probability / best));
    return 1 / Math.sqrt(line.rank + (line.tied - 1) / 4);
  }
}

/**
 * @param {Test | [string, string, number]} row
 * @param {number} index
 * @returns {Test}
 */
function wholeTest(row, index) {
  /** @type {Omit<Test, "index" | "label" | "kind">} */
  const test = Array.isArray(row) ? { class: row[0], name: row[1], cc_probability: row[2], outcome: "passed" } : row;
  const simpleClass = test.class.slice(test.class.lastIndexOf(".") + 1).replaceAll("$", ".");
  const label = simpleClass ? `${simpleClass}.${test.name}` : test.name;
  const kind = (test.cc && "lucky") || (test.ignored && "ignored") || test.outcome;
  return { ...test, index, label, kind };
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
