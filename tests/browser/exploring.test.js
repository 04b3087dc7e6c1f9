// Getting around: links, keys, search, history and focus.

import assert from "node:assert/strict";
import { countOf, go, hasFocus, isInSight, onPage, sees, textOf } from "./page.js";

onPage("shop", "from the first screen to a line, a test and back", async (page) => {
  await sees(page, ".finding.guess .badge", "Guess");
  await sees(page, ".place h4", "Cart.java:13");
  await sees(page, ".place .reasons", "changed since the last commit");
  await sees(page, ".place .suspect", "total += discount; // </script><img");
  await sees(page, ".row", "CartTest.positive </script><img");
  assert.equal(await countOf(page, "img"), 0);

  await page.click(".place h4 a");
  await sees(page, ".file .selected .change", "+");
  await sees(page, ".file .keyword", "return");
  assert.equal(await countOf(page, ".runs .row"), 2);
  await page.click(".file [data-line='7'] a");
  await sees(page, ".runs .row", /CartTest.discount1,000×/);
  await page.click(".runs .row a");
  await sees(page, ".trace", "expected: <8> but was: <12>");
  await sees(page, ".row", /Cart.java:7.*1,000×/);
  await page.click(".trace a");
  await sees(page, ".file .selected", "assertEquals(8");

  await page.keyboard.press("4");
  await sees(page, ".legend", /Failed.*Passed/);
  assert.equal(await countOf(page, "td .cell.failed"), 5);
  await page.getByText("+11").click();
  await sees(page, ".card", /^12 tests.*sums\[11\]/);
  await go(page, "view=tests&kind=failed");
  await sees(page, ".chip[aria-current]", "Failed");
  assert.equal(await countOf(page, "main .row"), 1);
});

onPage("shop", "search takes names as tools print them", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("taxtest");
  await sees(page, ".card", /^1 test.*TaxTest.standard/);
  await page.reload();
  await sees(page, ".card", /^1 test/);
  const finds = async (query, found) => {
    await page.fill("input", query);
    assert.match((await page.locator("main h2, main .name").allTextContents()).join("|"), found, query);
  };
  for (const query of [
    "shop.CartTest.discount",
    "CartTest.discount:7",
    "CartTest#discount",
    "CartTest > discount() FAILED",
    "[ERROR]   CartTest.discount:7 expected: <8> but was: <12>",
    "at shop.CartTest.discount(CartTest.java:7)",
  ]) {
    await finds(query, /\|1 test\|CartTest.discount$/);
  }
  for (const query of ["Cart:13", "shop.Cart.total(Cart.java:13)", "total += discount"]) await finds(query, /^1 line\|Cart.java:13 /);
  await finds("Cart:1", /^1 line\|Cart.java:1\|0 tests$/);
  await finds("private int sum", /^1 line\|Cart.java:4\|/);
});

onPage("namesakes", "the next suspect comes into sight, by key or by mouse", async (page) => {
  await page.keyboard.press("j");
  await sees(page, ".file .selected", "northPrice");
  await page.evaluate("document.querySelector('.listing').scrollTop = 9999; scrollTo(0, 9999)");
  await page.keyboard.press("j");
  await sees(page, ".file .selected", "southPrice");
  assert.ok(await isInSight(page, ".file .selected"));
  await page.click(".steps a:first-child");
  await sees(page, ".file .selected", "northPrice");
  await hasFocus(page, ".steps a");
});

onPage("cut", "Back returns to the same rows, scroll position and focus", async (page) => {
  await go(page, "view=tests");
  await page.click(".more");
  await hasFocus(page, "main .row:nth-child(101) a");
  const link = "main .row:nth-child(150) a";
  await page.locator(link).focus();
  const [name, scrolled] = [await textOf(page, link), await page.evaluate("scrollY")];
  assert.ok(scrolled > 1000);
  await page.keyboard.press("Enter");
  await sees(page, ".hero h1", name);
  assert.equal(await page.evaluate("scrollY"), 0);
  await page.evaluate("history.back()");
  await hasFocus(page, link);
  assert.deepEqual([await countOf(page, "main .row"), await page.evaluate("scrollY")], [200, scrolled]);
});

onPage("two-causes", "the file picker and a line keep the focus", async (page) => {
  await go(page, "view=source");
  await page.locator(".file [data-line='7'] a").focus();
  await page.keyboard.press("Enter");
  await hasFocus(page, ".selected[data-line='7'] a");
  await page.locator("select").focus();
  await page.selectOption("select", { label: "Tax.java" });
  await sees(page, ".file .selected", "price * 70");
  await hasFocus(page, "select");
});

onPage("shop", "the theme outlasts a reload", async (page) => {
  const isDark = async () => parseInt((await page.evaluate("getComputedStyle(document.body).backgroundColor")).slice(4)) < 50;
  await sees(page, ".theme", "◐");
  const before = await isDark();
  await page.click(".theme");
  await page.reload();
  await sees(page, ".theme", "◐");
  assert.equal(await isDark(), !before);
});
