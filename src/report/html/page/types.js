// The shape of what payload.rs packs. docs/reports.md describes the fields that report.json has too.

/** @typedef {{file: string, line: number}} Spot */

/**
 * @typedef {object} Ranked
 * @property {number} score
 * @property {number} rank
 * @property {number} tied
 * @property {number} [probability]
 * @property {string[]} [reasons]
 */

/**
 * @typedef {object} LineFacts
 * @property {number} index in the whole run's ranking
 * @property {number} position among the suspects in the order of the page
 * @property {string} figure its probability or score, or nothing where that would mislead
 * @property {number} heat from 0 to 1
 * @property {number} [finding] the one that it is ranked for, if there are several
 * @property {string} [method]
 * @property {boolean} [changed]
 * @property {boolean} in_repository
 * @property {number} failing
 * @property {number} passing
 * @property {Record<string, [number, number]>} ranks
 * @property {string} [source]
 */

/** @typedef {Spot & Ranked & LineFacts} Line */

/** @typedef {{before: string, differs: string, after: string}} Value */

/**
 * @typedef {object} TestResult
 * @property {string} class
 * @property {string} name
 * @property {string} outcome
 * @property {string} [module]
 * @property {boolean} [cc]
 * @property {number} cc_probability
 * @property {boolean} [cc_known]
 * @property {string} [cc_kind]
 * @property {string} [luck]
 * @property {{method: string, with: string, without: string}} [cc_difference]
 * @property {number[]} [cc_lines]
 * @property {boolean} [ignored]
 * @property {string} [message]
 * @property {{text: string[], expected?: Value, actual?: Value, root_cause?: string}} [failure]
 * @property {string} [trace]
 * @property {boolean} [is_trace_cut]
 * @property {Spot & {source: string}} [failed_at]
 */

/**
 * @typedef {object} TestFacts
 * @property {number} index
 * @property {string} label
 * @property {string} kind a key of `KINDS`
 * @property {string} [qualifier] what tells it from its namesakes
 * @property {Spot & {display_name?: string}} [declaration]
 */

/** @typedef {TestResult & TestFacts} Test */

/**
 * @typedef {object} Place
 * @property {string} file
 * @property {number} line
 * @property {number} [end]
 * @property {number} focus
 * @property {boolean} in_repository
 * @property {number} [probability]
 * @property {string} [method]
 * @property {string[]} [reasons]
 * @property {{role: string, line?: number, text: string, figure?: string}[]} [code]
 * @property {boolean} [is_diff]
 */

/**
 * @typedef {object} Finding
 * @property {string} kind
 * @property {string} certainty
 * @property {number[]} tests
 * @property {string} title
 * @property {string[]} statements
 * @property {string} places_heading
 * @property {Place[]} places
 * @property {string} [more_places]
 * @property {number[]} [after]
 * @property {number[]} [relying]
 * @property {string} [patch]
 * @property {string} [rerun]
 * @property {number} [seconds]
 * @property {number} [trials]
 * @property {{condition: string, passed: number, failed: number, other: number}[]} [experiments]
 */

/**
 * @typedef {object} Report
 * @property {string} generator
 * @property {string} status
 * @property {string} headline
 * @property {Finding[]} findings
 * @property {boolean} cause_elsewhere
 * @property {string[]} notices
 * @property {string} ranker
 * @property {string} detector
 * @property {string} [build_root]
 * @property {{title: string, statements: string[], listed: {test: number}[]}} [luck]
 * @property {string | null} commit
 * @property {{name: string, score: number, best_line: number}[]} methods
 */

/**
 * @typedef {object} Words
 * @property {{certainty: string, rerun: string}[]} labels by finding
 * @property {string[]} general_cautions
 * @property {string[]} cautions
 * @property {string} suspects_heading
 * @property {string} ranks
 * @property {string} footnote
 */

/**
 * @typedef {object} Payload
 * @property {Report} report
 * @property {Words} words
 * @property {number} line_total
 * @property {Line[]} lines
 * @property {(TestResult | [string, string, number, string | null])[]} tests
 * @property {[number, number, Ranked][]} lines_by_finding
 * @property {Record<string, string>} sources
 * @property {Record<string, [number, number][]>} changes
 * @property {number} covered
 * @property {boolean} has_counts
 * @property {number[]} lines_run
 * @property {[number, [number, number][]][]} further_lines
 * @property {string | null} checkout
 * @property {Record<string, string>} test_sources
 * @property {Record<number, Spot & {display_name?: string}>} declarations
 * @property {Record<number, Record<string, [string, number]>>} frames
 */

export {};
