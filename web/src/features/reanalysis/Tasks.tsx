import { Stack, Switch } from "@mantine/core";
import { IconChecklist } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { PER_PAGE, tasksQuery } from "./queries";
import { SecondReviews } from "./SecondReviews";
import { TaskEntry } from "./TaskEntry";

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
