import assert from "node:assert/strict";
import { countOf, onPage, sees } from "./page.js";

onPage("out", "every view opens, a page at a time", async (page) => {
  await sees(page, ".totals", "1 failed");
  await page.click(".place h4 a");
  await sees(page, ".file", "The source is not in this report");
  await sees(page, ".runs .row", "testIssue821");
  await page.keyboard.press("3");
  await sees(page, ".more", "7,547 left");
  await page.click(".more");
  assert.equal(await countOf(page, "main .row"), 200);
  await page.keyboard.press("4");
  await sees(page, ".matrix", "testIssue821");
  await page.keyboard.press("5");
  await page.click(".ranks a[href$='dstar-after']");
  await sees(page, ".ranks [aria-sort]", "after");
}, { only: "Chromium" });
