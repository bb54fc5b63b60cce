import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { fillUpload, goTo, inspect, openDemo, signIn, startUpload, test, testData } from "./support/fixtures.js";

const EXOME = "callers/exomes/HG00284.haplotypecaller.clean-header.grch37.vcf.gz";

const file = (name, buffer) => ({ name, buffer, mimeType: "application/octet-stream" });
const fileRow = (page, name) => page.getByRole("listitem").filter({ hasText: name });

async function example(page, server) {
  const answer = await page.request.get(new URL("/api/v1/example_vcf/", server.panel).href);
  return gunzipSync(await answer.body()).toString();
}

/** The invented example, grown past one part by a header line that does not compress. */
const twoParts = (text) => gzipSync(text.replace("\n", `\n##padding=${randomBytes(9_000_000).toString("base64")}\n`));

test("a bad file is refused with its cause, and leaves nothing behind", async ({ page, server }) => {
  const exome = readFileSync(testData(EXOME));
  const refusals = [
    [file("plain.vcf.gz", gunzipSync(exome).subarray(0, 50_000)), "not gzip-compressed"],
    [file("cut.vcf.gz", exome.subarray(0, 900_000)), /cut short at line \d+/],
    [file("table.vcf.gz", gzipSync("gene,count\nBRCA1,2\n")), "not a VCF"],
    [
      file("other.vcf.gz", readFileSync(testData("callers/exomes/CEPH-trio.glnexus-partial.grch38.vcf.gz"))),
      "seems to be of GRCh38, not GRCh37",
    ],
    [file("reads.bam", exome), "must end in .vcf.gz"],
  ];
  server.install(testData("reference"));
  server.addUser("ada", "analyst");
  await server.start();
  await page.goto(server.panel);
  await signIn(page, "ada");
  await fillUpload(
    page,
    "Second attempt",
    "GRCh37",
    refusals.map(([bad]) => bad),
  );
  await startUpload(page);
  for (const [{ name }, cause] of refusals) await expect(fileRow(page, name).getByRole("alert")).toContainText(cause);
  await inspect(page, "upload-refused");
  expect(
    readdirSync(join(server.data, "files"), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
  ).toEqual([]);
  for (const list of ["analyses", "runs"]) {
    expect(await (await page.request.get(new URL(`/api/v1/${list}/`, server.panel).href)).json()).toMatchObject({
      count: 0,
    });
  }

  // The corrected copy takes the bad one's place, and the run's name is still free.
  await page.locator("input[type=file]").setInputFiles(file("cut.vcf.gz", exome));
  await startUpload(page);
  await page.getByRole("link", { name: "Open run" }).click();
  await expect(page.getByRole("row", { name: "HG00284" })).toContainText("Analysis Done");
});

test("the synthetic release takes an invented sample, even uncompressed, and never a real one", async ({
  page,
  server,
}) => {
  await openDemo(page, server);
  const invented = await example(page, server);
  await fillUpload(page, "Invented demo run", "GRCh38", [
    file("invented.vcf", Buffer.from(invented)),
    file("real.vcf.gz", gzipSync(invented.replace(/##variantry_invented_sample.*\n/, ""))),
  ]);
  await startUpload(page);
  await expect(page.getByRole("alert")).toHaveText("Run name has already been used");
  await page.getByLabel("Run name").fill("short");
  await startUpload(page);
  await expect(page.getByText("A run name is 8 to 100")).toBeVisible();
  await page.getByLabel("Run name").fill("Another run");
  await startUpload(page);
  await expect(fileRow(page, "invented.vcf")).toContainText("Completed");
  await expect(fileRow(page, "real.vcf.gz")).toContainText(
    /never annotates a real sample.*variantry reference install/,
  );
});

test("an upload shows its progress and outlasts a server that is killed between two parts", async ({
  page,
  server,
}) => {
  await openDemo(page, server);
  await fillUpload(page, "Interrupted run", "GRCh38", file("large.vcf.gz", twoParts(await example(page, server))));
  await page.route(/\/parts\/2\//, (route) => server.stop("SIGKILL").then(() => route.continue()), { times: 1 });
  await startUpload(page);
  await expect(page.getByText("Connection lost, retrying")).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", /^[89]\d$/);
  await inspect(page, "upload-retrying");
  await server.start();
  await expect(page.getByRole("row", { name: "INVENTED-EXAMPLE" })).toContainText("Analysis Done");
});

test("cancelling an upload, or leaving it, asks first and removes its parts", async ({ page, server }) => {
  await openDemo(page, server);
  await fillUpload(page, "Cancelled run", "GRCh38", file("large.vcf.gz", twoParts(await example(page, server))));
  await page.route(/\/parts\/2\//, () => {}); // it hangs
  await Promise.all([page.waitForRequest(/\/parts\/2\//), startUpload(page)]);
  const parts = () => readdirSync(join(server.data, "files/parts"));
  expect(parts()).toHaveLength(1);

  await page.getByRole("link", { name: "Samples" }).click();
  await page.getByRole("button", { name: "Keep uploading" }).click();
  await page.getByRole("button", { name: "Cancel upload" }).click();
  await page.getByRole("button", { name: "Yes, cancel" }).click();
  await expect(fileRow(page, "large.vcf.gz")).toContainText("Cancelled");
  expect(parts()).toEqual([]);
  await goTo(page, "Runs");
  await expect(page.getByText("1–1 of 1")).toBeVisible();
});
