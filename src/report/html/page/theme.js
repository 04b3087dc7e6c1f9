// Light or dark: the system's choice until the reader makes one.

import { h } from "./dom.js";

const THEME_KEY = "faultline-theme";

export function themeButton() {
  const { dataset } = document.documentElement;
  withStorage((storage) => (dataset.theme = storage.getItem(THEME_KEY) ?? ""));
  const button = h("button.theme", { type: "button", title: "Light or dark", "aria-label": "Light or dark" }, "◐");
  button.addEventListener("click", () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = isDark ? "light" : "dark";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(THEME_KEY, theme));
  });
  return button;
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A sandboxed page has no storage. The choice then lasts until it is reloaded.
  }
}
