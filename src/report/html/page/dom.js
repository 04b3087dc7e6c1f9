// Builds elements. Text only ever enters the page as text nodes.

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */

/**
 * @param {string} spec a tag with classes, such as `a.row.selected`
 * @param {Record<string, string | false | undefined>} attributes
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function h(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "string") element.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * Appends items a page at a time, so that a long list opens at once.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} render
 * @param {number} first how many to begin with
 * @returns {HTMLElement[]} the parent, and the button that shows more
 */
export function paged(parent, items, render, first = 100) {
  const button = h("button.more", { type: "button" });
  let shown = 0;
  const show = (/** @type {number} */ more) => {
    parent.append(...items.slice(shown, shown + more).map(render));
    shown += more;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${thousands(items.length - shown)} left)`;
  };
  button.addEventListener("click", () => {
    const firstNew = shown;
    show(Math.max(100, shown));
    // The button may be gone now, and reading goes on at the new rows anyway.
    parent.children[firstNew].querySelector("a")?.focus();
  });
  show(first);
  return [parent, button];
}

/** @param {number} number */
export function thousands(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} probability */
export function percent(probability) {
  const whole = Math.round(probability * 100);
  return whole < 1 ? "<1%" : `${Math.min(whole, 99)}%`;
}
