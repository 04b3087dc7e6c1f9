// Opens the report that the Rust test names, and fails on any error or request.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const address = pathToFileURL(process.env.PAGE).href;

export async function withPage(options, check) {
  const browser = await chromium.launch({ executablePath: process.env.BROWSER });
  try {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    await page.goto(address);
    await check(page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

/** Waits until an element of this kind shows the text. */
export function sees(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}
