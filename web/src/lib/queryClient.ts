import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { codeOf } from "./api/problem";
import { noticeError, noticeSaveError } from "./notices";

declare module "@tanstack/react-query" {
  interface Register {
    /** A mutation that shows its own errors gets no notice. One that is no save says what failed. */
    mutationMeta: { showsErrors?: boolean; failure?: string };
  }
}

/** Tells its listeners that the server no longer knows the session. */
export const sessionEvents = new EventTarget();

function endsSession(error: unknown) {
  return codeOf(error) === "not_authenticated" && sessionEvents.dispatchEvent(new Event("ended"));
}

// The server may be on this machine, so what the browser thinks of its network says nothing.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: 0, networkMode: "always", refetchOnReconnect: true },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: (error) => void endsSession(error) }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      const { showsErrors, failure } = mutation.meta ?? {};
      if (endsSession(error) || showsErrors) return;
      if (failure) noticeError(error, failure);
      else noticeSaveError(error);
    },
  }),
});
