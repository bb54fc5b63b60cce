import { Button, Group, NativeSelect, Progress, Text } from "@mantine/core";
import { IconCircleCheck, IconEye } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { releasesQuery } from "@/features/site/queries";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { api, type Schemas } from "@/lib/api/client";
import { problemText } from "@/lib/i18n";
import { useByline, useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { CaseLink, Entry, Remark } from "./Entry";
import { byId, casePath, itemsQuery, PER_PAGE, previewsQuery, useChange } from "./queries";
import { useReleaseLabel } from "./RecipeFields";
import { Shifts } from "./Shifts";
import { ReportTag } from "./TaskEntry";

type Run = Schemas["ReanalysisPreview"];

function Item({ preview, item }: { preview: Run; item: Schemas["ReanalysisItem"] }) {
  const { t } = useTranslation();
  const canEdit = useCan("edit");
  const { analysis, failure } = item;
  const accept = useChange(() =>
    api.POST("/api/v1/release_previews/{id}/acceptance/", {
      params: byId(preview.id),
      body: { analysis_hash: analysis.hash },
    }),
  );
  const action = item.task_id ? (
    <Button size="xs" variant="default" component={Link} to={casePath(analysis, "tab=reanalysis")}>
      {t("preview.goToTask")}
    </Button>
  ) : (
    canEdit && (
      <Button size="xs" loading={accept.isPending} onClick={() => accept.mutate(undefined)}>
        {t("preview.accept")}
      </Button>
    )
  );
  return (
    <Entry
      title={
        <>
          <CaseLink analysis={analysis} tab="reanalysis" />
          {!failure && <ReportTag version={item.report_version} />}
        </>
      }
      actions={!failure && action}
    >
      {failure && <Remark danger>{`${t("preview.caseFailed")} ${problemText(failure)}`}</Remark>}
      <Shifts analysis={analysis} changes={item.changes} />
    </Entry>
  );
}

function Items({ preview }: { preview: Run }) {
  const { t } = useTranslation();
  const byline = useByline();
  const [params, change] = useAddress();
  const page = pageIn(params);
  const { done, total, status, failure } = preview;
  return (
    <Loaded query={useQuery(itemsQuery(preview, page))} inPlace>
      {({ count, results }) => (
        <>
          <Entry
            title={<Text fw={600}>{t("preview.tally", { affected: count, done, total })}</Text>}
            about={byline(preview.created_by, preview.creation_timestamp)}
            actions={
              status === "running" && (
                <Progress w={200} value={(100 * done) / Math.max(total, 1)} aria-label={t("preview.title")} />
              )
            }
          >
            {failure && <Remark danger>{problemText(failure)}</Remark>}
          </Entry>
          {count === 0 && status === "done" && (
            <Empty icon={IconCircleCheck} title={t("preview.unaffected")} text={t("preview.unaffectedText")} />
          )}
          {results.map((item) => (
            <Item key={item.analysis.hash} preview={preview} item={item} />
          ))}
          {status !== "running" && (
            <Pager page={page} size={PER_PAGE} count={count} onChange={(to) => change(pageChange(to))} />
          )}
        </>
      )}
    </Loaded>
  );
}

export function Preview() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [canEdit, label] = [useCan("edit"), useReleaseLabel()];
  const [releases, previews] = [useQuery(releasesQuery), useQuery(previewsQuery)];
  const release = params.get("release") ?? releases.data?.[0]?.id ?? "";
  const preview = previews.data?.find((each) => each.release === release);
  const start = useChange(() => api.POST("/api/v1/release_previews/", { body: { release } }));
  const controls = (
    <Group gap="xs" wrap="nowrap" flex="none">
      <NativeSelect
        aria-label={t("reanalysis.release")}
        data={releases.data?.map((each) => ({ value: each.id, label: label(each) }))}
        value={release}
        onChange={(event) => change({ release: event.currentTarget.value, page: undefined })}
      />
      {canEdit && (
        <Button
          variant={preview ? "default" : "filled"}
          disabled={!release}
          loading={start.isPending || preview?.status === "running"}
          onClick={() => start.mutate(undefined)}
        >
          {t(preview ? "preview.again" : "preview.start")}
        </Button>
      )}
    </Group>
  );
  return (
    <Card title={t("preview.title")} hint={t("preview.hint")} actions={controls} flush>
      <Loaded query={releases}>
        {() => (
          <Loaded query={previews}>
            {() =>
              preview ? (
                <Items key={preview.id} preview={preview} />
              ) : (
                <Empty icon={IconEye} title={t("preview.none")} text={t("preview.noneText")} />
              )
            }
          </Loaded>
        )}
      </Loaded>
    </Card>
  );
}
