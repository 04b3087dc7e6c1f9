// Puts a view on screen. Back and Forward bring the very same elements back, scrolled and focused as they were left.

const SCROLLERS = ".listing, .wide, .trace";
const KEPT_VIEWS = 30;

/**
 * @typedef {object} Snapshot
 * @property {Element[]} elements
 * @property {[Element, number, number][]} scrolls
 * @property {Element | null} focused
 */

export class Stage {
  /** @type {Map<number, Snapshot>} by history entry */
  #left = new Map();
  #entry = 0;

  /** @param {HTMLElement} content */
  constructor(content) {
    this.content = content;
    history.scrollRestoration = "manual";
  }

  /**
   * Shows the current entry of the history.
   * @param {() => HTMLElement[]} render
   */
  enter(render) {
    const leaving = this.#snapshot();
    this.#left.set(this.#entry, leaving);
    if (this.#left.size > KEPT_VIEWS) this.#left.delete([...this.#left.keys()][0]);
    this.#entry = history.state ?? Math.random();
    history.replaceState(this.#entry, "");
    const kept = this.#left.get(this.#entry);
    if (kept) this.#restore(kept);
    else this.#open(render(), leaving);
  }

  /**
   * Shows something else under the same entry.
   * @param {HTMLElement[]} elements
   */
  replace(elements) {
    this.#open(elements, this.#snapshot());
  }

  /** @returns {Snapshot} */
  #snapshot() {
    const scrollers = [document.documentElement, ...this.content.querySelectorAll(SCROLLERS)];
    return {
      elements: [...this.content.children],
      scrolls: scrollers.map((element) => [element, element.scrollLeft, element.scrollTop]),
      focused: document.activeElement,
    };
  }

  /** @param {Snapshot} snapshot */
  #restore({ elements, scrolls, focused }) {
    this.content.replaceChildren(...elements);
    for (const [element, left, top] of scrolls) element.scrollTo(left, top);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /**
   * An element with a `data-key` takes over the focus and scroll position of the one that had that key before.
   * @param {HTMLElement[]} elements
   * @param {Snapshot} before
   */
  #open(elements, { scrolls: [[page, , pageTop], ...scrolls], focused }) {
    const hadFocus = this.content.contains(focused);
    this.content.replaceChildren(...elements);
    const heir = (/** @type {Element | null} */ element) => {
      const key = element?.getAttribute("data-key");
      return key ? this.content.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
    };
    for (const [element, left, top] of scrolls) heir(element)?.scrollTo(left, top);
    page.scrollTo(0, scrolls.some(([element]) => heir(element)) ? pageTop : 0);
    const selected = this.content.querySelector(".file .selected");
    if (selected instanceof HTMLElement) reveal(selected);
    const focus = heir(focused) ?? selected?.querySelector("a") ?? this.content;
    if (hadFocus && focus instanceof HTMLElement) focus.focus({ preventScroll: true });
  }
}

/**
 * Centres a line in its listing unless it is in sight there, and scrolls the page if that is not enough.
 * @param {HTMLElement} line
 */
function reveal(line) {
  const listing = line.closest(".listing");
  if (!listing) return;
  const offset = line.offsetTop - listing.scrollTop;
  const isInSight = listing.scrollTop > 0 && offset >= 0 && offset < listing.clientHeight - line.offsetHeight;
  if (!isInSight) listing.scrollTop = line.offsetTop - listing.clientHeight / 2;
  line.scrollIntoView({ block: "nearest" });
}
