import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { codeOf } from "./api/problem";
import { noticeSaveError } from "./notices";

declare module "@tanstack/react-query" {
  interface Register {
    /** A mutation that shows its own errors gets no notice. */
    mutationMeta: { showsErrors?: boolean };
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
      if (!endsSession(error) && !mutation.meta?.showsErrors) noticeSaveError(error);
    },
  }),
});
