import { expect } from "@playwright/test";
import { goTo, inspect, openDemo, test } from "./support/fixtures.js";

test("a figure of the statistics leads to its cases", async ({ page, server }) => {
  await openDemo(page, server);
  const api = new URL("/api/v1/", server.panel).href;
  const { results } = await (await page.request.get(`${api}analyses/?ordering=id`)).json();
  const token = (await page.context().cookies()).find(({ name }) => name === "csrftoken").value;
  for (const [index, coming_to] of ["diagnosed", "undiagnosed"].entries())
    await page.request.post(`${api}inspection_resolution/`, {
      headers: { "X-CSRFToken": token },
      data: { sma_hash: results[index].hash, coming_to },
    });

  await goTo(page, "Statistics");
  await expect(page.getByRole("button", { name: "Total: 3" })).toHaveCount(3);
  await inspect(page, "statistics");
  await page.getByRole("button", { name: /, Diagnosed: 1$/ }).click();
  const cases = page.getByRole("table", { name: "Cases behind this figure" });
  await expect(cases.getByRole("link", { name: /^INVENTED/ })).toHaveText([results[0].sample_name]);
  await cases.getByRole("link", { name: results[0].sample_name }).click();
  await expect(page).toHaveTitle(/Sample Details/);
  await page.goBack();
  await expect(cases).toBeVisible();
  await page.keyboard.press("Escape");

  await page.getByRole("tab", { name: "Panels" }).click();
  await expect(page.getByRole("button", { name: "Overall: 50%" })).toHaveCount(2);
  await page.getByLabel("Period").selectOption("Choose days");
  await page.getByLabel("First day").fill("2020-01-01");
  await page.getByLabel("Last day").fill("2020-12-31");
  await expect(page.getByText("Nothing in this period.")).toHaveCount(4);
});
