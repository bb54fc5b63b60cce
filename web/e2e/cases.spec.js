import { expect, request } from "@playwright/test";
import { file, get } from "./support/files.js";
import {
  goTo,
  inspect,
  openDemo,
  savedBy,
  signIn,
  tableSettled,
  test,
  testData,
  variantRows,
} from "./support/fixtures.js";
import { hold } from "./support/holding.js";
import { PASSWORD } from "./support/server.js";

const click = (within, name) => within.getByRole("button", { name, exact: true }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();

/** Signs in another analyst, and returns the function with which they post. */
async function colleague(server) {
  server.addUser("ben", "analyst", "demo");
  const api = await request.newContext({ baseURL: new URL("/api/v1/", server.panel).href });
  await api.get("logged_in/");
  async function post(path, data) {
    const { value } = (await api.storageState()).cookies.find(({ name }) => name === "csrftoken");
    const answer = await api.post(path, { data, headers: { "X-CSRFToken": value } });
    expect(answer.ok(), await answer.text()).toBe(true);
    return answer.json();
  }
  await post("login/", { username: "ben", password: PASSWORD });
  return post;
}

/** Sees a notice, and closes it to make room for the next. */
async function notice(page, text) {
  await page.getByRole("alert").filter({ hasText: text }).getByRole("button", { name: "Close" }).first().click();
}

async function details(page, ben, path) {
  await tab(page, "Case details");
  await page.getByLabel("Age", { exact: true }).fill("121");
  await click(page, "Save");
  await expect(page.getByText("An age is a whole number from 0 to 120.")).toBeVisible();
  await page.getByLabel("Age", { exact: true }).fill("120");
  await page.getByLabel("Case id").fill("");
  await click(page, "Save");
  await notice(page, "Case id is empty or not unique. Please enter a valid id");
  await page.getByLabel("Case id").fill("Family 7");
  await page.getByRole("combobox", { name: "Tags" }).fill("Urgent");
  await page.keyboard.press("Enter");
  await page.getByLabel("Inheritance mode").selectOption("Autosomal recessive");
  await page.getByLabel("TMB").fill("12.5");
  await click(page, "Add a biomarker");
  await page.getByLabel("Biomarker 1", { exact: true }).fill("HER2");
  await page.getByLabel("Ethnicity").fill("Mine");
  await ben(`${path}patientinfo/`, { ethnicity: "Theirs", doctor: "Dr Invented" });
  await click(page, "Save");
  await notice(page, "Someone has changed some of these details meanwhile, so nothing was saved.");
  await expect(page.getByText("Someone has meanwhile changed this to “Theirs”.")).toBeVisible();
  await inspect(page, "case-conflict");
  await click(page, "Save");
  await notice(page, "Case info is updated");
  expect(await ben(`${path}patientinfo/`, {})).toMatchObject({
    ethnicity: "Mine",
    doctor: "Dr Invented",
    inheritance_mode: "autosomal_recessive",
    tmb: 12.5,
    tags: ["Urgent"],
    biomarkers: [{ name: "HER2" }],
  });
}

async function judgements(page, ben, path) {
  await tab(page, "Variants");
  await variantRows(page).first().click();
  await tableSettled(page);
  const drawer = page.getByRole("complementary");
  const verdict = (name) => drawer.getByRole("button", { name, exact: true });
  await expect(verdict("B")).toBeVisible();
  const variant_hash = /variant=(\w+)/.exec(page.url())[1];
  await ben(`${path}pathogenicity/`, { variant_hash, pathogenicity: "P" });
  await verdict("B").click();
  await notice(page, "ben has changed this meanwhile, so yours was not saved.");
  await expect(verdict("P")).toHaveAttribute("aria-pressed", "true");
  await expect(drawer.getByText(/^ben, .* · Family 7$/)).toBeVisible();
  await click(drawer, "Dismiss");
  await click(page, "Poor call");
  await tab(page, "Dashboard");
  await expect(page.getByText("Dismissed 1")).toBeVisible();
}

async function inspection(page, ben, sma_hash) {
  const dialog = page.getByRole("dialog");
  const moveTo = async (state) => {
    await page.getByRole("button", { name: /^Review status/ }).click();
    await page.getByRole("menuitem", { name: state }).click();
  };
  await click(page, "Assign");
  await dialog.getByLabel("Due date").fill("2020-02-03");
  await click(dialog, "Assign");
  await notice(page, "Successfully assigned");
  await ben("inspection_resolution/", { sma_hash, coming_to: "in_review" });
  await moveTo("Undiagnosed");
  await notice(page, "Someone has changed this case’s status or assignment.");
  await expect(page.getByRole("button", { name: "Review status: In review" })).toBeVisible();
  await moveTo("Undiagnosed");
  await notice(page, "Successfully changed the status");
  await expect(page.getByRole("table", { name: "History of the review" })).toContainText(/Undiagnosed.*In review.*ben/);
  await inspect(page, "dashboard");
  await click(page, "Assigned to demo");
  await expect(dialog).toContainText("can no longer have its assignment changed");
  await page.keyboard.press("Escape");
  await moveTo("Awaiting confirmation");
  await notice(page, "Successfully changed the status");
}

async function lists(page, ben, other) {
  await goTo(page, "Home");
  await expect(page.getByRole("table", { name: "Assigned to me" })).toContainText("Overdue since Feb 3, 2020");
  await expect(page.getByRole("link", { name: "Ready to review 2" })).toBeVisible();
  await inspect(page, "queue");
  await page.clock.install();
  await page.getByRole("link", { name: "Assigned to me 1" }).click();
  await expect(page.getByText("1–1 of 1")).toBeVisible();
  await expect(page.getByRole("row", { name: "INVENTED-01" })).toContainText(
    /Family 7Invented dataUrgent.*Awaiting confirmation/,
  );
  await inspect(page, "samples");

  const refresh = page.getByLabel("Auto-refresh");
  await refresh.check();
  await ben("inspection_assignment/", { sma_hash: other.hash, assigned_to: 1 });
  await page.clock.fastForward(50_000);
  await expect(page.getByText("1–2 of 2")).toBeVisible();
  await expect(refresh).toBeChecked();
  await page.clock.fastForward(10_000);
  await expect(refresh).not.toBeChecked();
  await page.getByLabel("Uploaded until").fill("2020-01-01");
  await expect(page.getByText("Nothing matches")).toBeVisible();

  await goTo(page, "Runs");
  await page.getByRole("button", { name: /^Rename/ }).click();
  await page.getByLabel("Run name", { exact: true }).fill("Four");
  await page.keyboard.press("Enter");
  await expect(page.getByText("A run name has 5 to 100 characters.")).toBeVisible();
  await page.keyboard.type("th\n");
  await expect(page.getByRole("link", { name: "Fourth" })).toBeVisible();
}

test("two people work on a case, and neither overwrites the other", async ({ page, server }) => {
  await openDemo(page, server);
  const ben = await colleague(server);
  const [first, other] = (await get(page, server, "analyses/?ordering=sample_name")).results;
  await page.getByRole("link", { name: first.sample_name }).click();
  await details(page, ben, `analyses/${first.hash}/`);
  await judgements(page, ben, `analyses/${first.hash}/`);
  await inspection(page, ben, first.hash);

  // While another case loads, nothing of this one shows.
  const load = await hold(page, `**/analyses/${other.hash}/**`);
  await page.goto(page.url().replace(first.hash, other.hash));
  await expect(page.getByRole("main")).toHaveText("");
  load();
  await expect(page.getByText("Dismissed 0")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/Family 7|Urgent|Overdue/);

  await click(page, `Rename ${other.sample_name}`);
  await page.getByLabel("Sample name").fill("No");
  await page.keyboard.press("Enter");
  await expect(page.getByText("An analysis name has at least 3 and fewer than 50 characters.")).toBeVisible();
  await page.keyboard.type("va\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Nova");

  await lists(page, ben, other);
  await goTo(page, "Settings");
  await page.getByLabel("Show analysis ids").check();
  await click(page.getByRole("form", { name: "Site settings" }), "Save");
  await notice(page, "Site settings saved");
  await page.goto(`${server.panel}#/analysis`);
  await expect(page).toHaveTitle("Variantry - Analysis List");
  await expect(page.getByRole("row", { name: "Nova" }).getByRole("cell").first()).toHaveText(`${other.id}`);
});

test("earlier verdicts are imported by their names, and exported", async ({ page, server }) => {
  server.install(testData("reference"));
  server.addUser("ada", "analyst");
  await server.start();
  await page.goto(`${server.panel}#/classification?tab=verdicts`);
  await signIn(page, "ada");
  await click(page, "Import");
  const table = [
    "Gene;cDNA;Variant;Classification;Author;Date",
    "BRCA1;c.68_69del;;Pathogenic;Zoë Invented;01/02/2019",
    ";;NM_000141.5:c.1694A>C;4;Zoë Invented;",
    "BRCA1;c.68T>G;;VUS;;",
  ];
  await page.locator("input[name=verdicts]").setInputFiles(file("old.csv", table.join("\r\n")));
  await expect(page.getByRole("alert")).toContainText("Line 2: “01/02/2019” can be read in two ways.");
  await page.getByLabel("Dates such as").selectOption("Day first");
  await expect(page.getByText("Not resolved: 3")).toBeVisible();
  await page.getByLabel("Assembly of rows").selectOption("hg38");
  await click(page, "Import 2 rows");
  await expect(page.getByText("The import is done")).toBeVisible();
  await expect(page.getByRole("row", { name: "Not resolved" })).toContainText(
    /^4BRCA1:c.68T>G.*where the reference has A/,
  );
  await inspect(page, "verdict-import");
  await click(page, "Done");
  await expect(page.getByRole("row", { name: "BRCA1 c.68_69del" })).toContainText(
    /17-43124027-ACT-A.*Pathogenic.*Zoë Invented, Feb 1, 2019 · imported by ada/,
  );
  await click(page, "Export");
  const saved = await savedBy(page, () => page.getByRole("menuitem", { name: "CSV" }).click());
  expect(saved.content.toString()).toContain(
    "GRCh38,17,43124027,ACT,A,BRCA1,NM_007294.4,c.68_69del,P,,,,Zoë Invented,2019-02-01",
  );
  await page.getByRole("link", { name: "BRCA1 c.68_69del" }).click();
  await expect(page.getByRole("region", { name: "Your site’s verdicts" })).toContainText(/Pathogenic.*Zoë Invented/);
});
