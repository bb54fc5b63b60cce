import { Anchor, Button, Checkbox, Group, Switch, Text } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { Dialog } from "@/features/report/issue/Dialog";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { api, body, type Schemas } from "@/lib/api/client";
import { problemText } from "@/lib/i18n";
import { useByline, useCan, useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Facts } from "@/ui/Facts";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { Tag } from "@/ui/Tag";
import { CaseLink, Entry, Remark } from "./Entry";
import { casePath, overviewQuery, PER_PAGE, reanalysesQuery, useChange } from "./queries";
import { RecipeFields } from "./RecipeFields";
import { Shifts } from "./Shifts";

const TONES = { queued: "accent", done: "success", failed: "danger" } as const;
const TALLY = ["queued", "up_to_date", "busy", "unsuited"] as const;

export function ReanalysisEntry({ entry, inCase }: { entry: Schemas["Reanalysis"]; inCase?: boolean }) {
  const { t } = useTranslation();
  const byline = useByline();
  const { analysis, status, changes, failure } = entry;
  const made = [entry.release, t(`acmgRules.${entry.rules}`), entry.geneset].join(" · ");
  const by = byline(entry.created_by, entry.creation_timestamp);
  return (
    <Entry
      title={
        <>
          {inCase ? <Text fw={600}>{made}</Text> : <CaseLink analysis={analysis} tab="reanalysis" />}
          <Tag tone={TONES[status]}>{t(`reanalysis.status.${status}`)}</Tag>
        </>
      }
      about={inCase ? by : `${made} · ${by}`}
      actions={
        status === "done" && (
          <Anchor component={Link} size="xs" to={casePath({ ...analysis, annotation_tag: entry.from_annotation_tag })}>
            {t("reanalysis.seeBefore")}
          </Anchor>
        )
      }
    >
      {failure && <Remark danger>{problemText(failure)}</Remark>}
      {status === "done" && changes.length === 0 && <Remark>{t("reanalysis.unchanged")}</Remark>}
      <Shifts analysis={analysis} changes={changes} />
    </Entry>
  );
}

function AllDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [request, setRequest] = useState<Schemas["ReanalysisAllRequest"]>({});
  const send = (dry_run: boolean) => body(api.POST("/api/v1/reanalysis/", { body: { ...request, dry_run } }));
  const tally = useQuery({
    queryKey: ["reanalysisTally", request],
    queryFn: () => send(true),
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const start = useChange(() => send(false), true);
  return (
    <Dialog
      title={t("reanalysis.all")}
      text={t("reanalysis.allText")}
      yes={t("reanalysis.start")}
      ready={Boolean(tally.data?.queued) && !tally.isPlaceholderData}
      step={start}
      onYes={() => start.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <RecipeFields recipe={request} onChange={(recipe) => setRequest({ ...request, ...recipe })} />
      <Checkbox
        label={t("reanalysis.onlyUndiagnosed")}
        checked={request.only_undiagnosed ?? false}
        onChange={(event) => setRequest({ ...request, only_undiagnosed: event.currentTarget.checked })}
      />
      <Loaded query={tally} inPlace>
        {(counts) => (
          <Facts figures facts={TALLY.map((name) => [t(`reanalysis.tally.${name}`), format.number(counts[name])])} />
        )}
      </Loaded>
    </Dialog>
  );
}

export function Reanalyses() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [asking, setAsking] = useState(false);
  const [page, changed] = [pageIn(params), params.has("changed")];
  const manages = useCan("manage_site");
  const queued = useQuery(overviewQuery).data?.queued ?? 0;
  const actions = (
    <Group gap="md" wrap="nowrap" flex="none">
      {queued > 0 && <Tag tone="accent">{t("reanalysis.queued", { number: queued })}</Tag>}
      <Switch
        label={t("reanalysis.onlyChanged")}
        checked={changed}
        onChange={() => change({ changed: changed ? undefined : "1", page: undefined })}
      />
      {manages && <Button onClick={() => setAsking(true)}>{t("reanalysis.all")}</Button>}
    </Group>
  );
  return (
    <Card title={t("reanalysis.list")} hint={t("reanalysis.hint")} actions={actions} flush>
      <Loaded query={useQuery(reanalysesQuery(page, changed, queued))}>
        {({ count, results }) => (
          <>
            {count === 0 && <Empty icon={IconRefresh} title={t("reanalysis.none")} text={t("reanalysis.noneText")} />}
            {results.map((entry) => (
              <ReanalysisEntry key={entry.id} entry={entry} />
            ))}
            <Pager page={page} size={PER_PAGE} count={count} onChange={(to) => change(pageChange(to))} />
          </>
        )}
      </Loaded>
      {asking && <AllDialog onClose={() => setAsking(false)} />}
    </Card>
  );
}
