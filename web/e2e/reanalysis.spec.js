import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import {
  fillUpload,
  goTo,
  inspect,
  pdfText,
  sampleRow,
  savedBy,
  signIn,
  startUpload,
  test,
  testData,
  variantRows,
} from "./support/fixtures.js";
import { BINARY, PASSWORD } from "./support/server.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const change = (page, gene) => page.getByRole("table", { name: /^Changes in/ }).getByRole("row", { name: gene });

const CALLS = `##fileformat=VCFv4.2
##contig=<ID=17,length=81195210>
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT Ann
17 7579355 . A C 900 PASS . GT:AD:DP:GQ 0/1:30,30:60:99
17 41215378 . G A 900 PASS . GT:AD:DP:GQ 0/1:30,30:60:99
`.replaceAll(" ", "\t");

/** Builds two releases of the few GRCh37 sources that the variants need: without the 2026 ClinVar, and with it. */
function installReleases(server) {
  const folder = join(server.data, "lists");
  mkdirSync(folder);
  for (const name of ["genome", "genes", "clinvar"]) symlinkSync(testData(`reference/${name}`), join(folder, name));
  const [head, ...rows] = readFileSync(testData("reference/SOURCES.tsv"), "utf8").split("\n");
  const needed = rows.filter((row) =>
    /^(sequence|transcripts|preferred_transcripts|clinvar)\tGRCh37\t(?!.*chr20)/.test(row),
  );
  for (const list of [needed.filter((row) => !row.includes("\t2026-")), needed]) {
    writeFileSync(join(folder, "SOURCES.tsv"), [head, ...list].join("\n"));
    execFileSync(BINARY, ["reference", "install", "--from", folder, "--data", server.data], { stdio: "pipe" });
  }
}

/** Has rita classify the case, in which only BRCA1 is marked, and disagree on TP53. */
async function reviewBlind(page, rita) {
  await tab(page, "Second review");
  await page.getByLabel("Second analyst").selectOption("rita");
  await press(page, "Ask for a blind review");
  await expect(page.getByText("Blind review under way")).toBeVisible();
  await rita.reload();
  await rita.getByRole("table", { name: "Unfinished second reviews" }).getByRole("link").first().click();
  for (const [gene, verdict] of Object.entries({ BRCA1: "VUS", TP53: "LP" })) {
    await rita.getByRole("link", { name: gene }).click();
    const mark = variantRows(rita).filter({ hasText: gene }).getByRole("checkbox");
    await expect(mark).not.toBeChecked();
    await mark.check();
    const button = rita.getByRole("complementary").getByRole("button", { name: verdict, exact: true });
    await button.click();
    await expect(button).toHaveAttribute("aria-pressed", "true");
    await rita.getByRole("link", { name: "Variants to classify" }).click();
  }
  await press(rita, "Hand in and compare");
  await expect(rita.getByRole("table", { name: "Disagreements" }).getByRole("link")).toHaveText(["TP53 c.332T>G"]);
  await inspect(rita, "second-review");
}

/** Has rita sign the draft, and returns the text that is then frozen. */
async function signAndFreeze(page, rita) {
  await press(page, "Submit for review");
  await expect(page.getByText(/has asked for a review/)).toBeVisible();
  await rita.goto(page.url());
  await rita.reload();
  await press(rita, "Sign");
  await rita.getByLabel("Your password").fill(PASSWORD);
  await press(rita, "Sign report");
  await expect(rita.getByText(/^Signed by rita/)).toBeVisible();
  await page.reload();
  await press(page, "Download PDF");
  return pdfText((await savedBy(page, () => press(page, "Freeze and download"))).content);
}

