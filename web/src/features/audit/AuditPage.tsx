import { Button, Group, NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { daysAfter, isDay } from "@/lib/days";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Events, PAGE_SIZE, useEventNames } from "./Events";

const EVERYTHING = { username: "", case_id: "", object_kind: "", action: "", from: "", until: "" };

const startOf = (day: string) => new Date(`${day}T00:00`).toISOString();

/** The search is not in the address, because it may name a case. */
function queryOf({ from, until, ...texts }: typeof EVERYTHING) {
  const all = {
    ...texts,
    from: isDay(from) ? startOf(from) : "",
    before: isDay(until) ? startOf(daysAfter(until, 1)) : "",
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
}

export default function AuditPage() {
  const { t } = useTranslation();
  const names = useEventNames();
  const [search, setSearch] = useState(EVERYTHING);
  const [page, setPage] = useState(1);
  const query = queryOf(useDebouncedValue(search, 250)[0]);
  const events = useQuery({
    queryKey: ["audit", query, page],
    queryFn: () =>
      body(api.GET("/api/v1/audit_events/", { params: { query: { ...query, page, pagesize: PAGE_SIZE } } })),
    placeholderData: keepPreviousData,
  });
  const kinds =
    useQuery({ queryKey: ["audit", "kinds"], queryFn: () => body(api.GET("/api/v1/audit_events/kinds/")) }).data ?? [];
  const field = (name: keyof typeof EVERYTHING) => ({
    value: search[name],
    onChange({ currentTarget: { value } }: { currentTarget: { value: string } }) {
      setSearch({ ...search, ...(name === "object_kind" && { action: "" }), [name]: value });
      setPage(1);
    },
  });
  const choices = (values: string[], name: (value: string) => string) => [
    { value: "", label: t("audit.any") },
    ...[...new Set(values)]
      .map((value) => ({ value, label: name(value) }))
      .sort((a, b) => a.label.localeCompare(b.label)),
  ];
  const ofKind = kinds.filter(({ object_kind }) => !search.object_kind || object_kind === search.object_kind);
  const save = (
    <Button
      variant="default"
      component="a"
      download
      href={`/api/v1/audit_events/export/?${new URLSearchParams(query)}`}
    >
      {t("audit.export")}
    </Button>
  );
  return (
    <Page
      trail={[{ label: t("route.administration"), to: "/administration" }, { label: t("route.audit") }]}
      title={t("route.audit")}
      actions={save}
    >
      <Card title={t("audit.events")} hint={t("audit.hint")} flush>
        <Group px={20} py="sm" gap="sm" grow align="end">
          <TextInput label={t("audit.user")} maxLength={200} {...field("username")} />
          <TextInput label={t("audit.case")} maxLength={200} {...field("case_id")} />
          <NativeSelect
            label={t("audit.object")}
            data={choices(
              kinds.map((each) => each.object_kind),
              names.kind,
            )}
            {...field("object_kind")}
          />
          <NativeSelect
            label={t("audit.action")}
            data={choices(
              ofKind.map((each) => each.action),
              names.action,
            )}
            {...field("action")}
          />
          <TextInput type="date" label={t("audit.from")} {...field("from")} />
          <TextInput type="date" label={t("audit.until")} {...field("until")} />
        </Group>
        <Loaded query={events}>
          {(list) => <Events mixed label={t("route.audit")} list={list} page={page} onPage={setPage} />}
        </Loaded>
      </Card>
    </Page>
  );
}
