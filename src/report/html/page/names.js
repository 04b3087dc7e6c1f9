// Short names for files and tests, and what tells namesakes apart.

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => string} keyOf
 */
export function grouped(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const known = groups.get(key);
    if (known) known.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * For each item that shares its name, the part of its path that the others lack, or else a number.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => string} nameOf
 * @param {(item: T) => string[]} pathOf such as its folders, or its module and package
 */
export function qualifiers(items, nameOf, pathOf) {
  /** @type {Map<T, string>} */
  const found = new Map();
  for (const namesakes of grouped(items, nameOf).values()) {
    if (namesakes.length === 1) continue;
    const paths = namesakes.map(pathOf);
    const isShared = (/** @type {number} */ at) => paths.every((path) => path.at(at) && path.at(at) === paths[0].at(at));
    let [head, tail] = [0, 0];
    while (isShared(head)) head++;
    while (isShared(-1 - tail)) tail++;
    const texts = paths.map((path) => path.slice(head, path.length - tail).join("/"));
    for (const [text, alike] of grouped(namesakes.keys(), (at) => texts[at])) {
      for (const [number, at] of alike.entries()) {
        found.set(namesakes[at], alike.length > 1 ? `${text} #${number + 1}`.trim() : text);
      }
    }
  }
  return found;
}
