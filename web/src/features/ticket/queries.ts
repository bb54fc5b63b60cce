import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/lib/api/client";

export type Ticket = Schemas["Ticket"];
export type Details = Schemas["TicketDetails"];

export const TYPES: Ticket["type"][] = ["analysis_request", "bug_report", "feature_request"];
export const POLL_MS = 60_000;

export const hasEnded = ({ status }: Ticket) => status === "finished" || status === "closed";

export const infoQuery = queryOptions({
  queryKey: ["tickets", "info"],
  queryFn: () => body(api.GET("/api/v1/ticket_info/")),
  staleTime: POLL_MS,
  refetchInterval: POLL_MS,
});

export const ticketQuery = (id: number) =>
  queryOptions({
    queryKey: ["ticket", id],
    queryFn: () => body(api.GET("/api/v1/tickets/{id}/", { params: { path: { id } } })),
    refetchInterval: POLL_MS,
  });

/** A change that answers with the ticket as it then is. */
export function useTicketChange<Values>(
  send: (values: Values) => Promise<{ data?: Details }>,
  onDone?: (ticket: Details) => void,
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (values: Values) => body(send(values)),
    onSuccess(ticket) {
      client.setQueryData(ticketQuery(ticket.id).queryKey, ticket);
      void client.invalidateQueries({ queryKey: ["tickets"] });
      onDone?.(ticket);
    },
  });
}

export const useEdit = ({ id }: Ticket, onDone?: () => void) =>
  useTicketChange(
    (changes: Schemas["TicketChanges"]) =>
      api.PUT("/api/v1/tickets/{id}/", { params: { path: { id } }, body: changes }),
    onDone,
  );

/** The options of a call that sends fields and files as a form. The browser reads the files as it sends them. */
export function asForm<Fields extends object>(fields: Fields, files: File[]) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.set(name, String(value));
  for (const file of files) form.append("attachments", file);
  return { body: fields, bodySerializer: () => form };
}
