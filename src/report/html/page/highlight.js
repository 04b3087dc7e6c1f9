// Colours Java, Kotlin and their relatives well enough to read.

import { h } from "./dom.js";

const KEYWORDS = `abstract assert boolean break byte case catch char class const continue default do double else enum
extends false final finally float for fun if implements import in instanceof int interface is long new null object
override package private protected public record return sealed short static struct super switch synchronized this throw
throws true try val var void volatile when while yield`;

/** @type {[string, RegExp][]} */
const TOKENS = [
  ["comment", /\/\/.*|\/\*[^]*?(?:\*\/|$)/],
  ["string", /"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/],
  ["keyword", new RegExp(`\\b(?:${KEYWORDS.split(/\s/).join("|")})\\b`)],
  ["type", /@\w+|\b[A-Z]\w*/],
  ["number", /\b\d[\w.]*/],
];
const ANY_TOKEN = new RegExp(TOKENS.map(([, pattern]) => `(${pattern.source})`).join("|"), "g");

/** @typedef {{text: string, kind?: string}} Token */

/** @type {Map<string, Token[][]>} */
const tokenCache = new Map();

/**
 * The tokens of each line.
 * @param {string} source
 * @returns {Token[][]}
 */
export function tokenize(source) {
  const known = tokenCache.get(source);
  if (known) return known;
  /** @type {Token[][]} */
  const lines = [[]];
  const add = (/** @type {string} */ text, /** @type {string | undefined} */ kind) => {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part) lines[lines.length - 1].push({ text: part, kind });
    }
  };
  const text = source.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  let end = 0;
  for (const match of text.matchAll(ANY_TOKEN)) {
    add(text.slice(end, match.index), undefined);
    add(match[0], TOKENS[match.slice(1).findIndex(Boolean)][0]);
    end = match.index + match[0].length;
  }
  add(text.slice(end), undefined);
  tokenCache.set(source, lines);
  return lines;
}

/** @param {Token[]} tokens */
export function coloured(tokens) {
  return h("code", {}, tokens.map(({ text, kind }) => (kind ? h(`span.${kind}`, {}, text) : text)));
}
