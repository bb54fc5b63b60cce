import { expect } from "@playwright/test";
import { goTo, openDemo, signIn, tableSettled, test, variantRows } from "./support/fixtures.js";

async function signOut(page) {
  await page.getByRole("button", { name: /^Account of/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveTitle("Variantry - Sign in");
}

test("an ended session leads through sign-in back to the same view, with the unsaved note", async ({
  page,
  server,
}) => {
  await openDemo(page, server);
  await page.getByRole("link", { name: "INVENTED-01" }).click();
  await tableSettled(page);
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await expect(variantRows(page).nth(1)).toHaveAttribute("aria-selected", "true");
  await page.getByLabel("Write a note").fill("Half a thought");
  const address = page.url();

  await page.context().clearCookies();
  await page.getByRole("button", { name: "Save note" }).click();
  await expect(page).toHaveURL(/#\/login\?next=%2Fanalyses%2Fgermline_vcf/);
  await signIn(page, server.printed.Username, server.printed.Password);
  await expect(page).toHaveURL(address);
  await expect(page.getByLabel("Write a note")).toHaveValue("Half a thought");
});

test("a viewer changes nothing, and another site's case does not exist", async ({ page, server }) => {
  await openDemo(page, server);
  server.addUser("vera", "viewer", "demo");
  server.addUser("otto", "site_admin", "elsewhere");
  await page.getByRole("link", { name: "INVENTED-01" }).click();
  await variantRows(page).first().click();
  const address = page.url();

  await signOut(page);
  await page.goto(address);
  await signIn(page, "vera");
  await expect(page.getByRole("button", { name: "LP", exact: true })).toBeDisabled();
  await expect(variantRows(page).first().getByRole("checkbox")).toBeDisabled();
  await page.goto(`${server.panel}#/upload/vcf/germline`);
  await expect(page).toHaveTitle("Variantry - Permission Denied");

  await signOut(page);
  await signIn(page, "otto");
  await expect(page.getByText("No samples yet")).toBeVisible();
  await page.goto(address);
  await expect(page).toHaveURL(/#\/404$/);
});

test("settings are kept and take effect", async ({ page, server }) => {
  await openDemo(page, server);
  const uploaded = () => page.getByRole("row", { name: "INVENTED-01" }).getByRole("cell").last().textContent();
  const before = await uploaded();
  await goTo(page, "Settings");
  await page.getByLabel("Time zone").selectOption("Pacific/Chatham");
  await page.getByRole("form", { name: "Your settings" }).getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("User settings saved")).toBeVisible();
  await page.getByLabel("Name, as printed").fill("Renamed laboratory");
  await page.getByLabel("Assembly that uploads start with").selectOption("hg38");
  await page.getByRole("form", { name: "Site settings" }).getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Site settings saved")).toBeVisible();
  await page.getByLabel("Theme").selectOption("dark");

  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", "dark");
  await goTo(page, "Home");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Renamed laboratory");
  expect(await uploaded()).not.toBe(before);
  await page.getByRole("link", { name: "Upload VCF" }).click();
  await expect(page.getByLabel("GRCh38 (hg38)")).toBeChecked();
});

test("a list that cannot be loaded says so, and can be tried again", async ({ page, server }) => {
  await openDemo(page, server);
  await page.route("**/api/v1/analyses/?*", (route) => route.abort(), { times: 1 });
  await goTo(page, "Samples");
  await expect(page.getByText("An error occurred while loading.")).toBeVisible();
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByRole("searchbox").fill("invented-02");
  await expect(page.getByText("1–1 of 1")).toBeVisible();
  expect(page.url()).not.toContain("invented");
});
