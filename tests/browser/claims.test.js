// Every view says what the findings say, and owns up to what the page lacks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countOf, go, onPage, sees, textOf } from "./page.js";

const SECOND_CAUSE = ".finding:nth-child(2) .place";

onPage("two-causes", "a line has its own finding's figure in every view", async (page) => {
  await sees(page, SECOND_CAUSE, "Tax.java:6");
  const figure = await textOf(page, `${SECOND_CAUSE} [data-line='6'] .heat`);
  assert.ok(parseInt(figure) > 30, figure);
  await page.keyboard.press("j");
  await sees(page, ".line", "Cart.java:13");
  await go(page, "view=source&file=src/main/java/shop/Tax.java&line=6");
  assert.deepEqual([await textOf(page, ".line .figure"), await textOf(page, ".selected .heat")], [figure, figure]);
  await go(page, "view=matrix");
  await sees(page, ".turned", `${figure} Tax:6`);
  await go(page, "view=rankers");
  await sees(page, ".ranks tr", `Tax.java:61 in finding 2${figure}`);
});

onPage("two-causes", "without scripts every finding is there", async (page) => {
  await sees(page, "#plain .finding:nth-of-type(1)", /Guess.*expected: 8.*Cart.java:13 \d\d%/s);
  await sees(page, "#plain .finding:nth-of-type(2)", /TaxTest.reduced.*Tax.java:6 \d\d%.*price \* 70/s);
}, { only: "Chromium", javaScriptEnabled: false });

onPage("database-down", "no view blames a line, or counts what was not counted", async (page) => {
  await sees(page, ".finding h1", "Check the environment first");
  for (const route of ["source", "test&test=0", "matrix", "rankers", "findings&q=Cart"]) {
    await go(page, `view=${route}`);
    await sees(page, ".banner", "Check the environment first");
    assert.doesNotMatch(await textOf(page, "main"), /\d%|\d×|how often/, route);
  }
  await go(page, "view=source");
  const shades = await page.evaluate("[...document.querySelectorAll('a .heat')].map((it) => getComputedStyle(it).backgroundColor)");
  assert.deepEqual([shades.length, new Set(shades).size], [5, 1]);
});

onPage("cut", "the page says what it has left out", async (page) => {
  await go(page, "view=test&test=0");
  await sees(page, ".advice", "It ran 20,500 of the 20,500 suspect lines. To stay small, this page lists 20,000");
  await sees(page, ".trace", "Deep.java");
  await go(page, "view=test&test=129");
  await sees(page, ".advice", "leaves this trace out");
  const { lines } = JSON.parse(readFileSync(join(process.env.PAGES, "cut", "report.json")));
  const open = ({ file, line }) => go(page, `view=source&file=${file}&line=${line}`);
  await open(lines.slice(15_000).find((line) => line.failing === 13));
  await sees(page, ".advice", /run by 13 failing and 0 passing tests. To stay small, this page lists \d failing/);
  for (const line of [lines[20_000], lines.at(-1)]) {
    await open(line);
    await sees(page, ".advice", "best 20,000 of 20,500 suspect lines");
  }
});

onPage("shop", "a link to what the report lacks gets a message", async (page) => {
  await go(page, "view=source&file=shop/Gone.java&line=13");
  await sees(page, ".advice", "does not have shop/Gone.java");
  assert.equal(await countOf(page, ".listing"), 0);
  await go(page, "view=test&test=999");
  await sees(page, ".banner", "no such test");
});

onPage("namesakes", "a frame leads to its own module's file", async (page) => {
  for (const [test, module] of ["north", "south"].entries()) {
    await go(page, `view=test&test=${test}`);
    await page.click(".trace a");
    await sees(page, ".file .selected", `${module}Price`);
  }
});

onPage("shop", "estimates are worded as such, and ties are marked", async (page) => {
  await go(page, "view=test&test=1");
  await sees(page, ".hero", /May be lucky.*\d%that it ran the fault/);
  await go(page, "view=rankers");
  await sees(page, ".advice", "by the square of its probability");
  await sees(page, ".ranks tbody tr:last-child td:last-child", /\d=$/);
});
