import { useEffect, useEffectEvent } from "react";
import { sessionEvents } from "./queryClient";
import { useMe } from "./session";

/** What was unsaved when a session ended. It is patients' data, so it is never written to the disk. */
const kept = new Map<string, unknown>();
window.addEventListener("beforeunload", (event) => kept.size > 0 && event.preventDefault());

/** Keeps a form's unsaved changes when the session ends, and hands them back when the same user opens the form again. */
export function useKeptDraft<T>(name: string, unsaved: () => T | undefined, restore: (draft: T) => void) {
  const key = `${useMe().id} ${name}`;
  const keep = useEffectEvent(() => {
    const draft = unsaved();
    if (draft !== undefined) kept.set(key, draft);
  });
  const handBack = useEffectEvent(restore);
  useEffect(() => {
    if (kept.has(key)) handBack(kept.get(key) as T);
    kept.delete(key);
    const ended = () => keep();
    sessionEvents.addEventListener("ended", ended);
    return () => sessionEvents.removeEventListener("ended", ended);
  }, [key]);
}
