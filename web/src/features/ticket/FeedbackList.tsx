import { Text } from "@mantine/core";
import { IconMessageStar } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { api, body } from "@/lib/api/client";
import { useByline } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import classes from "./ticket.module.css";

const PAGE_SIZE = 15;

export function FeedbackList() {
  const { t } = useTranslation();
  const byline = useByline();
  const [params, change] = useAddress();
  const page = pageIn(params);
  const query = useQuery({
    queryKey: ["feedback", page],
    queryFn: () => body(api.GET("/api/v1/feedback/", { params: { query: { page, pagesize: PAGE_SIZE } } })),
    placeholderData: keepPreviousData,
  });
  return (
    <Card flush>
      <Loaded query={query}>
        {({ count, results }) =>
          count === 0 ? (
            <Empty icon={IconMessageStar} title={t("feedback.none")} text={t("feedback.noneText")} />
          ) : (
            <>
              <List
                label={t("feedback.title")}
                rows={results}
                rowKey={({ id }) => id}
                columns={[
                  { title: t("feedback.rated"), width: "110px", cell: ({ rating }) => t("feedback.outOf", { rating }) },
                  {
                    title: t("ticket.message"),
                    cell: ({ message }) => <Text className={classes.words}>{message || "–"}</Text>,
                  },
                  {
                    title: t("feedback.from"),
                    width: "280px",
                    cell: (given) => (
                      <>
                        <Text>{given.site_name}</Text>
                        <Text size="xs" c="dimmed">
                          {byline(given.created_by, given.creation_timestamp)}
                        </Text>
                      </>
                    ),
                  },
                ]}
              />
              <Pager page={page} size={PAGE_SIZE} count={count} onChange={(next) => change(pageChange(next))} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
