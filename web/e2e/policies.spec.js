import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { goTo, inspect, pdfText, savedBy, signIn, test } from "./support/fixtures.js";

const cookieDays = async (page) =>
  Object.fromEntries(
    (await page.context().cookies()).map(({ name, expires }) => [
      name,
      expires < 0 ? "session" : Math.round((expires - Date.now() / 1000) / 86_400),
    ]),
  );

test("the policies are public, and analytics waits for consent", async ({ page, server }) => {
  const views = [];
  const matomo = createServer(async (request, response) => {
    views.push(new URLSearchParams(await text(request)).get("action_name"));
    response.end();
  });
  await once(matomo.listen(0, "127.0.0.1").unref(), "listening");
  server.addUser("ada", "analyst");
  await server.start("--matomo", `http://127.0.0.1:${matomo.address().port}/matomo.php`);

  await page.goto(server.panel);
  await page.getByRole("link", { name: "Privacy Notice" }).click();
  await expect(page.getByRole("heading", { name: "Your rights" })).toBeVisible();
  await inspect(page, "privacy-notice");
  await page.getByLabel("Language").selectOption("vi");
  const form = await savedBy(page, () => page.getByRole("link", { name: "Data Subject Application Form" }).click());
  expect(pdfText(form.content)).toContain("Phiếu yêu cầu của chủ thể dữ liệu");

  await page.getByRole("link", { name: "Back to the panel" }).click();
  await signIn(page, "ada");
  await goTo(page, "Runs");
  await page.getByRole("dialog").getByRole("button", { name: "Necessary only" }).click();
  await goTo(page, "Filters");
  await expect(page.getByRole("dialog")).toBeHidden();
  const necessary = { csrftoken: "session", variantry_session: "session", variantry_consent: 365 };
  expect(await cookieDays(page)).toEqual(necessary);

  await page.goto(`${server.panel}#/cookie_policy`);
  await page.getByRole("button", { name: "Allow analytics" }).click();
  await expect.poll(() => views).toEqual(["cookiePolicy"]);
  const cookies = await cookieDays(page);
  expect(cookies).toEqual({ ...necessary, variantry_visitor: 399 });
  for (const [name, days] of Object.entries(cookies))
    await expect(page.getByRole("row", { name })).toContainText(
      { session: "Session", 365: "1 year" }[days] ?? `${days} days`,
    );
  await inspect(page, "cookie-policy");
  await page.getByRole("button", { name: "Necessary only" }).click();
  expect(await cookieDays(page)).toEqual(necessary);

  // The notice follows the stored language, and the cookie policy the browser's.
  await page.context().clearCookies();
  await page.evaluate(() => localStorage.setItem("variantry-language", "tr"));
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Cookie Policy");
  await page.goto(`${server.panel}#/privacy_notice`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Gizlilik Bildirimi");
  expect(views).toEqual(["cookiePolicy"]);
});

test("a part that does not load, a forbidden page and an old browser each say what to do", async ({ page, server }) => {
  server.addUser("ada", "analyst");
  await server.start();
  await page.goto(server.panel);
  await signIn(page, "ada");
  await expect(page.getByText("No samples yet")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();

  for (const [name, file] of [
    ["Runs", "RunsPage-*.js"],
    ["Statistics", "StatisticsPage-*.css"],
  ]) {
    await page.route(`**/assets/${file}`, (route) => route.fulfill({ status: 404 }), { times: 1 });
    await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
    await expect(page.getByText("A part of the panel did not load.")).toBeVisible();
    await page.getByRole("button", { name: "Reload" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  }

  await page.goto(`${server.panel}#/credits`);
  await expect(page).toHaveURL(/#\/403$/);
  await inspect(page, "forbidden");
  await page.goto(`${server.panel}#/tickets/7`);
  await expect(page).toHaveURL(/#\/404$/);

  await page.addInitScript(() => location.pathname.endsWith("/") && delete Object.groupBy);
  await page.reload({ waitUntil: "commit" });
  await expect(page.getByRole("heading")).toHaveText("This browser is not supported");
  await page.screenshot({ path: "test-results/screens/unsupported.png" });
});