test("a real change in ClinVar leads from a preview through a reanalysis to an amendment", async ({
  page,
  server,
  browser,
}) => {
  test.slow();
  installReleases(server);
  server.addUser("sam", "system_admin");
  server.addUser("rita", "reviewer");
  await server.start();
  await page.setViewportSize({ width: 1720, height: 900 }); // room for every tab
  const rita = await (await browser.newContext()).newPage();
  for (const [each, name] of [
    [page, "sam"],
    [rita, "rita"],
  ]) {
    await each.goto(server.panel);
    await signIn(each, name);
  }
  await goTo(page, "Settings");
  await page.getByLabel("Require sign-off by a second person").check();
  const file = join(server.data, "ann.vcf.gz");
  writeFileSync(file, gzipSync(CALLS));
  await fillUpload(page, "Two variants", "GRCh37", file);
  await startUpload(page);
  await expect(sampleRow(page, "Ann")).toContainText("Analysis Done");
  await page.getByRole("link", { name: "Ann" }).click();
  const row = (gene) => variantRows(page).filter({ hasText: gene });
  await row("BRCA1").getByRole("checkbox").check();
  await reviewBlind(page, rita);
  await tab(page, "Report 1");
  const first = await signAndFreeze(page, rita);
  expect(first).toMatch(/BRCA1.*c\.5165C>T.*Signed electronically by rita/);
  expect(first).not.toContain("TP53");
  await tab(page, "Reanalysis");
  await press(page, "Keep as a known case");
  await expect(page.getByText("BRCA1 c.5165C>T")).toBeVisible();

  await goTo(page, "Settings");
  const newer = page.getByRole("button", { name: /^\d{8}-/ }).first();
  await newer.click();
  await page.getByRole("link", { name: "Preview its effect" }).click();
  await press(page, "Start preview");
  await expect(change(page, "BRCA1")).toContainText(/Reported as.*Pathogenic.*Conflicting/i);
  await expect(change(page, "TP53")).toContainText(/New candidate.*Not in ClinVar.*Pathogenic/);
  await inspect(page, "release-preview");
  await press(page, "Accept and open a task");
  await page.getByRole("link", { name: "Go to the task" }).click();
  const before = page.url();
  await press(page, "Reanalyse with this release");
  await expect(page).not.toHaveURL(before);
  await expect(change(page, "TP53")).toHaveCount(2); // as foreseen, and as it came
  await inspect(page, "reanalysis-tab");

  await change(page, "BRCA1").first().getByRole("link").click();
  await press(page, "Confirm class");
  await page.getByRole("complementary").getByRole("button", { name: "LB", exact: true }).click();
  await row("TP53").getByRole("checkbox").check();
  await expect(page.getByRole("tab", { name: "Report 2" })).toBeVisible();
  await page.getByRole("link", { name: "Go to the task" }).click();
  const amend = page.getByRole("button", { name: "Amend the report" });
  await expect(async () => {
    await page.reload(); // a job opens the verdict's task
    await expect(amend).toHaveCount(2, { timeout: 5000 });
  }).toPass();
  await amend.first().click();
  await press(page, "Start amendment");
  expect(await signAndFreeze(page, rita)).toMatch(
    /supersedes version 1.*Reanalysis with reference release.*TP53 c\.332T>G.*changed its classification of BRCA1/,
  );
  await expect(page.getByText("Superseded", { exact: true })).toBeVisible();
  await rita.context().close();

  await goTo(page, "Settings");
  await newer.click();
  await press(page, "Activate");
  await expect(newer).toContainText("In use");
  await goTo(page, "Reanalysis");
  await expect(page.getByText("No tasks")).toBeVisible();
  await tab(page, "Revalidation");
  await press(page, "Rerun the known cases");
  await expect(page.getByText("TP53 c.332T>G: unexpected finding")).toBeVisible();
  await expect(page.getByText("From report version 1, which has since been amended.")).toBeVisible();
  await inspect(page, "revalidation");
  const record = await savedBy(page, () => page.getByRole("link", { name: "Download PDF" }).click());
  expect(pdfText(record.content)).toMatch(/agree: 0 of 1.*ClinVar 2026-02-26.*BRCA1.*TP53/);
  await tab(page, "Reanalyses");
  await press(page, "Reanalyse all cases");
  await expect(page.getByRole("dialog")).toContainText("Up to date, or on a newer release1");
});
