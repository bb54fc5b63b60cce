import { expect } from "@playwright/test";
import { openDemo, pdfText, savedBy, signIn, test, variantRows } from "./support/fixtures.js";

const tab = (page, name) => page.getByRole("tab", { name }).click();

async function markFirstVariant(page) {
  await page.getByRole("link", { name: "INVENTED-01" }).click();
  await variantRows(page).first().getByRole("checkbox").check();
  await expect(page.getByRole("tab", { name: "Report 1" })).toBeVisible();
}

test("a report is frozen only as its issuer saw it, and only once", async ({ page, server, browser }) => {
  await openDemo(page, server);
  await markFirstVariant(page);
  await tab(page, "Report");
  await page.getByRole("button", { name: "Download PDF" }).click();

  server.addUser("bob", "analyst", "demo");
  const bob = await browser.newPage();
  await bob.goto(page.url().split("?")[0]);
  await signIn(bob, "bob");
  await variantRows(bob).nth(1).getByRole("checkbox").check();
  await expect(bob.getByRole("tab", { name: "Report 2" })).toBeVisible();
  await bob.close();

  const freeze = () => page.getByRole("button", { name: "Freeze and download" }).click();
  await freeze();
  await expect(page.getByText("The case has changed since this report was shown")).toBeVisible();
  await page.getByRole("button", { name: "Download PDF" }).click();
  const first = await savedBy(page, freeze);
  expect(pdfText(first.content)).toContain("2 variants are reported");
  await expect(page.getByText("Version 1 shows the case as it stands")).toBeVisible();
  const second = await savedBy(page, () => page.getByRole("link", { name: "Download PDF" }).click());
  expect(second.content.equals(first.content)).toBe(true);
});

test("case details are never cut or dropped without a word", async ({ page, server }) => {
  await openDemo(page, server);
  await markFirstVariant(page);
  await tab(page, "Case details");
  await page.getByLabel("Case name").fill("山".repeat(201));
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("This has 201 characters, and the limit is 200.")).toBeVisible();

  await tab(page, "Report");
  await expect(page.getByRole("button", { name: "Download PDF" })).toBeDisabled();
  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByRole("button", { name: "Stay" }).click();
  await tab(page, "Case details");
  await page.getByLabel("Case name").fill("山 (invented)");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Unsaved")).toBeHidden();
  await tab(page, "Report");
  await expect(page.getByText(/will show each as a box: 山$/)).toBeVisible();
  await expect(page.getByRole("button", { name: "Download PDF" })).toBeEnabled();
});
