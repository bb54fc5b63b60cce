import { Button, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { IconUsers } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, type Schemas } from "@/lib/api/client";
import { useByline, useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { ClassTag } from "@/ui/ClassTag";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { Entry, Remark } from "./Entry";
import { type Snapshot, secondReviewQuery, useChange } from "./queries";
import classes from "./Reanalysis.module.css";
import { RemarkDialog } from "./RemarkDialog";
import { VariantLink } from "./Shifts";

type Review = Schemas["SecondReview"];

const TONES = {
  open: "accent",
  compared: "warning",
  agreed: "success",
  settled: "success",
  cancelled: "neutral",
} as const;

/** One analyst's class and mark. Without a verdict, a marked variant has the computed class. */
function Opinion({ variant, grounds }: { variant: Snapshot; grounds?: string }) {
  const { t } = useTranslation();
  return (
    <>
      <Group gap="xs">
        <ClassTag value={variant.my_verdict ?? (variant.marked ? variant.acmg : undefined)} long />
        {variant.marked && <Tag tone="accent">{t("second.marked")}</Tag>}
      </Group>
      <Text size="xs" c="dimmed" style={{ whiteSpace: "pre-wrap" }}>
        {grounds}
      </Text>
    </>
  );
}

function Ask({ analysis, eligible }: { analysis: Analysis; eligible: Schemas["AnalysisAssignee"][] }) {
  const { t } = useTranslation();
  const [reviewer, setReviewer] = useState("");
  const ask = useChange(() =>
    api.POST("/api/v1/analyses/{hash}/second_review/", {
      params: below(analysis),
      body: { reviewer_id: Number(reviewer) },
    }),
  );
  return (
    <Group gap="xs" wrap="nowrap" flex="none">
      <NativeSelect
        aria-label={t("second.reviewer")}
        data={[
          { value: "", label: t(eligible.length > 0 ? "second.choose" : "second.nobody") },
          ...eligible.map(({ id, username }) => ({ value: String(id), label: username })),
        ]}
        value={reviewer}
        onChange={(event) => setReviewer(event.currentTarget.value)}
      />
      <Button disabled={!reviewer} loading={ask.isPending} onClick={() => ask.mutate(undefined)}>
        {t("second.ask")}
      </Button>
    </Group>
  );
}

function Steps({ analysis, review, ready }: { analysis: Analysis; review: Review; ready: boolean }) {
  const { t } = useTranslation();
  const [settling, setSettling] = useState(false);
  const params = below(analysis);
  const step = useChange((name: "submission" | "cancellation") =>
    api.POST(`/api/v1/analyses/{hash}/second_review/${name}/`, { params, body: {} }),
  );
  return (
    <>
      {review.status === "open" && (
        <Button size="xs" variant="default" disabled={step.isPending} onClick={() => step.mutate("cancellation")}>
          {t("second.cancel")}
        </Button>
      )}
      {review.id === analysis.blind_review && (
        <Button size="xs" disabled={!ready} loading={step.isPending} onClick={() => step.mutate("submission")}>
          {t("second.submit")}
        </Button>
      )}
      {review.status === "compared" && (
        <Button size="xs" onClick={() => setSettling(true)}>
          {t("second.settle")}
        </Button>
      )}
      {settling && (
        <RemarkDialog
          title={t("second.settle")}
          text={t("second.settleText")}
          label={t("task.remark")}
          yes={t("common.save")}
          send={(remark) => api.POST("/api/v1/analyses/{hash}/second_review/settlement/", { params, body: { remark } })}
          onClose={() => setSettling(false)}
        />
      )}
    </>
  );
}

function ReviewEntry({ analysis, review, checklist }: { analysis: Analysis; review: Review; checklist: Snapshot[] }) {
  const { t } = useTranslation();
  const [byline, canEdit] = [useByline(), useCan("edit")];
  const { comparison, status } = review;
  const link = (variant: Snapshot) => <VariantLink analysis={review.analysis} variant={variant} />;
  return (
    <Entry
      title={
        <>
          <Text fw={600}>{review.reviewer}</Text>
          <Tag tone={TONES[status]}>{t(`second.status.${status}`)}</Tag>
        </>
      }
      about={`${t("second.askedBy")}: ${byline(review.created_by, review.creation_timestamp)}`}
      actions={canEdit && <Steps {...{ analysis, review }} ready={checklist.every(({ my_verdict }) => my_verdict)} />}
    >
      {review.id === analysis.blind_review && (
        <>
          <Remark>{t("second.instructions")}</Remark>
          <List
            label={t("second.checklist")}
            rows={checklist}
            rowKey={({ variant_hash }) => variant_hash}
            columns={[
              { title: t("shift.variant"), width: "30%", cell: link },
              { title: t("second.yours"), cell: (variant) => <Opinion variant={variant} /> },
            ]}
          />
        </>
      )}
      {comparison && (
        <Remark>
          {t("second.tally", { agreements: comparison.agreements, disagreements: comparison.disagreements.length })}
        </Remark>
      )}
      {review.remark && review.closed_timestamp && (
        <Remark>{`${byline(review.closed_by, review.closed_timestamp)}: ${review.remark}`}</Remark>
      )}
      {comparison && comparison.disagreements.length > 0 && (
        <List
          label={t("second.disagreements")}
          rows={comparison.disagreements}
          rowKey={({ first }) => first.variant_hash}
          columns={[
            { title: t("shift.variant"), width: "30%", cell: ({ first }) => link(first) },
            {
              title: t("second.first"),
              width: "35%",
              cell: ({ first, grounds }) => <Opinion variant={first} grounds={grounds[0]} />,
            },
            {
              title: t("second.reviewer"),
              cell: ({ second, grounds }) => <Opinion variant={second} grounds={grounds[1]} />,
            },
          ]}
        />
      )}
    </Entry>
  );
}

export default function SecondReviewTab({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const canEdit = useCan("edit");
  return (
    <Loaded query={useQuery(secondReviewQuery(analysis))} inPlace>
      {({ reviews, checklist, eligible }) => {
        const free = !reviews.some(({ status }) => status === "open" || status === "compared");
        return (
          <div className={classes.tab}>
            <Stack maw={1240}>
              <Card
                title={t("second.title")}
                hint={t("second.hint")}
                actions={canEdit && free && <Ask analysis={analysis} eligible={eligible} />}
                flush
              >
                {reviews.length === 0 && (
                  <Empty icon={IconUsers} title={t("second.none")} text={t("second.noneText")} />
                )}
                {reviews.map((review) => (
                  <ReviewEntry key={review.id} {...{ analysis, review, checklist }} />
                ))}
              </Card>
            </Stack>
          </div>
        );
      }}
    </Loaded>
  );
}
