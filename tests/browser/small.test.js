import assert from "node:assert/strict";
import { test } from "node:test";
import { address, sees, withPage } from "./page.js";

test("from the first screen to a line, a test and back", () =>
  withPage({}, async (page) => {
    await sees(page, ".hero h1", "Cart.java:13");
    await sees(page, ".hero .reasons", "changed since the last commit");
    await sees(page, ".hero .selected", "total += discount; // </script><img");
    await sees(page, ".row", "CartTest.positive </script><img");
    assert.equal(await page.locator("img").count(), 0);

    await page.click(".hero h1 a");
    await sees(page, ".file .selected .change", "+");
    await sees(page, ".file .keyword", "return");
    assert.equal(await page.locator(".runs .row").count(), 2);
    await page.click(".file [data-line='7']");
    await sees(page, ".runs .row", /CartTest.discount1,000×/);
    await page.click(".runs .row");
    await sees(page, ".trace", "expected: <8> but was: <12>");
    await sees(page, ".row", /Cart.java:7.*1,000×/);
    await page.goBack();
    await sees(page, ".file .selected", "sum += price");

    await page.keyboard.press("4");
    await sees(page, ".matrix tbody tr", "+11");
    assert.equal(await page.locator(".cell.failed").count(), 5);
    await page.keyboard.press("5");
    await sees(page, ".ranks", "Tarantula");
    await page.keyboard.press("j");
    await sees(page, ".file .selected", "total += discount");

    await page.keyboard.press("/");
    await page.keyboard.type("taxtest");
    await sees(page, ".card", /^1 test.*TaxTest.standard/);
    await page.reload();
    await sees(page, ".card", /^1 test/);
    await page.goto(`${address}#view=tests&kind=failed`);
    await sees(page, ".chip[aria-current]", "Failed");
    assert.equal(await page.locator("main .row").count(), 1);
  }));

test("dark and narrow", () =>
  withPage({ colorScheme: "dark", viewport: { width: 360, height: 700 } }, async (page) => {
    for (const view of ["suspects", "source", "tests", "matrix", "rankers"]) {
      await page.goto(`${address}#view=${view}`);
      await sees(page, ".tabs [aria-current]", view);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360, view);
    }
    const red = async () => parseInt((await page.evaluate("getComputedStyle(document.body).backgroundColor")).slice(4));
    assert.ok((await red()) < 50);
    await page.click(".theme");
    assert.ok((await red()) > 200);
  }));

test("without scripts", () =>
  withPage({ javaScriptEnabled: false }, (page) => sees(page, "#plain li", "Cart.java:13")));
