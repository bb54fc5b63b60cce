import { useBeforeUnload, useBlocker } from "react-router";
import { isPublic } from "./paths";

/** Holds up leaving the page, for as long as the calling component is mounted. The way to sign-in stays open. */
export function useLeaveBlocker() {
  useBeforeUnload((event) => event.preventDefault());
  return useBlocker(
    ({ currentLocation: from, nextLocation: to }) => from.pathname !== to.pathname && !isPublic(to.pathname),
  );
}
