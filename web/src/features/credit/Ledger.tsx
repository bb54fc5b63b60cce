import { Anchor, NativeSelect, Stack, Text } from "@mantine/core";
import { IconBuildingHospital, IconReceipt } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useMinutes } from "@/features/ticket/words";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { api, body, type Schemas } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Figures } from "@/ui/Figures";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { useAmounts } from "./amounts";

type Transaction = Schemas["CreditTransaction"];

const PATHS = {
  site: "/api/v1/token_site/",
  subsites: "/api/v1/token_subsites/",
  clients: "/api/v1/token_clients/",
  all: "/api/v1/credits/",
} as const;
const TYPES = ["analysis", "ticket_work", "top_up", "correction"] as const;
const TOTALS = ["added", "spent", "balance"] as const;
const PAGE_SIZE = 15;

export type Book = keyof typeof PATHS;

function Details({ line, linked }: { line: Transaction; linked: boolean }) {
  const { t } = useTranslation();
  const minutes = useMinutes();
  if (line.transaction_type === "analysis") {
    const id = line.analysis_id && t("analysis.numbered", { id: line.analysis_id });
    return [line.kit || t("statistics.word.no_kit"), id].filter(Boolean).join(" · ");
  }
  if (line.ticket_id === null) return <Text style={{ overflowWrap: "anywhere" }}>{line.note || "–"}</Text>;
  const text = `${t("ticket.numbered", { id: line.ticket_id })} · ${minutes(line.work_time)}`;
  if (!linked) return text;
  return (
    <Anchor component={Link} to={`/tickets/${line.ticket_id}`}>
      {text}
    </Anchor>
  );
}

function Totals({ book, accounts }: { book: Book; accounts: Schemas["CreditAccount"][] }) {
  const { t } = useTranslation();
  const amount = useAmounts();
  const [own] = accounts;
  if (book === "site" && own)
    return (
      <Figures
        text={amount}
        figures={TOTALS.toReversed().map((name) => ({
          label: t(`credit.${name}`),
          value: own[name],
          alarming: own[name] < 0,
        }))}
      />
    );
  return (
    <Card title={t("credit.accounts")} flush>
      <List
        label={t("credit.accounts")}
        rows={accounts}
        rowKey={({ slug }) => slug}
        columns={[
          { title: t("credit.site"), cell: ({ name }) => name },
          ...TOTALS.map((name) => ({
            title: t(`credit.${name}`),
            right: true,
            width: "160px",
            cell: (account: Schemas["CreditAccount"]) => (
              <Text c={account[name] < 0 ? "var(--danger)" : undefined}>{amount(account[name])}</Text>
            ),
          })),
        ]}
      />
    </Card>
  );
}

export function Ledger({ book }: { book: Book }) {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const format = useFormat();
  const amount = useAmounts();
  const page = pageIn(params);
  const type = TYPES.find((name) => name === params.get("type"));
  const asked = { page, pagesize: PAGE_SIZE, type, site: params.get("site") ?? undefined };
  const query = useQuery({
    queryKey: ["credits", book, asked],
    queryFn: () => body(api.GET(PATHS[book], { params: { query: asked } })),
    placeholderData: keepPreviousData,
  });
  const filter = (name: "type" | "site", label: string, any: string, choices: { value: string; label: string }[]) => (
    <NativeSelect
      size="xs"
      maw={220}
      aria-label={label}
      data={[{ value: "", label: any }, ...choices]}
      value={asked[name] ?? ""}
      onChange={(event) => change({ [name]: event.currentTarget.value, page: undefined })}
    />
  );
  const types = TYPES.map((value) => ({ value, label: t(`credit.type.${value}`) }));
  return (
    <Loaded query={query}>
      {({ accounts, count, results }) => {
        if (accounts.length === 0)
          return <Empty icon={IconBuildingHospital} title={t("credit.noSites")} text={t("credit.noSitesText")} />;
        const sites = accounts.map(({ slug, name }) => ({ value: slug, label: name }));
        const filters = (
          <div style={{ display: "flex", gap: 8 }}>
            {sites.length > 1 && filter("site", t("credit.site"), t("credit.tab.all"), sites)}
            {filter("type", t("credit.kind"), t("credit.allKinds"), types)}
          </div>
        );
        return (
          <Stack>
            <Totals book={book} accounts={accounts} />
            <Card title={t("credit.history")} actions={filters} flush>
              {count === 0 ? (
                <Empty icon={IconReceipt} title={t("credit.none")} text={t("credit.noneText")} />
              ) : (
                <List
                  label={t("credit.history")}
                  rows={results}
                  rowKey={(line) => line.transaction_id}
                  columns={[
                    { title: t("credit.id"), cell: (line) => line.transaction_id },
                    { title: t("credit.date"), cell: (line) => format.dateTime(line.creation_timestamp) },
                    ...(book === "site"
                      ? []
                      : [{ title: t("credit.site"), cell: (line: Transaction) => line.site_name }]),
                    { title: t("credit.kind"), cell: (line) => t(`credit.type.${line.transaction_type}`) },
                    { title: t("credit.details"), cell: (line) => <Details line={line} linked={book !== "clients"} /> },
                    { title: t("credit.amount"), right: true, cell: (line) => amount(line.amount, "exceptZero") },
                    { title: t("credit.balance"), right: true, cell: (line) => amount(line.balance) },
                  ]}
                />
              )}
              <Pager page={page} size={PAGE_SIZE} count={count} onChange={(next) => change(pageChange(next))} />
            </Card>
          </Stack>
        );
      }}
    </Loaded>
  );
}
