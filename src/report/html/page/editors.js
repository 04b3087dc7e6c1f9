// Links that open a place in an editor. A page made in CI does not know the checkout's folder, and has none.

import { h } from "./dom.js";
import { fileName } from "./names.js";

/** @import { Run } from "./data.js" */
/** @import { Spot } from "./types.js" */

/**
 * @param {Run} run
 * @param {Spot} spot
 */
export function editorLinks(run, { file, line }) {
  const { checkout } = run;
  if (!checkout || !run.onDisk.has(file)) return undefined;
  const path = `${checkout}/${file}`;
  const vsCode = `vscode://file/${escapedPath(path.replace(/^\//, ""))}:${line}`;
  // IntelliJ registers `idea:` on macOS alone. Elsewhere JetBrains Toolbox handles links, and counts lines from 0.
  const intelliJ = navigator.userAgent.includes("Macintosh")
    ? `idea://open?file=${escapedPath(path)}&line=${line}`
    : `jetbrains://idea/navigate/reference?project=${escapedPath(fileName(checkout))}&path=${escapedPath(file)}:${line - 1}`;
  return h("span.editors", {}, "Open in ", h("a", { href: vsCode }, "VS Code"), " or ", h("a", { href: intelliJ }, "IntelliJ"));
}

/**
 * Keeps the slashes, and the colon of a Windows drive.
 * @param {string} path
 */
function escapedPath(path) {
  return path.replace(/[^/:]+/g, encodeURIComponent);
}
