// The state of the page lives in its URL, so that every view can be linked to.

/** @typedef {Partial<Record<"view" | "file" | "line" | "test" | "kind" | "q" | "sort", string>>} Route */

/** @returns {Route} */
export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} route */
export function linkTo(route) {
  const known = Object.entries(route).filter(([, value]) => value);
  return `#${new URLSearchParams(known)}`;
}

/** @param {import("./types.js").Spot} line */
export function lineLink(line) {
  return linkTo({ view: "source", file: line.file, line: String(line.line) });
}

/** @param {{index: number}} test */
export function testLink(test) {
  return linkTo({ view: "test", test: String(test.index) });
}
