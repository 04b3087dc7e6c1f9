// Opens the reports that the Rust test made, as files, and fails on any error or request.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const { CHROMIUM, FIREFOX, PAGES } = process.env;
const OFFLINE = { "network.dns.disabled": true, "network.captive-portal-service.enabled": false };

// Playwright turns off Chromium's background networking itself. Its releases from 1.65 on cannot drive Firefox ESR 153.
const LAUNCHERS = {
  Chromium: CHROMIUM && (() => chromium.launch({ executablePath: CHROMIUM })),
  Firefox: FIREFOX && (() => firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, firefoxUserPrefs: OFFLINE })),
};
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

/** A test of the page `NAME/report.html` in each browser, or in the one that `only` names. */
export function onPage(name, title, check, { only, ...options } = {}) {
  const address = pathToFileURL(join(PAGES, name, "report.html")).href;
  for (const [kind, launch] of Object.entries(LAUNCHERS)) {
    if (!launch || (only && only !== kind)) continue;
    test(`${title} (${kind})`, async () => {
      if (!browsers.has(kind)) browsers.set(kind, await launch());
      const page = await browsers.get(kind).newPage({ viewport: { width: 1366, height: 650 }, ...options });
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => faults.push(message.text()));
      page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
      try {
        await page.goto(address);
        await page.locator(options.javaScriptEnabled === false ? "#plain" : ".tabs").waitFor();
        await check(page);
      } finally {
        await page.close();
      }
      assert.deepEqual(faults, []);
    });
  }
}

/** Follows a link into the page, such as `view=tests`, and waits until it is shown. */
export function go(page, route) {
  const follow = `addEventListener("hashchange", () => done(), { once: true }); location.hash = ${JSON.stringify(route)};`;
  return page.evaluate(`new Promise((done) => { ${follow} })`);
}

/** Waits until an element of this kind shows the text. */
export function sees(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

export function textOf(page, selector) {
  return page.locator(selector).first().textContent();
}

export function countOf(page, selector) {
  return page.locator(selector).count();
}

/** Whether the middle of an element is in the window, with nothing over it. */
export function isInSight(page, selector) {
  return page.locator(selector).first().evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(element.ownerDocument.elementFromPoint(x + Math.min(width, 40) / 2, y + height / 2));
  });
}

export function hasFocus(page, selector) {
  return page.locator(`${selector}:focus`).waitFor();
}
