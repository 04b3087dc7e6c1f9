// What is shown can be read: told apart, selected, scrolled, and on a phone.

import assert from "node:assert/strict";
import { go, isInSight, onPage, sees } from "./page.js";

const PHONE = { viewport: { width: 360, height: 700 } };

onPage("namesakes", "namesakes show their modules, and search knows those", async (page) => {
  for (const view of ["findings", "tests", "matrix", "rankers"]) {
    await go(page, `view=${view}`);
    for (const module of ["north", "south"]) await sees(page, "main .tag", module);
  }
  await page.fill("input", "south price");
  await sees(page, ".card", /^1 line/);
  await sees(page, ".card", /^1 test.ItemTest.pricesouth/);
});

onPage("database-down", "a failure keeps its further lines and its root cause", async (page) => {
  await sees(page, ".failure", /The attempt failed.\s+Check the host.*Root causeConnectException/);
});

onPage("shop", "a suspect's code can be selected", async (page) => {
  for (const [route, selector] of [["view=source", ".selected code"], ["view=test&test=0", ".row .snippet code"]]) {
    await go(page, route);
    await page.locator(selector).first().scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page.locator(selector).first().boundingBox();
    await page.mouse.move(x + 1, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width - 1, y + height / 2, { steps: 3 });
    await page.mouse.up();
    assert.match(await page.evaluate("getSelection().toString()"), /\+= discount/, route);
  }
});

onPage("cut", "a scrolled table keeps its head and its first column", async (page) => {
  for (const view of ["matrix", "rankers"]) {
    await go(page, `view=${view}`);
    await page.locator(".wide").evaluate((table) => {
      table.scrollIntoView();
      table.scrollTo(9999, 9999);
    });
    assert.ok(await page.locator(".wide").evaluate((table) => table.scrollLeft > 0), view);
    assert.ok(await isInSight(page, "thead tr:last-child > :last-child"), view);
    assert.ok(await isInSight(page, "tbody tr:last-child th"), view);
  }
}, PHONE);

onPage("shop", "on a phone nothing is cut off, and code keeps its indentation", async (page) => {
  const cutOff = "[...document.querySelectorAll('main .snippet, main .message, main .name, main .listing')]" +
    ".filter((it) => it.clientWidth > 0 && it.scrollWidth > it.clientWidth).map((it) => it.textContent)";
  for (const route of ["findings", "source", "tests", "test&test=0", "matrix", "rankers"]) {
    await go(page, `view=${route}`);
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), route);
    assert.deepEqual(await page.evaluate(cutOff), [], route);
  }
  await go(page, "view=source");
  const left = async (line) => (await page.locator(`[data-line='${line}'] .keyword`).first().boundingBox()).x;
  assert.ok((await left(3)) < (await left(10)) && (await left(10)) < (await left(11)));
}, PHONE);
