import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { example, file, fileRow, named } from "./support/files.js";
import {
  chooseFiles,
  fillUpload,
  goTo,
  inspect,
  openDemo,
  sampleRow,
  savedBy,
  startUpload,
  test,
} from "./support/fixtures.js";

const reads = (name, ...names) => file(name, Buffer.concat(names.map((each) => gzipSync(`@${each}\nACGT\n+\nIIII\n`))));
const fact = (page, label) => page.locator(`dt:text-is("${label}") + dd`);

test("a run takes the site's thresholds, a kit and a case file as a spreadsheet saves it", async ({ page, server }) => {
  await openDemo(page, server);
  const vcf = await example(page, server);
  await goTo(page, "Settings");
  const thresholds = page.getByRole("form", { name: "Thresholds" });
  await thresholds.getByLabel("Show the thresholds for").selectOption("MGI");
  await thresholds.getByLabel("Primary coverage threshold").fill("60");
  await expect(thresholds.getByText("must be below the secondary")).toBeVisible();
  await thresholds.getByLabel("Primary coverage threshold").clear();
  await thresholds.getByLabel("Primary coverage threshold").pressSequentially("1,000");
  await page.keyboard.press("Tab");
  await expect(thresholds.getByText(/whole number/)).toBeVisible(); // and not read as 1
  await thresholds.getByLabel("Primary coverage threshold").fill("12");
  await thresholds.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Site settings saved")).toBeVisible();

  await page.getByRole("button", { name: "Add a kit" }).click();
  await page.getByLabel("Kit name").fill("Heart panel");
  await page.getByRole("dialog").getByLabel("Reference genome").selectOption("hg38");
  await chooseFiles(page, file("heart.bed", "Heart v2;;\r\nChr;Start;End\r\nchr1;100;200\r\nchr2;0;50\r\n"), "targets");
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByText("Targets: 2, covering 150 bases")).toBeVisible();
  await page.getByRole("button", { name: "Add kit" }).click();
  await expect(page.getByRole("row", { name: "Heart panel" })).toContainText("150");

  await page.getByLabel("Purpose").fill("Sequencer");
  await page.getByRole("button", { name: "Make token" }).click();
  const token = await page.getByRole("note").filter({ hasText: "Copy it now" }).locator("code").textContent();
  const asScript = async () =>
    (await fetch(new URL("/api/v1/upload/", server.panel), { headers: { Authorization: `Bearer ${token}` } })).status;
  expect(await asScript()).toBe(200);
  await inspect(page, "settings-uploads");
  await page.getByRole("button", { name: "Revoke Sequencer" }).click();
  await expect.poll(asScript).toBe(401);

  const files = [
    file("a.vcf", named(vcf, "Ann")),
    file("b.vcf.gz", gzipSync(named(vcf, "S2"))),
    file("b.vcf.gz.tbi", "x"),
  ];
  await fillUpload(page, "Heart run 1", "GRCh38", files);
  await page.getByLabel("Name of the sample S2").fill("Bob");
  await page.getByLabel("Machine").selectOption("MGI");
  await page.getByLabel("Kit").selectOption("Heart panel");
  await inspect(page, "upload-run");
  const blank = await savedBy(page, () => page.getByRole("link", { name: "Download a blank" }).first().click());
  expect(blank.content.toString()).toMatch(/^sample_name\tcase_id\t/);
  const cases = "March\r\nSample name;Case ID;Case name;Sex\r\nAnn;C-1;Ay\xfee;F\r\nBob;C-2;;\r\nCy;C-3;;\r\n";
  await chooseFiles(page, file("cases.tsv", Buffer.from(cases, "latin1"))); // dropped with the run's files
  await page.getByLabel("Character set").selectOption("windows-1254");
  await expect(page.getByRole("cell", { name: "Ayşe" })).toBeVisible();
  await expect(page.getByText("match no sample, and are not used: Cy")).toBeVisible();
  await chooseFiles(page, file("family.ped", "F Bob 0 0 1 2\n"), "pedigree");
  await page.getByLabel("Character set").scrollIntoViewIfNeeded();
  await inspect(page, "upload-tables");
  await page.getByRole("button", { name: "Change parameters" }).click();
  await expect(page.getByLabel("Primary coverage threshold")).toHaveValue("12");
  await page.getByLabel("Minimum alternate fraction").fill("10");
  await expect(page.getByText("needs a high-sensitivity kit")).toBeVisible();
  await page.getByLabel("Hide failed calls").scrollIntoViewIfNeeded();
  await inspect(page, "upload-parameters");
  await page.getByLabel("Minimum alternate fraction").fill("25");
  await startUpload(page);

  await expect(sampleRow(page, "Ann")).toContainText(/C-1.*Analysis Done/);
  await expect(sampleRow(page, "C-2")).toContainText(/Bob.*Analysis Done/);
  await inspect(page, "run-files");
  await page.getByRole("link", { name: "Bob", exact: true }).click();
  await page.getByRole("tab", { name: "Import and sources" }).click();
  const expected = {
    Kit: "Heart panel",
    "Primary coverage threshold": "12",
    "Minimum alternate fraction (%)": "25",
    "Sample in the file": "S2",
  };
  for (const [label, value] of Object.entries(expected)) await expect(fact(page, label)).toHaveText(value);
  await inspect(page, "sample-import");
  await page.getByRole("tab", { name: "Case details" }).click();
  await expect(page.getByLabel("Sex")).toHaveValue("male");
});

