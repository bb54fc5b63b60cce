import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { example, file, fileRow, get, named } from "./support/files.js";
import {
  chooseFiles,
  fillUpload,
  goTo,
  inspect,
  openDemo,
  sampleRow,
  signIn,
  startUpload,
  test,
  testData,
} from "./support/fixtures.js";

const EXOME = "callers/exomes/HG00284.haplotypecaller.clean-header.grch37.vcf.gz";

function partsSent(page) {
  const numbers = [];
  page.on("request", (request) => numbers.push(...(/\/parts\/(\d+)\//.exec(request.url())?.slice(1) ?? [])));
  return numbers;
}

/** The invented example, grown past one part by a header line that does not compress. */
const twoParts = (text) => gzipSync(text.replace("\n", `\n##padding=${randomBytes(9_000_000).toString("base64")}\n`));

test("a bad file is refused with its cause, and leaves nothing behind", async ({ page, server }) => {
  const exome = readFileSync(testData(EXOME));
  const refusals = [
    [file("plain.vcf.gz", gunzipSync(exome).subarray(0, 50_000)), "not gzip-compressed"],
    [file("table.vcf.gz", gzipSync("gene,count\nBRCA1,2\n")), "not a VCF"],
    [
      file("other.vcf.gz", readFileSync(testData("callers/exomes/CEPH-trio.glnexus-partial.grch38.vcf.gz"))),
      "seems to be of GRCh38, not GRCh37",
    ],
  ];
  server.install(testData("reference"));
  server.addUser("ada", "analyst");
  await server.start();
  await page.goto(server.panel);
  await signIn(page, "ada");
  const others = [file("cut.vcf.gz", exome.subarray(0, 900_000)), file("reads.bam", exome)];
  await fillUpload(page, "Second attempt", "GRCh37", [...refusals.map(([bad]) => bad), ...others]);

  // Their headers give these away before anything is sent.
  for (const [{ name }, cause] of refusals) await expect(fileRow(page, name).getByRole("alert")).toContainText(cause);
  await expect(fileRow(page, "reads.bam")).toContainText("Not a VCF");
  await startUpload(page);
  await expect(page.getByText("Correct or remove what is marked")).toBeVisible();
  await inspect(page, "upload-refused");
  for (const [{ name }] of refusals) await page.getByLabel(`Remove ${name}`).click();
  await page.getByLabel("Remove reads.bam").click();
  await page.setViewportSize({ width: 1440, height: 600 });
  await page.getByRole("main").evaluate((main) => main.scrollTo(0, 0));
  await startUpload(page);
  await expect(fileRow(page, "cut.vcf.gz").getByRole("alert")).toContainText(/cut short at line \d+/);
  await expect(fileRow(page, "cut.vcf.gz").getByRole("alert")).toBeInViewport();
  expect(
    readdirSync(join(server.data, "files"), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
  ).toEqual([]);
  for (const list of ["analyses", "runs"]) expect(await get(page, server, `${list}/`)).toMatchObject({ count: 0 });

  // The corrected copy takes the bad one's place, and the run's name is still free.
  await chooseFiles(page, file("cut.vcf.gz", exome));
  await startUpload(page);
  await expect(sampleRow(page, "HG00284")).toContainText("Analysis Done");
});

test("the synthetic release takes an invented sample, even uncompressed, and never a real one", async ({
  page,
  server,
}) => {
  await openDemo(page, server);
  const invented = await example(page, server);
  await fillUpload(page, "Invented demo run", "GRCh38", [
    file("invented.vcf", Buffer.from(invented)),
    file("real.vcf.gz", gzipSync(named(invented, "REAL").replace(/##variantry_invented_sample.*\n/, ""))),
  ]);
  await page.route("**/api/v1/upload/", (route) => route.fulfill({ status: 500 }), { times: 1 });
  await startUpload(page);
  await expect(page.getByRole("alert")).toContainText("The upload could not be started.");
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
  const sent = partsSent(page);
  await page.getByLabel("Remove real.vcf.gz").click();
  await startUpload(page);
  await expect(sampleRow(page, "INVENTED-EXAMPLE")).toContainText("Analysis Done");
  expect(sent).toEqual([]);
});

test("after a reload only the missing parts are sent, and the checksum is the file's", async ({ page, server }) => {
  await openDemo(page, server);
  const large = file("large.vcf.gz", twoParts(await example(page, server)));
  await fillUpload(page, "Reloaded run", "GRCh38", large);
  await page.route(/\/parts\/2\//, () => {}, { times: 1 }); // it hangs
  await startUpload(page);
  await expect(fileRow(page, large.name)).toContainText("1 of 2 parts");
  page.once("dialog", (dialog) => dialog.accept());
  await page.reload();
  await page.getByRole("link", { name: "Resume" }).click();
  await expect(page.getByText("Choose these files again")).toContainText(large.name);
  await inspect(page, "upload-resume");
  const sent = partsSent(page);
  await chooseFiles(page, large);
  await page.getByRole("button", { name: "Resume upload" }).click();
  await expect(sampleRow(page, "INVENTED-EXAMPLE")).toContainText("Analysis Done");
  expect(sent).toEqual(["2"]);
  const [stored] = await get(page, server, `runs/${page.url().split("/").pop()}/files/`);
  expect(stored.sha256).toBe(createHash("sha256").update(large.buffer).digest("hex"));
});

test("an upload shows its progress and outlasts a server that is killed between two parts", async ({
  page,
  server,
}) => {
  await openDemo(page, server);
  await fillUpload(page, "Interrupted run", "GRCh38", file("large.vcf.gz", twoParts(await example(page, server))));
  const first = page.waitForResponse(/\/parts\/1\//);
  const kill = (route) => first.then(() => server.stop("SIGKILL")).then(() => route.continue());
  await page.route(/\/parts\/2\//, kill, { times: 1 });
  await startUpload(page);
  await expect(page.getByText("Connection lost, retrying")).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", /^[89]\d$/);
  await inspect(page, "upload-retrying");
  await server.start();
  await expect(sampleRow(page, "INVENTED-EXAMPLE")).toContainText("Analysis Done");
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
