import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { file } from "./support/files.js";
import {
  fillUpload,
  inspect,
  pdfText,
  savedBy,
  signIn,
  startUpload,
  test,
  testData,
  variantRows,
} from "./support/fixtures.js";

const real = (name) => readFileSync(testData(`callers/${name}`));
const lines = (...records) => `${records.join("\n").replaceAll(" ", "\t")}\n`;

async function openTumour(page, server, sample, files, ...flags) {
  server.install(testData("reference"));
  server.addUser("ada", "analyst");
  await server.start(...flags);
  await page.goto(server.panel);
  await signIn(page, "ada");
  await fillUpload(page, "Tumour run 01", "GRCh38", files, "Somatic VCF");
  await startUpload(page);
  await expect(page.getByText("Analysis Done")).toBeVisible();
  await page.getByRole("link", { name: sample, exact: true }).click();
}

async function chooseType(page, code) {
  await page.getByRole("combobox", { name: "Tumour type (OncoTree)" }).fill(`(${code})`);
  await page.getByRole("option", { name: `(${code})` }).click();
  await expect(page.getByText("Levels and tiers are for this tumour type")).toBeVisible();
}

async function issue(page, warning) {
  await page.getByRole("tab", { name: /^Report/ }).click();
  await page.getByRole("button", { name: "Download PDF" }).click();
  if (warning) {
    await expect(page.getByRole("dialog").getByRole("note")).toContainText(warning);
    await inspect(page, "freeze-warnings");
  }
  const { content } = await savedBy(page, () => page.getByRole("button", { name: "Freeze and download" }).click());
  writeFileSync(test.info().outputPath("report.pdf"), content);
  return pdfText(content);
}

const row = (page, text) => variantRows(page).filter({ hasText: text }).first();
const section = (page, name) => page.getByRole("complementary").getByRole("region", { name, exact: true });

async function mark(page, text) {
  const saved = page.waitForResponse(
    (answer) => answer.url().endsWith("/report_checkbox/") && answer.request().method() === "POST",
  );
  await row(page, text).getByRole("checkbox").check();
  expect((await saved).ok()).toBe(true);
}

