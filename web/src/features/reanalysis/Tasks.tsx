import { Stack, Switch } from "@mantine/core";
import { IconChecklist } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { useByline } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { Tag } from "@/ui/Tag";
import { CaseLink } from "./Entry";
import { PER_PAGE, secondReviewsQuery, tasksQuery } from "./queries";
import { TaskEntry } from "./TaskEntry";

function SecondReviews() {
  const { t } = useTranslation();
  const byline = useByline();
  return (
    <Loaded query={useQuery(secondReviewsQuery)}>
      {(reviews) =>
        reviews.length > 0 && (
          <Card title={t("second.waiting")} flush>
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
          </Card>
        )
      }
    </Loaded>
  );
}

export function Tasks() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [page, closed] = [pageIn(params), params.has("closed")];
  const tasks = useQuery(tasksQuery({ page, closed }));
  const toggle = (
    <Switch
      flex="none"
      label={t("task.showClosed")}
      checked={closed}
      onChange={() => change({ closed: closed ? undefined : "1", page: undefined })}
    />
  );
  return (
    <Stack>
      <SecondReviews />
      <Card title={t("task.title")} hint={t("task.hint")} actions={toggle} flush>
        <Loaded query={tasks}>
          {({ count, results }) => (
            <>
              {count === 0 && <Empty icon={IconChecklist} title={t("task.none")} text={t("task.noneText")} />}
              {results.map((task) => (
                <TaskEntry key={task.id} task={task} />
              ))}
              <Pager page={page} size={PER_PAGE} count={count} onChange={(to) => change(pageChange(to))} />
            </>
          )}
        </Loaded>
      </Card>
    </Stack>
  );
}