test("reads are grouped for correction, their mates compared, and a failed analysis retried", async ({
  page,
  server,
}) => {
  await openDemo(page, server);
  const wrongMate = "T_R1_S1_L002_R2_001.fastq.gz";
  await fillUpload(
    page,
    "Reads run 1",
    "GRCh38",
    [
      reads(wrongMate, "c 2:N:0", "x 2:N:0"),
      reads("V350000001_L02_7_1.fq.gz", "f/1"),
      reads("T_R1_S1_L001_R2_001.fastq.gz", "a 2:N:0", "b 2:N:0"),
      reads("T_R1_S1_L002_R1_001.fastq.gz", "c 1:N:0", "d 1:N:0"),
      reads("Undetermined_S0_L001_R1_001.fastq.gz", "u"),
      reads("T_R1_S1_L001_R1_001.fastq.gz", "a 1:N:0", "b 1:N:0"),
      reads("V350000001_L01_7_1.fq.gz", "e/1"),
    ],
    "Germline FASTQ",
  );
  await expect(page.getByRole("region", { name: "Sample T_R1" }).getByRole("listitem")).toHaveCount(4);
  await expect(page.getByRole("alert")).toContainText("are not first and second mates");
  await expect(fileRow(page, "Undetermined")).toContainText("gave to no sample");
  await page.getByLabel(`Remove ${wrongMate}`).click();
  await expect(page.getByRole("alert")).toContainText("a first and a second file for each lane");
  await chooseFiles(page, reads(wrongMate, "c 2:N:0", "d 2:N:0"));
  for (const lane of [1, 2]) await page.getByLabel(`Name of the sample V350000001_L${lane}_7`).fill("Cyd");
  await startUpload(page);
  await expect(page.getByRole("alert")).toContainText("tick the box");
  await inspect(page, "upload-reads");
  await page.getByLabel("I have checked the grouping").check();
  await startUpload(page);

  await expect(page.getByRole("table", { name: "Files" }).getByRole("row", { name: "Cyd" })).toHaveCount(2);
  const failure = page.getByRole("alert").filter({ hasText: "T_R1 failed" });
  await expect(failure).toContainText("real reference data");
  await inspect(page, "run-failed");
  const [retried] = await Promise.all([
    page.waitForResponse(/retry/),
    failure.getByRole("button", { name: "Retry" }).click(),
  ]);
  expect(retried.ok()).toBe(true);
  await page.getByRole("link", { name: "T_R1" }).click();
  await expect(page).toHaveTitle("Variantry - Sample Details: Germline Fastq");
});

test("a somatic upload has one tumour, and a gVCF upload needs its gVCF", async ({ page, server }) => {
  await openDemo(page, server);
  const vcf = await example(page, server);
  await fillUpload(page, "Tumour run 1", "GRCh38", file("t.vcf", vcf), "Somatic gVCF");
  await expect(page.getByText("is in beta")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("needs a gVCF for every sample");
  await fillUpload(page, "Tumour run 1", "GRCh38", [file("t.vcf", named(vcf, "T")), file("u.vcf", vcf)], "Somatic VCF");
  await expect(page.getByRole("alert")).toContainText([/at least 3/, /has one tumour sample/]);
  await page.getByLabel("Remove u.vcf").click();
  await page.getByRole("button", { name: "Use t_T" }).click();
  await startUpload(page);
  await expect(page.getByText("Analysis Done")).toBeVisible();
  await page.getByRole("link", { name: "t_T", exact: true }).click();
  await expect(page).toHaveTitle("Variantry - Sample Details: Somatic VCF");
});

test("a system administrator closes uploads", async ({ page, server }) => {
  await openDemo(page, server);
  await page.goto(`${server.panel}#/administration?tab=installation`);
  const access = page.getByRole("form", { name: "Upload access" });
  await access.getByLabel("Close somatic uploads").check();
  await access.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Upload access saved")).toBeVisible();
  await goTo(page, "Upload");
  await expect(page.getByText("Somatic uploads are temporarily closed")).toHaveCount(3);
  await inspect(page, "upload-closed");
});
