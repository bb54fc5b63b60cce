import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { file } from "./support/files.js";
import {
  filterByGene,
  goTo,
  inspect,
  pdfText,
  savedBy,
  signIn,
  tableSettled,
  test,
  testData,
  variantRows,
} from "./support/fixtures.js";
import { BINARY } from "./support/server.js";

const PFEIFFER = "callers/exomes/Pfeiffer.gatk-old.grch37.vcf.gz";
const HG00284 = "callers/exomes/HG00284.haplotypecaller.clean-header.grch37.vcf.gz";

/** Uploads some exomes, and signs in. */
async function start(page, server, ...exomes) {
  server.install(testData("reference"));
  server.addUser("ada", "system_admin");
  await server.start();
  const run = (args, env) => execFileSync(BINARY, args, { env, encoding: "utf8", stdio: "pipe" }).trim();
  const env = { VARIANTRY_TOKEN: run(["token", "add", "ada", "--scope", "upload", "--data", server.data]) };
  const to = ["--server", `http://${server.address}`, "--assembly", "GRCh37"];
  for (const [i, name] of exomes.entries()) run(["upload", testData(name), ...to, "--run", `Exome run ${i}`], env);
  await page.goto(server.panel);
  await signIn(page, "ada");
}

async function openSample(page) {
  await goTo(page, "Samples");
  await page.getByRole("link", { name: "manuel" }).click();
  await tableSettled(page);
}

async function patch(page, server, path, data) {
  const { value } = (await page.context().cookies()).find(({ name }) => name === "csrftoken");
  const address = new URL(`/api/v1/${path}`, server.panel).href;
  await expect(await page.request.patch(address, { data, headers: { "X-CSRFToken": value } })).toBeOK();
}

const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
const shownCount = async (status) => Number((await status.innerText()).split(" ")[0].replaceAll(",", ""));
const countOf = (page) =>
  page
    .getByRole("status")
    .filter({ hasText: /variants$/ })
    .first();

