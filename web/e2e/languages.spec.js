import { expect } from "@playwright/test";
import { tableSettled, test } from "./support/fixtures.js";
import { overflowing } from "./support/overflow.js";

test.use({ locale: "vi-VN", viewport: { width: 1280, height: 800 } });

test("the panel starts in the browser's language, keeps the user's choice, and cuts no word off", async ({
  page,
  server,
}) => {
  await server.start("--demo");
  await page.goto(server.panel);
  await page.getByLabel("Ngôn ngữ").selectOption("de");
  await page.getByLabel("Benutzername").fill(server.printed.Username);
  await page.getByLabel("Passwort", { exact: true }).fill(server.printed.Password);
  const saved = page.waitForResponse((answer) => answer.request().method() === "PATCH" && answer.ok());
  await page.getByRole("button", { name: "Anmelden" }).click();
  await expect(page.getByText("Analyse fertig")).toHaveCount(3);
  await expect(page.getByRole("row", { name: "INVENTED-02" })).toContainText(/\d\.\d{3}.*\d\d\.\d\d\.\d{4}, \d\d:\d\d/);
  expect(await overflowing(page)).toEqual([]);

  // The choice is now the account's, and outlasts what the browser remembers.
  await saved;
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await page.getByRole("link", { name: "INVENTED-02" }).click();
  await tableSettled(page);
  await expect(page.locator("html")).toHaveAttribute("lang", "de");
  const titles = await page.getByRole("columnheader").allInnerTexts();
  expect(titles).toContain("Standortfrequenz");
  expect((await overflowing(page)).filter((text) => titles.includes(text))).toEqual([]);

  await page.getByRole("link", { name: "Einstellungen" }).click();
  const mine = page.getByRole("form", { name: "Ihre Einstellungen" });
  await mine.getByLabel("Sprache").selectOption("vi");
  await mine.getByRole("button", { name: "Speichern" }).click();
  await expect(page.getByText("Đã lưu cài đặt người dùng")).toBeVisible();
  await expect(page).toHaveTitle("Variantry - Cài đặt");
  await expect(page.getByLabel("Máy mặc định khi tải lên").last()).toContainText("Không rõ");
  await expect.poll(() => overflowing(page)).toEqual([]); // a button's word slides out of it while it saves
});
