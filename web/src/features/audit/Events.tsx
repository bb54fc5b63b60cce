import { Text } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { Empty } from "@/ui/Empty";
import { List, type ListColumn } from "@/ui/List";
import { Pager } from "@/ui/Pager";

type Entry = Schemas["TrailEntry"];

export const PAGE_SIZE = 50;

/** Names an event's kind and action. The action on a release ends in that release's id. */
export function useEventNames() {
  const { t } = useTranslation();
  return {
    kind: (kind: string) => t(`audit.kinds.${kind}`, { defaultValue: kind }),
    action(action: string) {
      const [verb = "", ...rest] = action.split(" ");
      return [t(`audit.actions.${verb}`, { defaultValue: verb }), ...rest].join(" ");
    },
  };
}

interface Props {
  label: string;
  list: { count: number; results: Entry[] };
  page: number;
  onPage: (page: number) => void;
  /** The events are of many sites and cases. */
  mixed?: boolean;
}

export function Events({ label, list, page, onPage, mixed }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const names = useEventNames();
  function who({ username, impersonator }: Entry) {
    if (impersonator) return t("audit.impersonated", { impersonator, user: username });
    return username || <Text c="dimmed">{t("audit.program")}</Text>;
  }
  const columns: ListColumn<Entry>[] = [
    { title: t("audit.time"), width: "200px", cell: ({ timestamp }) => format.dateTime(timestamp) },
    { title: t("audit.user"), cell: who },
    {
      title: t("audit.object"),
      cell: ({ object_kind, object_id, object_name }) => (
        <>
          {names.kind(object_kind)}{" "}
          <Text span c="dimmed">
            {object_name || (mixed && object_id > 0 && t("analysis.numbered", { id: object_id }))}
          </Text>
        </>
      ),
    },
    { title: t("audit.action"), cell: ({ action }) => names.action(action) },
  ];
  if (mixed)
    columns.push(
      {
        title: t("audit.case"),
        cell: ({ case_id, case_number: number }) => case_id || (number > 0 && t("audit.unnamedCase", { number })),
      },
      { title: t("audit.site"), cell: ({ site_slug }) => site_slug },
    );
  return (
    <>
      {list.count === 0 ? (
        <Empty icon={IconHistory} title={t("audit.none")} text={t("audit.noneText")} />
      ) : (
        <List compact label={label} rows={list.results} rowKey={({ id }) => id} columns={columns} />
      )}
      <Pager page={page} size={PAGE_SIZE} count={list.count} onChange={onPage} />
    </>
  );
}