test("columns, rows, copying, frequencies and exports", async ({ page, server, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await start(page, server, HG00284, PFEIFFER);
  await openSample(page);
  const [dialog, rows, headers] = [page.getByRole("dialog"), variantRows(page), page.getByRole("columnheader")];

  await test.step("a page holds at most 500 rows, and draws only those in view", async () => {
    await expect(page.getByLabel("Rows per page").getByRole("option").last()).toContainText("500");
    await page.getByLabel("Rows per page").selectOption("500");
    await expect(page.getByRole("grid")).toHaveAttribute("aria-rowcount", "501");
    expect(await rows.count()).toBeLessThan(60);
  });

  await test.step("at least five columns, whose order and widths are kept", async () => {
    await button(page, "Columns").click();
    const shown = dialog.getByRole("list", { name: "Shown, in order" }).getByRole("listitem");
    while ((await shown.count()) > 4) await button(shown.last(), /^Remove/).dispatchEvent("click");
    await expect(dialog.getByRole("alert")).toHaveText("Choose at least 5 columns.");
    await expect(button(dialog, "Save")).toBeDisabled();
    await dialog.getByLabel("Find a column").fill("freq");
    for (const name of ["Frequency", "Site frequency", "Community frequency"])
      await button(dialog, `Add ${name}`).click();
    await dialog.getByLabel("Find a column").fill("change");
    await button(dialog, "Add Change type").click();
    await button(dialog, "Move Gene up").click();
    await dialog.getByLabel("Width of Gene, in pixels").fill("200");
    await inspect(page, "table-columns");
    await button(dialog, "Save").click();
    await Promise.all([
      page.waitForResponse((r) => r.request().postData()?.includes("detailed_")),
      button(page, "Detailed").click(),
    ]);
    await page.reload();
    const titles = [
      "",
      "Gene",
      "Report",
      "Rank",
      "Tier",
      "Frequency",
      "Site frequency",
      "Community frequency",
      "Change type",
    ];
    await expect(headers).toHaveText(titles);
    expect((await headers.nth(1).boundingBox()).width).toBe(200);
    await expect(rows.filter({ hasText: "FGFR2" }).first()).toContainText("syndrome");
  });

  await test.step("frequencies and sizes have their formats", async () => {
    const address = page.url();
    const only = async (...where) => {
      await page.goto(`${address}&where=${encodeURIComponent(JSON.stringify(where))}`);
      await tableSettled(page);
    };
    const cell = (title) => rows.first().locator("td").nth({ public: 5, site: 6, change: 8 }[title]);
    await only({ field: "public_freq", min: 1e-9, max: 0.0009, drop_unknown: true });
    await expect(cell("public")).toHaveText(/^\d\.\d\de-\d/);
    await only({ field: "public_freq", min: 0.001, drop_unknown: true }, { field: "cohort_freq", min: 1 });
    await expect(cell("public")).toHaveText(/^[01]\.\d{4}/);
    await expect(cell("site")).toHaveText("1.0000");
    await only({ field: "change_type", in: ["deletion"] }, { field: "cohort_freq", max: 0 });
    await expect(cell("change")).toHaveText(/^Deletion, \d+ bp$/);
    await expect(cell("site")).toHaveText("Absent");
    await button(page, "Clear filters").click();
  });

  await test.step("sorting by occurrence has a limit, and needs access to the community", async () => {
    await patch(page, server, "community_access/", { frequency_sort_limit: 1000, community_allowed: { lab: false } });
    await button(page.getByRole("grid"), "Site frequency").click();
    await expect(page.getByText("filter the 37,300 variants down to fewer than 1,000.")).toBeVisible();
    await expect(headers.filter({ hasText: "Rank" })).toHaveAttribute("aria-sort", "ascending");
    await filterByGene(page, "FGFR2, TTN");
    await button(page.getByRole("grid"), "Community frequency").click();
    await expect(page.getByRole("alert").getByText("not allowed to see community frequencies")).toBeVisible();
    await button(page.getByRole("grid"), "Site frequency").click();
    await tableSettled(page);
    await expect(headers.filter({ hasText: "Site frequency" })).toHaveAttribute("aria-sort", "ascending");
    await button(page.getByRole("grid"), "Rank").click();
    await expect(rows.first()).toContainText("FGFR2");
  });

  await test.step("a selection takes a note, and is copied in the user's order", async () => {
    for (const key of ["j", "x", "J"]) await page.keyboard.press(key);
    await expect(page.getByText("2 selected")).toBeVisible();
    await page.keyboard.press("n");
    await page.keyboard.type("=1+1");
    await page.keyboard.press("Control+Enter");
    await expect(rows.getByRole("img", { name: "=1+1" })).toHaveCount(2);
    const copied = async () =>
      (await page.evaluate(() => navigator.clipboard.readText())).split("\n").map((line) => line.split("\t"));
    await page.keyboard.press("c");
    await expect(page.getByText("2 variants copied")).toBeVisible();
    const [first, second] = await copied();
    expect([first.length, second.length, ...first.slice(0, 3)]).toEqual([
      18,
      18,
      "FGFR2",
      "c.1694A>C",
      "p.(Glu565Ala)",
    ]);
    await page.setViewportSize({ width: 1280, height: 800 });
    await inspect(page, "table-selection");

    await goTo(page, "Settings");
    const form = page.getByRole("form", { name: "Your variant table" });
    await expect(form.getByRole("list", { name: "Copied columns" }).getByRole("listitem")).toHaveCount(18);
    await button(form, "Move Gene down").click();
    await button(form, "Save").click();
    await expect(page.getByText("User settings saved")).toBeVisible();
    await page.goBack();
    await tableSettled(page);
    await button(page, "Copy").click();
    await expect.poll(async () => (await copied())[0].slice(0, 2)).toEqual([second[1], second[0]]);
  });

  await test.step("an export holds every filtered row, and text stays text", async () => {
    const count = await shownCount(countOf(page));
    const exported = async (format, columns) => {
      await button(page, "Export").click();
      await dialog.getByLabel(format).check();
      await dialog.getByLabel(columns, { exact: true }).check();
      if (format === "CSV") await inspect(page, "table-export");
      const { name, content } = await savedBy(page, () => button(dialog, "Download").click());
      expect(name).toBe(`manuel-called_variants.${format.toLowerCase()}`);
      return content.toString();
    };
    const data = (text) =>
      text
        .trimEnd()
        .split("\n")
        .filter((line) => !/^\W?#/.test(line));
    const tsv = await exported("TSV", "Those of the table");
    expect(data(tsv)).toHaveLength(count + 1);
    expect(data(tsv)[0]).toMatch(/^gene_symbol\treport_type\t.*\tcohort_freq\tcommunity_freq\t/);
    expect(tsv).toMatch(/# source: ClinVar.*# filter: genes in \[FGFR2 \| TTN].*# cohort_freq: among 1 other/s);
    expect((await exported("CSV", "All")).match(/,'=1\+1/g)).toHaveLength(2);
    expect(data(await exported("VCF", "All"))).toHaveLength(count);
    expect(await exported("XLSX", "All")).toMatch(/^PK/);

    await page.route("**/export/", () => {}); // as if it waited for its turn
    await button(page, "Export").click();
    await Promise.all([page.waitForRequest("**/export/"), button(dialog, "Download").click()]);
    const isExport = (request) => request.url().endsWith("/export/");
    await Promise.all([page.waitForEvent("requestfailed", isExport), button(dialog, "Cancel").click()]);
  });
});

test("gene sets, filters on any field and filter sets", async ({ page, server }) => {
  await start(page, server, PFEIFFER);
  const dialog = page.getByRole("dialog");
  const choose = (name) => page.getByRole("menuitem", { name }).click();
  const act = async (set, action) => {
    await button(page, `Actions on ${set}`).click();
    await choose(action);
  };

  await test.step("a gene set accounts for every entry, and has a name of its own", async () => {
    await goTo(page, "Filters");
    await button(page, "New gene set").click();
    await dialog.getByLabel("Name", { exact: true }).fill("exome");
    await dialog.getByLabel("Genes", { exact: true }).fill("C5orf42, PROSC, PLPBP\nNOTAGENE\n1-Mar\nSEPT9");
    const panel = "Entity Name\tEntity type\tGene Symbol\tGEL_Status\nFGFR2\tgene\tFGFR2\t3\nTWIST1\tgene\tTWIST1\t2\n";
    await dialog.locator("input[type=file]").setInputFiles(file("panel.tsv", panel));
    await expect(dialog.getByRole("status")).toHaveText("4 genes · 1 repeat counted once");
    await expect(dialog).toContainText(
      /into dates: 1-Mar \(perhaps MARCHF1 or MTARC1\).*not recognised: NOTAGENE.*amber: TWIST1/,
    );
    await expect(dialog).toContainText("C5orf42 → CPLANE1, PROSC → PLPBP, SEPT9 → SEPTIN9");
    await button(dialog, "Save").click();
    await expect(dialog.getByRole("alert")).toHaveText("The site already has a gene set with this name.");
    await inspect(page, "gene-set");
    await dialog.getByLabel("Name", { exact: true }).fill("Skull");
    await button(dialog, "Save").click();
    await expect(page.getByText("Geneset is created")).toBeVisible();
  });

  await test.step("conditions are checked, and counted before they are applied", async () => {
    await openSample(page);
    const pick = async (input, text, option = text) => {
      await input.fill(text);
      await page.getByRole("option", { name: option, exact: typeof option === "string" }).click();
    };
    const add = async (title) => {
      await pick(dialog.getByRole("group", { name: "New condition" }).getByRole("combobox", { name: "Field" }), title);
      return dialog.getByRole("group", { name: title, exact: true });
    };
    await page.keyboard.press("f");
    await pick((await add("Change type")).getByRole("combobox", { name: "Values" }), "SNV", /^SNV/);
    await expect(dialog.getByRole("alert")).toHaveText(
      "Filtering by change type alone is not allowed. Add one more filter.",
    );
    await dialog.getByRole("heading").click();
    await button(dialog, "Group").click();
    const frequency = await add("Frequency");
    await frequency.getByLabel("To", { exact: true }).fill("5");
    await expect(frequency).toContainText("Give a number from 0 to 1.");
    await frequency.getByLabel("To", { exact: true }).fill("0,01");
    await button(dialog, "Condition").first().click();
    const fraction = await add("Allele fraction");
    for (const [from, to, fault] of [
      ["30", "101", "Give a number from 0 to 100."],
      ["60", "40", "The minimum must be below the maximum."],
      ["10", "", "The minimum cannot be below 20%"],
      ["90", ""],
    ]) {
      await fraction.getByLabel("From", { exact: true }).fill(from);
      await fraction.getByLabel("To", { exact: true }).fill(to);
      if (fault) await expect(fraction).toContainText(fault);
    }
    await inspect(page, "filter-builder");
    await expect(dialog.getByRole("status")).toHaveText(/^[\d,]+ of 37,300 variants, [\d,]+ of them only because/);
    const [preview] = (await dialog.getByRole("status").innerText()).split(", ");
    await button(dialog, "Apply").click();
    await expect(countOf(page)).toHaveText(preview);
  });

  await test.step("the funnel and why-is-it-missing name each step", async () => {
    await page.getByRole("button", { name: /^Gene/, expanded: false }).click();
    await page.getByPlaceholder("Choose a gene set").click();
    await page.getByRole("option", { name: "Skull (v1)" }).click();
    await page.getByLabel("Gene symbols").press("Escape");
    await tableSettled(page);
    await button(page, "Funnel").click();
    const steps = page.getByRole("table", { name: "Funnel" }).locator("tbody tr");
    await expect(steps).toContainText([
      /All variants37,300/,
      /In Skull \(v1\)/,
      /Change type: SNV/,
      /Frequency ≤ 0.01 or .* ≥ 90%/,
    ]);
    await expect(steps.last().locator("td").nth(2)).toHaveText(String(await shownCount(countOf(page))));
    await inspect(page, "funnel");
    await page.keyboard.press("Escape");
    await button(page, "Why is it missing?").click();
    await dialog.getByLabel("Gene, position or HGVS name").fill("TTN");
    await page.keyboard.press("Enter");
    await expect(dialog).toContainText("Removed by: In Skull (v1); Frequency ≤ 0.01 or");
    await page.keyboard.press("Escape");
  });

  await test.step("a filter set needs a long name, and is overridden only on request", async () => {
    const save = async (menu, name) => {
      await button(page, menu).click();
      await choose("Save these filters");
      await dialog.getByLabel("Name", { exact: true }).fill(name);
      await button(dialog, "Save").click();
    };
    await save("Filter sets", "Skull 1");
    await expect(dialog).toContainText("A filter’s name must have at least 8 characters.");
    await dialog.getByLabel("Name", { exact: true }).fill("Skull search");
    await dialog.getByLabel("Make it my default").check();
    await button(dialog, "Save").click();
    await expect(page.getByText("Filterset Saved")).toBeVisible();
    await button(page, /^(Clear|Remove).*Change type/).click();
    await save("Skull search (changed)", "skull SEARCH");
    await expect(dialog.getByRole("alert")).toContainText(
      "A filter set with this name exists for this type of analysis. Override it?",
    );
    await dialog.getByLabel("Name", { exact: true }).fill("Skull search");
    await button(dialog, "Save").click();
    await button(dialog, "Override").click();
    await expect(page.getByText("Filterset Updated")).toBeVisible();
    await button(page, "Skull search").click();
    await choose("Pathogenic by any source");
    await expect(page.getByText("Filterset Applied")).toBeVisible();
    await expect(button(page, /^Gene/).first()).toHaveText("Gene");
  });

  await test.step("the default set opens the sample, and exports and the report name its version", async () => {
    await openSample(page);
    await button(page, "Skull search").click();
    await choose("Name this set in the report");
    await expect(page.getByText("The report names this filter set")).toBeVisible();
    await button(page, "Export").click();
    await dialog.getByLabel("TSV").check();
    const { content } = await savedBy(page, () => button(dialog, "Download").click());
    expect(content.toString()).toMatch(/filter_set: Skull search \(v2\).*gene_set: 1 is Skull \(v1\) with 4 genes/s);
    await variantRows(page).filter({ hasText: "c.1694A>C" }).getByRole("checkbox").check();
    await page.getByRole("tab", { name: "Report 1" }).click();
    await button(page, "Download PDF").click();
    const report = await savedBy(page, () => button(page, "Freeze and download").click());
    expect(pdfText(report.content)).toContain("Reviewed with the filter sets: Skull search (v2) [Skull (v1)].");
  });

  await test.step("a set in use cannot be deleted, nor a locked one changed", async () => {
    await goTo(page, "Filters");
    await act("Skull", "Delete");
    await button(dialog, "Delete").click();
    await expect(
      page.getByText(
        "This geneset is being actively used by you or your site in a filterset, please modify or delete the filterset",
      ),
    ).toBeVisible();
    await act("Skull search", "Lock v2 as validated");
    await expect(page.getByRole("row", { name: /^Skull search/ })).toContainText("Locked");
    await inspect(page, "filters");
    await button(page, "Actions on Skull search").click();
    await expect(page.getByRole("menuitem")).toHaveText([
      "Stop using it as my default",
      "Save a copy",
      "Versions",
      "Unlock",
    ]);
    await choose("Versions");
    await expect(dialog).toContainText(/v2.*Validated by ada.*v1.*Change type: SNV/);
  });
});
