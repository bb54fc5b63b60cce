import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { file } from "./support/files.js";
import {
  chooseFiles,
  fillUpload,
  goTo,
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

const inversion = (sample) => `##fileformat=VCFv4.2
##source=GenerateSVCandidates 1.6.0
##INFO=<ID=SVTYPE,Number=1,Type=String,Description="">
${`#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT ${sample}
chr2 29224500 . N <INV> 50 PASS SVTYPE=INV;END=42298000 GT:PR:SR 0/1:40,12:35,9`.replaceAll(" ", "\t")}
`;

async function open(page, server, role = "site_admin") {
  server.install(testData("reference"));
  server.addUser("sam", role);
  await server.start();
  await page.goto(server.panel);
  await signIn(page, "sam");
}

async function openSample(page, name) {
  await startUpload(page);
  await expect(page.getByText("Analysis Done")).toBeVisible();
  await page.getByRole("link", { name, exact: true }).click();
}

test("a tumour's fusions, hotspots and biomarkers are reviewed", async ({ page, server }) => {
  await open(page, server);
  const exome = real("exomes/HCC1395.mutect2-tumour-column.grch38.vcf.gz");
  const sample = /\tFORMAT\t(.*)/.exec(gunzipSync(exome).toString())[1];
  const targets = [...Array(22).keys()].map((n) => `chr${n + 1}\t0\t46000000\n`).join("");
  await goTo(page, "Settings");
  await page.getByRole("button", { name: "Add a kit" }).click();
  await page.getByLabel("Kit name").fill("Wide");
  await page.getByRole("dialog").getByLabel("Reference genome").selectOption("hg38");
  await chooseFiles(page, file("targets.bed", targets), "targets");
  await page.getByRole("button", { name: "Preview" }).click();
  await page.getByRole("button", { name: "Add kit" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await fillUpload(
    page,
    "Tumour run 01",
    "GRCh38",
    [
      file("exome.vcf.gz", exome),
      file("sv.vcf", inversion(sample)),
      file("fusions.tsv", real("arriba/spiked.v1.grch38.tsv")),
    ],
    "Somatic VCF",
  );
  await page.getByLabel("Kit").selectOption("Wide");
  await chooseFiles(
    page,
    [
      file(
        "cases.tsv",
        `sample_name\tcase_id\tPurity\tMSI\tBiomarkers\n${sample}\tT-1\t65%\tMSS\tPD-L1: 60%; HER2: negative; ER: negative\n`,
      ),
    ],
    "cases",
  );
  await openSample(page, sample);
  const tab = (name) => page.getByRole("tab", { name }).click();
  const drawer = page.getByRole("complementary", { name: "Evidence" });

  await tab("Hotspots");
  const hotspot = page.getByRole("row", { name: /TP53/ });
  await expect(hotspot).toContainText(/Present.*Arg175His/);
  await hotspot.getByRole("link").click();
  await expect(drawer.getByRole("region", { name: "Likely source" })).toContainText("Possibly germline");

  await tab("Biomarkers");
  await expect(page.getByRole("list", { name: "Biomarkers" }).getByRole("listitem")).toHaveText([
    /TMBComputed\d.*95% interval/,
    /MSIEnteredStable/,
    /PurityEntered65%/,
    /PD-L1Entered60%Band: at least 50%/,
    /HER2Enterednegative/,
    /EREntered/,
  ]);
  await expect(page.getByText("There is no normal sample")).toBeVisible();
  await expect(page.getByText("C>T")).toBeVisible();
  await inspect(page, "tumour-biomarkers");

  await tab("DNA fusions");
  await expect(variantRows(page)).toHaveText([/EML4::ALK.*Known pairIn frame/, /ALK::EML4.*Not listed/]);
  await variantRows(page).first().click();
  await expect(drawer.getByRole("img", { name: /EML4::ALK/ })).toBeVisible();

  await tab("RNA fusions");
  await variantRows(page).filter({ hasText: "ETV6::NTRK3" }).click();
  await expect(drawer.getByRole("region", { name: "Fusion" })).toContainText(/Up to exon 5 of 8.*From exon 15 of/);
  await inspect(page, "tumour-rna-fusions");
  await drawer.getByRole("button", { name: "P", exact: true }).click();
  await expect(drawer.getByRole("button", { name: "P", exact: true })).toHaveAttribute("aria-pressed", "true");
  await variantRows(page).filter({ hasText: "ETV6::NTRK3" }).getByRole("checkbox").check();

  await expect(page.getByRole("tab", { name: "Secondary findings" })).toBeHidden();
  await page.getByRole("button", { name: "More", exact: true }).click();
  await page.getByRole("menuitem", { name: "Secondary findings" }).click();
  await expect(page).toHaveURL(/tab=secondary/);

  await tab("Report 1");
  await page.getByRole("button", { name: "Download PDF" }).click();
  const report = await savedBy(page, () => page.getByRole("button", { name: "Freeze and download" }).click());
  expect(pdfText(report.content)).toMatch(/ETV6::NTRK3 e5::e15.*frame/);
});

test("a pair's normal is shown beside the tumour, until the provider turns somatic analyses off", async ({
  page,
  server,
}) => {
  await open(page, server, "system_admin");
  await fillUpload(
    page,
    "Tumour run 02",
    "GRCh38",
    [file("pair.vcf.gz", real("mutect2/HG008.tumour-normal.filtered.grch38.vcf.gz"))],
    "Somatic VCF",
  );
  await openSample(page, "HG008-T");
  await variantRows(page).first().click();
  await expect(page.getByRole("region", { name: "Likely source" })).toContainText(/In the normal\d+ of \d+ reads/);
  await page.getByRole("tab", { name: "Biomarkers" }).click();
  await expect(page.getByText("Nothing says which bases were read")).toBeVisible();
  await page.getByRole("link", { name: "Enter in the case" }).click();
  await page.getByRole("button", { name: "Add a biomarker" }).click();
  await page.getByLabel("Biomarker 1", { exact: true }).fill("Purity");
  await page.getByLabel("Level of biomarker 1").fill("40%");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("tab", { name: "Biomarkers" }).click();
  await expect(page.getByText("PurityEntered40%")).toBeVisible();

  await page.goto(`${server.panel}#/administration?tab=installation`);
  const access = page.getByRole("form", { name: "Upload access" });
  await access.getByLabel("Somatic analyses enabled").uncheck();
  await access.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Upload access saved")).toBeVisible();
  await goTo(page, "Upload");
  await expect(page.getByText("has not enabled somatic analyses")).toHaveCount(3);
});
