import { Button, Skeleton, Stack } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Navigate } from "react-router";
import { statusOf } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { Empty } from "./Empty";
import { Notice } from "./Notice";

interface Props<T> {
  query: UseQueryResult<T>;
  /** Show a 403 or a 404 here, and not on its own page. */
  inPlace?: boolean;
  /** What to say of a failure, in place of the usual words. */
  failure?: string;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or that it is loading, or why it failed. Data that could not be refreshed says so. */
export function Loaded<T>({ query, inPlace, failure, children }: Props<T>) {
  const { t } = useTranslation();
  const status = statusOf(query.error);
  if (!inPlace && (status === 403 || status === 404)) return <Navigate to={`/${status}`} replace />;

  const retry = (
    <Button variant="default" size="xs" loading={query.isFetching} onClick={() => void query.refetch()}>
      {t("common.retry")}
    </Button>
  );
  if (query.data !== undefined) {
    return (
      <>
        {query.isError && (
          <Notice tone="warning" action={retry}>
            {t("common.stale", { cause: errorText(query.error) })}
          </Notice>
        )}
        {children(query.data)}
      </>
    );
  }
  if (query.isError) {
    const title = status === 400 || status === 409 ? t("common.refused") : (failure ?? t("common.loadError"));
    return (
      <Empty icon={IconAlertTriangle} title={title} text={errorText(query.error)}>
        {retry}
      </Empty>
    );
  }
  return (
    <Stack p="lg" gap="sm" role="status" aria-label={t("common.loading")}>
      {["92%", "76%", "84%", "60%"].map((width) => (
        <Skeleton key={width} height={14} width={width} />
      ))}
    </Stack>
  );
}
