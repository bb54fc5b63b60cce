import { api, body } from "@/lib/api/client";
import { windowsOf } from "./focus";

/** Where desktop IGV listens, on the user's own machine. */
const IGV = "http://127.0.0.1:60151";

/** IGV did not answer. */
export class NoDesktop extends Error {}

let loaded: { samples: string; until: number } | undefined;

// After another tab has loaded its own samples, a move alone would show the wrong person's reads.
const tabs = new BroadcastChannel("desktop IGV");
tabs.onmessage = () => {
  loaded = undefined;
};

/** Returns the address of an IGV session of some analyses, and when it expires. */
export async function sessionLink(samples: string, focus: string) {
  const link = await body(api.GET("/api/v1/igv_link/", { params: { query: { analysis_id: samples } } }));
  return { ...link, address: window.location.origin + link.session_path, locus: windowsOf(focus).join(" ") };
}

// IGV does not read a plus as a space.
async function tell(command: string, parameters: Record<string, string>) {
  const query = new URLSearchParams(parameters).toString().replaceAll("+", "%20");
  await fetch(`${IGV}/${command}?${query}`, { mode: "no-cors" }).catch(() => {
    loaded = undefined;
    throw new NoDesktop();
  });
}

/** Shows a focus in desktop IGV. With `moving`, it only moves there if these samples were the last to be loaded. */
export async function showInDesktop(samples: string, focus: string, moving: boolean) {
  if (moving && loaded?.samples === samples && Date.now() < loaded.until)
    return tell("goto", { locus: windowsOf(focus).join(" ") });
  const { address, genome_version, expires_at, locus } = await sessionLink(samples, focus);
  tabs.postMessage("loading");
  await tell("load", { file: address, genome: genome_version, merge: "false", locus });
  loaded = { samples, until: Date.parse(expires_at) };
}
