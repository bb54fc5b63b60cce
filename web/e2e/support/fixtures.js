import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { chromium } from "../../playwright.config.js";
import { PASSWORD, ROOT, Server } from "./server.js";

/** Skips the test with a visible line or, under CI=true, fails it. */
function missing(what) {
  if (process.env.CI === "true") throw new Error(`${what} is missing`);
  const log = process.env.VARIANTRY_TEST_SKIPS;
  if (log) appendFileSync(log, `SKIPPED ${test.info().title}: ${what} is missing\n`);
  test.skip(true, `${what} is missing`);
}

export function testData(name) {
  const path = resolve(ROOT, process.env.VARIANTRY_TESTDATA ?? "../shared", name);
  if (!existsSync(path)) missing(`the test data ${name}`);
  return path;
}

export const test = base.extend({
  // An automatic fixture runs for each test, before the browser is started.
  hasBrowser: [
    async ({ browserName }, use) => {
      if (!chromium) missing(browserName);
      await use(true);
    },
    { auto: true },
  ],
  // Every test also fails on an exception in the page, or on a breach of its content security policy.
  server: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    const server = new Server();
    await use(server);
    await server.remove();
    expect(faults).toEqual([]);
  },
});

export async function signIn(page, username, password = PASSWORD) {
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

/** Starts the demo and signs in to it. */
export async function openDemo(page, server) {
  await server.start("--demo");
  await page.goto(server.panel);
  await signIn(page, server.printed.Username, server.printed.Password);
  await expect(page.getByText("Analysis Done")).toHaveCount(3);
}

export async function goTo(page, name) {
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
  await expect(page).toHaveTitle(`Variantry - ${name}`);
}

export const chooseFiles = (page, files, input = "files") => page.locator(`input[name=${input}]`).setInputFiles(files);

export async function fillUpload(page, run, assembly, files, type = "Germline VCF") {
  await goTo(page, "Upload");
  await page.getByRole("link", { name: `Upload ${type}` }).click();
  await page.getByLabel("Run name").fill(run);
  await page.getByLabel(assembly).check();
  await chooseFiles(page, files);
}

export const startUpload = (page) => page.getByRole("button", { name: "Start upload" }).click();

export const variantRows = (page) => page.getByRole("grid").locator("tbody tr[aria-rowindex]");

/** Waits until the table shows what was last asked for. */
export const tableSettled = (page) => expect(page.locator("[aria-busy=false]:has([role=grid])")).toBeVisible();

export async function filterByGene(page, genes) {
  await page.getByRole("button", { name: /^Gene/, expanded: false }).click();
  await page.getByLabel("Gene symbols").fill(genes);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
}

export async function savedBy(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), content: readFileSync(await download.path()) };
}

export function pdfText(content) {
  try {
    return execFileSync("pdftotext", ["-", "-"], { input: content, encoding: "utf8" }).replace(/\s+/g, " ");
  } catch (error) {
    if (error.code === "ENOENT") missing("the program pdftotext");
    throw error;
  }
}

// The themes differ in colours alone, so the dark one is held only to the rules on colour.
const RULES = {
  dark: { type: "rule", values: ["color-contrast", "link-in-text-block"] },
  light: { type: "tag", values: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] },
};

/** Checks the screen against WCAG AA in both themes. Outside CI it keeps a picture of each in test-results/screens. */
export async function inspect(page, name) {
  for (const [colorScheme, runOnly] of Object.entries(RULES)) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
    if (process.env.CI === "true") await page.evaluate(finishAnimations);
    else
      await page.screenshot({
        path: resolve(ROOT, `web/test-results/screens/${name}-${colorScheme}.png`),
        animations: "disabled",
      });
    // The panel has no frames, so axe needs no second page in which to join their results.
    const axeSource = (await page.evaluate(() => "axe" in window)) ? "// loaded already" : undefined;
    const { violations } = await new AxeBuilder({ page, axeSource })
      .setLegacyMode()
      .exclude("[data-igv]") // the inside of igv.js is not ours to mend
      .options({ runOnly, resultTypes: ["violations"] })
      .analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
}

/** Contrast cannot be judged in the middle of a fade. */
async function finishAnimations() {
  await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations())
    if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
}

export const sampleRow = (page, name) => page.getByRole("table", { name: "Samples" }).getByRole("row", { name });
