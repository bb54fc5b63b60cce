import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));

// The headless shell draws no window of its own, which makes it the quickest.
export const chromium =
  process.env.VARIANTRY_TEST_CHROMIUM ??
  ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  fullyParallel: true,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    contextOptions: { reducedMotion: "reduce" }, // contrast cannot be judged in the middle of a fade
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--disable-gpu",
      ],
    },
  },
});
