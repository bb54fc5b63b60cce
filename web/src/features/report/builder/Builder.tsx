import { Button, Group } from "@mantine/core";
import { IconFileText } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, isDone } from "@/features/analysis/queries";
import { useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Outline } from "../fields/Outline";
import { HEADER, selectable } from "../fields/sections";
import { DeleteDraft } from "../issue/DeleteDraft";
import { Steps } from "../issue/Steps";
import { Pages } from "../Pages";
import { LANGUAGES, optionsQuery, previewQuery, type Version } from "../queries";
import classes from "../Report.module.css";
import { Choices } from "./Choices";
import { Notices, SaveError } from "./Notices";
import { SectionEditor } from "./SectionEditor";
import { type Draft, useDraft } from "./useDraft";

interface Props {
  analysis: Analysis;
  /** The draft, once it has been started. */
  version?: Version;
  unsaved: boolean;
  list: ReactNode;
}

export function Builder({ analysis, version, unsaved, list }: Props) {
  const { t } = useTranslation();
  const canEdit = useCan("edit");
  const draft = useDraft(analysis, version);
  const query = useQuery({ ...previewQuery(analysis, version), placeholderData: keepPreviousData });
  const lang = LANGUAGES.find((known) => known === query.data?.data.lang) ?? "en";
  const options = useQuery(optionsQuery(analysis.analysis_version.family, lang)).data;
  const [selected, select] = useState(HEADER);
  return (
    <div className={classes.workspace}>
      <Loaded query={query} inPlace failure={t("reporting.fetchError")}>
        {(preview) => {
          if (!preview) return <Nothing analysis={analysis} version={version} draft={draft} list={list} />;
          const { data } = preview;
          const sections = draft.edits.components ?? selectable(data.components);
          const settled = !draft.pending && !query.isFetching && !query.isError && !unsaved;
          return (
            <>
              <Group gap="sm" align="flex-end" justify="space-between">
                <Choices analysis={analysis} data={data} version={version} draft={draft} />
                <Steps analysis={analysis} version={version} preview={preview} settled={settled} />
              </Group>
              <Notices analysis={analysis} version={version} preview={preview} draft={draft} unsaved={unsaved} />
              <div className={classes.columns} data-editing={canEdit || undefined}>
                <div className={classes.column}>
                  <Card title={t("reporting.outline")} flush>
                    <Outline
                      sections={sections}
                      catalogue={options?.components ?? data.components}
                      selected={selected}
                      onSelect={select}
                      onChange={canEdit ? (components) => draft.edit({ components }) : undefined}
                    />
                  </Card>
                  {list}
                </div>
                {canEdit && (
                  <div className={classes.column}>
                    <SectionEditor
                      key={selected}
                      {...{ analysis, version, data, draft, sections, options }}
                      id={selected}
                    />
                  </div>
                )}
                <Pages pages={preview.pages} lang={data.lang} anchor={selected} />
              </div>
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function Nothing({ analysis, version, draft, list }: Omit<Props, "unsaved"> & { draft: Draft }) {
  const { t } = useTranslation();
  const canEdit = useCan("edit");
  const done = isDone(analysis);
  const offer = (kind: "negative" | "failed") => (
    <Button
      variant="default"
      loading={draft.pending?.kind === kind && !draft.error}
      onClick={() => draft.change({ kind })}
    >
      {t(`reporting.start.${kind}`)}
    </Button>
  );
  return (
    <>
      <Card>
        <Empty
          icon={IconFileText}
          title={t(done ? "problem.no_variants_reported_error" : "reporting.failedTitle")}
          text={t(done ? "reporting.noneText" : "reporting.failedText")}
        >
          {canEdit && (
            <Group gap="xs" justify="center">
              {done && offer("negative")}
              {offer("failed")}
              {version && <DeleteDraft analysis={analysis} version={version} />}
            </Group>
          )}
          <SaveError draft={draft} />
        </Empty>
      </Card>
      {list}
    </>
  );
}
