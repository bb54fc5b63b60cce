import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const PASSWORD = "Correct-horse-42";

export const BINARY = process.env.VARIANTRY_TEST_BINARY ?? join(ROOT, "bin/variantry");
const RELEASE = process.env.VARIANTRY_TEST_RELEASE ?? join(ROOT, ".cache/test/release");

/** The built program with a data folder of its own. */
export class Server {
  data = mkdtempSync(join(tmpdir(), "variantry-e2e-"));
  address = "127.0.0.1:0";
  /** The lines that it printed at start, by their label. */
  printed = {};

  get panel() {
    return `http://${this.address}/panel/`;
  }

  /** Gives the folder the release that all tests share. */
  install(referenceFolder) {
    if (!existsSync(RELEASE))
      execFileSync(BINARY, ["reference", "install", "--from", referenceFolder, "--data", RELEASE], { stdio: "pipe" });
    cpSync(join(RELEASE, "reference/releases"), join(this.data, "reference/releases"), { recursive: true });
    symlinkSync(join(RELEASE, "reference/sources"), join(this.data, "reference/sources"));
    mkdirSync(join(RELEASE, "reference/aligners"), { recursive: true });
    symlinkSync(join(RELEASE, "reference/aligners"), join(this.data, "reference/aligners"));
  }

  addUser(name, role, site = "lab", ...flags) {
    const args = ["user", "add", name, "--site", site, "--role", role, "--password-stdin", "--data", this.data];
    execFileSync(BINARY, [...args, ...flags], { input: PASSWORD, stdio: "pipe" });
  }

  /** Starts it, on the same port as before if it has run. */
  async start(...flags) {
    this.process = spawn(BINARY, ["serve", "--data", this.data, "--listen", this.address, ...flags], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { ...process.env, VARIANTRY_DEMO_CASES: "basic" },
    });
    for await (const line of createInterface(this.process.stdout)) {
      const [, label, value] = /^(.*?): *(.*)$/.exec(line);
      this.printed[label] = value;
      if (label === "Panel") {
        this.address = new URL(value).host;
        return;
      }
    }
    throw new Error("The server did not start");
  }

  async stop(signal = "SIGTERM") {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.data, { recursive: true });
  }
}
