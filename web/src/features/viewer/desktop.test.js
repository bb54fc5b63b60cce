import { expect, onTestFinished, test, vi } from "vitest";
import { showInDesktop } from "./desktop";

vi.mock("@/lib/api/client", () => ({
  api: { GET() {} },
  body: async () => ({ session_path: "/session.xml", genome_version: "hg38", expires_at: "2999-01-01T00:00:00Z" }),
}));

test("desktop IGV is only moved, until another tab loads its own samples", async () => {
  const commands = [];
  vi.stubGlobal("window", { location: { origin: "https://lab.example" } });
  vi.stubGlobal("fetch", async (address) => commands.push(new URL(address).pathname));
  const otherTab = new BroadcastChannel("desktop IGV");
  onTestFinished(() => otherTab.close());
  const heard = new Promise((resolve) => otherTab.addEventListener("message", resolve));
  const show = () => showInDesktop("1", "7:100-100", true);

  await Promise.all([heard, show()]);
  await show();
  expect(commands).toEqual(["/load", "/goto"]);

  otherTab.postMessage("loading");
  await vi.waitFor(async () => {
    await show();
    expect(commands.at(-1)).toBe("/load");
  });
});
