import { expect } from "@playwright/test";
import { inspect, openDemo, savedBy, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/server.js";

const button = (within, name) => within.getByRole("button", { name, exact: true });

async function administer(page, name) {
  await page.getByRole("link", { name: "Admin", exact: true }).click();
  await page.getByRole("link", { name }).click();
  await expect(page).toHaveTitle(`Variantry - ${name}`);
}

test("the first start leads to an administrator, the reference data and the operator's page", async ({
  page,
  server,
}) => {
  await server.start();
  await page.goto(server.printed["Set up"]);
  await page.getByLabel("Name of the laboratory").fill("Génétique Nord");
  await expect(page.getByLabel("Short name")).toHaveValue("genetique-nord");
  await page.getByLabel("Username").fill("root");
  await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await page.getByLabel("Password again").fill(PASSWORD);
  await inspect(page, "setup");
  await button(page, "Create and continue").click();
  await expect(page.getByRole("dialog", { name: "Install reference data" })).toBeVisible();
  await page.keyboard.press("Escape");

  await administer(page, "Operations");
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  await expect(page.getByRole("table", { name: "Storage" })).toContainText("Génétique Nord");
  await inspect(page, "operations");
  await page.getByLabel("Delete FASTQ files after").fill("90");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("more than 90 days ago will be deleted for good");
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByText("Retention rules saved")).toBeVisible();
});

test("a case has a timeline, and its person is exported and erased", async ({ page, server }) => {
  await openDemo(page, server);
  await page.getByRole("table", { name: "Samples" }).getByRole("link").first().click();
  await page.getByRole("tab", { name: "Timeline" }).click();
  await expect(page.getByRole("table", { name: "Timeline" }).getByRole("row").nth(1)).toContainText(/demo.*Viewed/);
  await inspect(page, "timeline");

  await button(page, "Export or erase").click();
  const dialog = page.getByRole("dialog");
  const { name, content } = await savedBy(page, () => dialog.getByRole("link", { name: "Export as ZIP" }).click());
  expect(content.toString("latin1")).toMatch(/^PK/);
  await expect(button(dialog, "Erase for good")).toBeDisabled();
  await dialog.getByLabel(/to confirm/).fill(name.replace(".zip", ""));
  await inspect(page, "erasure");
  await button(dialog, "Erase for good").click();
  await expect(page.getByText("Analysis Done")).toHaveCount(2);

  await administer(page, "Audit log");
  const events = page.getByRole("table", { name: "Audit log" }).getByRole("row");
  await expect(events.filter({ hasText: "Exported" })).toHaveCount(1);
  await inspect(page, "audit");
  await page.getByLabel("Action").selectOption("Erased");
  await expect(events).toHaveText([/Time/, /demo.*Erased.*Case no\. 3/]);
  const table = await savedBy(page, () => page.getByRole("link", { name: "Export" }).click());
  expect(table.content.toString().trim().split("\n")).toHaveLength(2);
});
