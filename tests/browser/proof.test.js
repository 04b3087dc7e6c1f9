// The page of a real Maven build whose cause was proved.

import assert from "node:assert/strict";
import { countOf, go, onPage, sees, textOf } from "./page.js";

onPage("faultline", "a proof shows its failure, diff, experiments and command, and no odds", async (page) => {
  await sees(page, ".finding.proved header", /Proved.*breaks CartTest.bulkDiscountOnOddPrice/);
  await sees(page, ".failure", /Expected2682But was2700.*CartTest.java:\d+/);
  await sees(page, ".code-line.removed", "price -= price / 10;");
  await sees(page, ".code-line.added", /^23\+\s*price -= unitPrice/);
  await sees(page, ".experiments tr", /^Unchanged[^\d]* \d+ failed$/);
  await sees(page, ".experiments tr", /Item.java:23 undone[^\d]* \d+ passed$/);
  await sees(page, ".command", /mvn .*bulkDiscountOnOddPrice/);
  assert.doesNotMatch(await textOf(page, "main"), /\d%/);

  const folder = "Bob's%20(2nd)%20shop%3Da%2Cb%20%26%20c";
  const [vsCode, intelliJ] = await page.locator(".place .editors a").evaluateAll((links) => links.map((it) => it.getAttribute("href")));
  assert.ok(vsCode.startsWith("vscode://file/") && vsCode.endsWith(`/${folder}/src/main/java/shop/Item.java:23`), vsCode);
  assert.ok(intelliJ.includes(folder) && intelliJ.includes("src/main/java/shop/Item.java"), intelliJ);

  await page.keyboard.press("j");
  await sees(page, ".columns .finding.proved", "Proved");
  await sees(page, ".selected", "unitPrice / 10");
  assert.doesNotMatch(await textOf(page, "main"), /\d%/);
});

onPage("faultline", "a lucky test has both values and its source, and a skipped one its reason", async (page) => {
  await sees(page, ".total.lucky", "1 passed by luck");
  await sees(page, ".row", /bulkDiscountIsGiven.*With the change.*2700.*Without it.*2682/);
  assert.equal(await countOf(page, ".row:has-text('bulkDiscountOnRoundPrice')"), 0);
  await page.getByText("CartTest.bulkDiscountIsGiven").click();
  await sees(page, ".selected", "void bulkDiscountIsGiven");

  await go(page, "view=tests&kind=skipped");
  await sees(page, ".row", /later.*not before May/);
  await page.fill("input", "several goods");
  await page.getByText("CartTest.itemsAddUp").click();
  await sees(page, ".hero", /Skipped.*the cart is empty/);
  assert.doesNotMatch(await textOf(page, "main"), /It ran/);
});

onPage("faultline", "without scripts the proof is there", async (page) => {
  await sees(page, "#plain .finding.proved", /Proved.*- +price -= price.*\+ +price -= unitPrice.*undone.*mvn /s);
  await sees(page, "#plain li", /bulkDiscountIsGiven.*2700.*2682/);
}, { only: "Chromium", javaScriptEnabled: false });
