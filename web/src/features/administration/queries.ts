import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/lib/api/client";

export type User = Schemas["AccountUser"];
export type Site = Schemas["SiteEntry"];

export const sitesQuery = queryOptions({ queryKey: ["sites"], queryFn: () => body(api.GET("/api/v1/sites/")) });

export const warningQuery = queryOptions({
  queryKey: ["globalWarning"],
  queryFn: () => body(api.GET("/api/v1/get_global_warning/")),
  refetchInterval: 120_000,
});

export const ofUser = ({ id }: User) => ({ params: { path: { user_id: id } } });

/** A change after which every list on the page is read again, because users, sites and their counts hang together. */
export function useChange<Input, Result>(
  mutationFn: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
  showsErrors = false,
) {
  const cache = useQueryClient();
  return useMutation({
    gcTime: 0,
    meta: { showsErrors },
    mutationFn,
    async onSuccess(result) {
      await cache.invalidateQueries();
      onDone?.(result);
    },
  });
}