test("an exome and its fusions go from upload to a somatic report", async ({ page, server }) => {
  const exome = real("exomes/HCC1395.mutect2-tumour-column.grch38.vcf.gz");
  const sample = /\tFORMAT\t(.*)/.exec(gunzipSync(exome).toString())[1];
  await openTumour(page, server, sample, [
    file("exome.vcf.gz", exome),
    file("fusions.tsv", real("arriba/spiked.v1.grch38.tsv")),
  ]);
  await expect(variantRows(page).first()).toContainText(/TP53.*Arg175His.*Oncogenic/);
  await chooseType(page, "IDC");
  await expect(variantRows(page).first()).toContainText(/TP53.*Arg175His/);
  await expect(variantRows(page).nth(1)).toContainText(/BRCA2.*IA.*Olaparib/);
  await variantRows(page).first().click();
  await expect(section(page, "Oncogenicity")).toContainText("Cancer Hotspots has");
  await inspect(page, "somatic-table");
  await mark(page, "Arg175His");
  await mark(page, "Glu1593Ter");

  await page.getByRole("tab", { name: "RNA fusions" }).click();
  await row(page, "ETV6::NTRK3").click();
  await expect(row(page, "ETV6::NTRK3")).toContainText(/IA1.*Larotrectinib/);
  await expect(section(page, "Clinical evidence")).toContainText("Larotrectinib");
  await mark(page, "ETV6::NTRK3");

  await page.getByRole("tab", { name: "Dashboard", includeHidden: true }).dispatchEvent("click");
  const chart = (name) => page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
  await expect(chart("Oncogenicity")).toContainText(/Oncogenic\d/);
  await expect(chart("Therapy levels")).toBeVisible();
  await expect(chart("Computed classes")).toBeHidden();

  const text = await issue(page);
  for (const part of [
    "TP53 R175H",
    "Oncogenic",
    "ETV6::NTRK3 fusion",
    "Breast Invasive Ductal Carcinoma (IDC)",
    "PMID",
    "TMB was not computed",
  ])
    expect(text).toContain(part);
  expect(text).toMatch(/Larotrectinib\s\[\d/);
  expect(text).toMatch(/(Likely|Possibly)\sgermline/);
  expect(text).toMatch(/Analysed: [\d,]+ variants\sand\s[1-9]\d*\sfusions?\./);
});

test("a pair's therapies meet resistance, the site's knowledge and OncoKB", async ({ page, server }) => {
  test.slow();
  const asked = [];
  const oncoKB = createServer(async (request, response) => {
    asked.push(...(await json(request)));
    response.end(JSON.stringify([{ oncogenic: "Invented answer", treatments: [] }]));
  }).listen(0, "127.0.0.1");
  await once(oncoKB.unref(), "listening");
  // The real pair, with EGFR's L858R and T790M planted, and with one gene amplified and another barely gained.
  const planted = (site) => `chr7 ${site} . PASS DP=200;TLOD=150 GT:AD:AF:DP 0/0:100,0:0.01:100 0/1:60,40:0.4:100`;
  const pair =
    gunzipSync(real("mutect2/HG008.tumour-normal.filtered.grch38.vcf.gz")) +
    lines(planted("55181378 . C T"), planted("55191822 . T G"));
  const gains = lines(
    "##fileformat=VCFv4.2",
    "##source=Spectre",
    "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT HG008-T",
    "chr7 116600000 . N <DUP> 60 PASS SVTYPE=DUP;END=116900000 GT:CN 0/1:12",
    "chr17 39680000 . N <DUP> 60 PASS SVTYPE=DUP;END=39735000 GT:CN 0/1:3",
  );
  const files = [file("pair.vcf", pair), file("cnv.vcf", gains)];
  await openTumour(page, server, "HG008-T", files, "--oncokb", `http://127.0.0.1:${oncoKB.address().port}`);
  await expect(row(page, "Leu858Arg")).toContainText("2B");
  await chooseType(page, "LUAD");
  await expect(row(page, "Thr790Met")).toContainText(/IA.*Osimertinib.*Erlotinib/);
  await row(page, "Leu858Arg").click();
  const evidence = section(page, "Clinical evidence");
  const erlotinib = evidence.locator("details").filter({ hasText: /^1ErlotinibOverruled R1/ });
  await erlotinib.locator("summary").click();
  await expect(erlotinib).toContainText("Through this sample’s EGFR T790M");
  await expect(erlotinib.getByRole("link", { name: /^PMID/ }).first()).toHaveAttribute("href", /pubmed/);
  await erlotinib.locator("summary").click();
  await inspect(page, "somatic-evidence");

  expect(asked).toEqual([]);
  await evidence.getByRole("button", { name: "Ask OncoKB" }).click();
  await expect(evidence).toContainText("Invented answer");
  expect(asked).toEqual([
    { referenceGenome: "GRCh38", tumorType: "LUAD", gene: { hugoSymbol: "EGFR" }, alteration: "L858R" },
  ]);

  const dialog = page.getByRole("dialog");
  await evidence.getByRole("button", { name: "Add assertion" }).click();
  await dialog.getByLabel("Therapy").fill("Inventinib");
  await dialog.getByLabel("Level").selectOption("1");
  await dialog.getByLabel("Statement").fill("An invented trial");
  await dialog.getByLabel("Alteration").fill("EGFR something");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toContainText("names no change or category");
  await inspect(page, "somatic-assertion");
  await dialog.getByLabel("Alteration").fill("EGFR L858");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(row(page, "Leu858Arg")).toContainText("Inventinib");
  await expect(row(page, "Thr790Met")).not.toContainText("Inventinib");

  await section(page, "Oncogenicity").getByRole("button", { name: "Calculator" }).click();
  await dialog.getByLabel("Strength of OP2").selectOption("Strong");
  await dialog.getByLabel("Reason for OP2").fill("An invented reason");
  await expect(dialog.getByRole("status")).toContainText("OP2_Strong");
  await inspect(page, "somatic-calculator");
  await dialog.getByRole("button", { name: "Save and set the verdict to P" }).click();
  await expect(section(page, "Oncogenicity")).toContainText("An invented reason");
  await expect(dialog).toBeHidden();
  await mark(page, "Leu858Arg");
  await page.getByRole("tab", { name: /^Report/ }).click();
  await expect(page.getByText(/neither reported nor dismissed.*EGFR T790M/)).toBeVisible();

  await page.getByRole("tab", { name: "Copy number" }).click();
  await expect(row(page, "7:116600001")).toContainText(/MET.*R2/); // beside EGFR, it is a mechanism of resistance
  await row(page, "17:39680001").click();
  await expect(evidence).toContainText("not known to reach 6 copies");
  await expect(row(page, "17:39680001")).not.toContainText("Trastuzumab");
  await mark(page, "7:116600001");
  await page.getByRole("tab").first().click();
  await mark(page, "Thr790Met");

  await page.request.put(new URL("/api/v1/drug_texts/", server.panel).href, {
    data: { drug: "Osimertinib", lang: "en", text: "The site’s words" },
    headers: { "X-CSRFToken": (await page.context().cookies()).find(({ name }) => /csrf/.test(name)).value },
  });
  const text = await issue(page, "has no class");
  for (const part of ["Outweighed by resistance", "MET amplification", "OP2_Strong", "The site’s words", "2 CNV"])
    expect(text).toContain(part);
  expect(text).toContain("Inventinib (the laboratory’s own assessment)");

  await page.getByRole("link", { name: "Classify" }).click();
  await page.getByRole("tab", { name: "Cancer knowledge" }).click();
  await expect(page.getByRole("table", { name: "Therapy assertions" })).toContainText("EGFR L858");
  await inspect(page, "somatic-knowledge");
  await page.getByRole("button", { name: "Withdraw" }).click();
  await dialog.getByRole("button", { name: "Withdraw" }).click();
  await expect(page.getByText("The site has no assertions")).toBeVisible();
});
