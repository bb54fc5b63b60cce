import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { REFRESH_MS } from "@/features/analysis/queries";
import { useByline, useMe } from "@/lib/session";
import { Card } from "@/ui/Card";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { CaseLink } from "./Entry";
import { secondReviewsQuery } from "./queries";

/** The unfinished second reviews, if any. With `mine`, those that I was asked for, or asked for and can now settle. */
export function SecondReviews({ mine }: { mine?: boolean }) {
  const { t } = useTranslation();
  const byline = useByline();
  const me = useMe().username;
  const query = useQuery({ ...secondReviewsQuery, refetchInterval: REFRESH_MS });
  const reviews = (query.data ?? []).filter(
    ({ reviewer, created_by, status }) => !mine || reviewer === me || (created_by === me && status === "compared"),
  );
  if (!query.isError && reviews.length === 0) return null;
  return (
    <Card title={t("second.waiting")} flush>
      <Loaded query={query} inPlace>
        {() => (
          <List
            label={t("second.waiting")}
            rows={reviews}
            rowKey={({ id }) => id}
            columns={[
              { title: t("case.case_id"), cell: ({ analysis }) => <CaseLink analysis={analysis} tab="second" /> },
              { title: t("second.reviewer"), cell: ({ reviewer }) => reviewer },
              {
                title: t("reporting.state"),
                cell: ({ status }) => (
                  <Tag tone={status === "open" ? "accent" : "warning"}>{t(`second.status.${status}`)}</Tag>
                ),
              },
              { title: t("second.askedBy"), cell: (review) => byline(review.created_by, review.creation_timestamp) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
