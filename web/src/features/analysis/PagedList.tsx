import { TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { NoSamples } from "./NoSamples";
import { PAGE_SIZE } from "./queries";

/** A list's page and search. The search stays out of the address, because it may be a patient's name. */
export function useListing() {
  const [params, change] = useAddress();
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed.trim(), 200);
  const turnTo = (page: number) => change(pageChange(page));
  function type(text: string) {
    setTyped(text);
    if (params.has("page")) turnTo(1);
  }
  return { request: { page: pageIn(params), pagesize: PAGE_SIZE, search }, typed, type, turnTo };
}

interface Props<Row> {
  listing: ReturnType<typeof useListing>;
  query: UseQueryResult<{ count: number; results: Row[] }>;
  searchLabel: string;
  children: (rows: Row[]) => ReactNode;
}

export function PagedList<Row>({ listing, query, searchLabel, children }: Props<Row>) {
  const { t } = useTranslation();
  const { page, search } = listing.request;
  const nothing = search ? (
    <Empty icon={IconSearch} title={t("analysis.noMatch")} text={t("analysis.noMatchText")} />
  ) : (
    <NoSamples />
  );
  return (
    <>
      <TextInput
        type="search"
        w={320}
        maxLength={200}
        aria-label={searchLabel}
        placeholder={searchLabel}
        leftSection={<IconSearch size={15} aria-hidden />}
        value={listing.typed}
        onChange={(event) => listing.type(event.currentTarget.value)}
      />
      <Card flush>
        <Loaded query={query}>
          {({ count, results }) => (
            <>
              {count > 0 ? children(results) : nothing}
              <Pager page={page} size={PAGE_SIZE} count={count} onChange={listing.turnTo} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
