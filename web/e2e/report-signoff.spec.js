import { expect } from "@playwright/test";
import { goTo, inspect, openDemo, pdfText, savedBy, signIn, test, variantRows } from "./support/fixtures.js";
import { PASSWORD } from "./support/server.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const preview = (page) => page.getByRole("region", { name: "Preview" });

async function sign(page) {
  await page.reload();
  await press(page, "Sign");
  await page.getByLabel("Your password").fill(PASSWORD);
  await press(page, "Sign report");
  await expect(page.getByText(/^Signed by rita/)).toBeVisible();
}

async function freeze(page) {
  await page.reload();
  await press(page, "Download PDF");
  return pdfText((await savedBy(page, () => press(page, "Freeze and download"))).content);
}

test("from marked variants through review and signature to a release and an amendment", async ({
  page,
  server,
  browser,
}) => {
  test.slow();
  await openDemo(page, server);
  server.addUser("rita", "reviewer", "demo");
  await goTo(page, "Settings");
  await page.getByLabel("Require sign-off by a second person").check();
  await expect(page.getByText("Report settings saved")).toBeVisible();
  await page.getByLabel("New customer").fill("Invented clinic");
  await page.getByLabel("Its account").fill("clinic");
  await press(page, "Add customer");
  const clinicPassword = (await page.getByText(/^Hand over the password/).textContent()).split(": ").at(-1);
  await inspect(page, "report-settings");

  await goTo(page, "Samples");
  await page.getByRole("link", { name: "INVENTED-02" }).click();
  const row = variantRows(page).filter({ hasText: "DEMO42" }).filter({ hasText: "Frameshift" });
  await row.getByRole("checkbox").check();
  await tab(page, "Report 1");
  await page.getByLabel("Summary").fill("Explains the <b>signs</b>.");
  await press(page, "Variant details");
  const interpretation = page.getByLabel(/^Interpretation of DEMO42/);
  await expect(interpretation).toHaveValue(/was found in the DEMO42 gene/);
  await interpretation.fill(`${await interpretation.inputValue()} Counselling is advised.`);
  await press(page, "Move Variant details up");
  await press(page, "Structural variants");
  await press(page, "Hide Structural variants");
  await press(page, "Add section");
  await page.getByRole("menuitem", { name: "Custom section" }).click();
  await page.getByLabel("Section title").fill("Recommendations");
  await page.getByLabel("Text", { exact: true }).fill("Test the parents.");
  await expect(preview(page)).toContainText(
    /DRAFT.*<b>signs<\/b>.*Variant details.*Secondary findings.*Test the parents/,
  );
  await press(page, "Variant details");
  await expect(page.getByText("All changes saved")).toBeVisible();
  await inspect(page, "report-builder");
  await expect(page.getByRole("button", { name: "Download PDF" })).toBeHidden();
  expect(pdfText((await savedBy(page, () => press(page, "Draft PDF"))).content)).toContain("DRAFT");
  await press(page, "Submit for review");
  await expect(page.getByText(/has asked for a review/)).toBeVisible();

  const rita = await browser.newPage();
  await rita.goto(server.panel);
  await signIn(rita, "rita");
  await expect(rita.getByRole("table", { name: /^Waiting/ })).toContainText("In review");
  await goTo(rita, "Reports");
  await rita
    .getByRole("table", { name: /^Waiting/ })
    .getByRole("link")
    .click();
  await expect(preview(rita)).toContainText("Counselling is advised");
  await sign(rita);
  await page.reload();
  await page.getByLabel("Summary").fill("Explains the signs.");
  await expect(page.getByText(/needs a new review/)).toBeVisible();
  await sign(rita);
  const first = await freeze(page);
  expect(first).toMatch(/Explains the signs.*Counselling is advised.*Recommendations.*Signed electronically by rita/);
  expect(first).not.toMatch(/DRAFT|No structural/);
  await press(page, "Release");
  await page.getByLabel("Customer", { exact: true }).selectOption("Invented clinic");
  await press(page, "Release to customer");
  await expect(page.getByText("Report released")).toBeVisible();

  await tab(page, "Variants");
  await row.click();
  const verdict = page.getByRole("complementary").getByRole("button", { name: "LB", exact: true });
  await verdict.click();
  await expect(verdict).toHaveAttribute("aria-pressed", "true");
  await tab(page, "Report 1");
  await expect(page.getByText(/→ Likely benign/)).toBeVisible();
  await inspect(page, "report-frozen");
  await press(page, "Amend");
  await page.getByLabel("Reason for the amendment").fill("The healthy parents carry it.");
  await press(page, "Start amendment");
  await expect(page.getByText(/has changed since its interpretation was edited/)).toBeVisible();
  await press(page, "Variant details");
  await press(page, "Use the drafted text");
  await expect(preview(page)).not.toContainText("Counselling");
  await press(page, "Case details");
  await inspect(page, "report-amendment");
  await sign(rita);
  expect(await freeze(page)).toMatch(/supersedes version 1.*healthy parents.*classified as likely benign/);
  await expect(page.getByText("Superseded", { exact: true })).toBeVisible();
  await press(page, "Export");
  const bundle = await savedBy(page, () => page.getByRole("menuitem", { name: /FHIR/ }).click());
  expect(JSON.parse(bundle.content).entry[0].resource.status).toBe("amended");
  await rita.close();

  const clinic = await browser.newPage();
  await clinic.goto(server.panel);
  await signIn(clinic, "clinic", clinicPassword);
  await expect(clinic.getByText("Superseded")).toBeVisible();
  expect(pdfText((await savedBy(clinic, () => clinic.getByRole("link", { name: "PDF" }).click())).content)).toBe(first);
  await clinic.close();
});
