import { Group, NativeSelect, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { useCan } from "@/lib/session";
import { LanguageSelect } from "../fields/LanguageSelect";
import { type Data, templatesQuery, type Version } from "../queries";
import { templateName } from "../templates/names";
import type { Draft } from "./useDraft";

const KINDS = ["findings", "negative", "failed"] as const;

interface Props {
  analysis: Analysis;
  version?: Version;
  data: Data;
  draft: Draft;
}

/** What kind of report it is, and whether it is saved. */
export function Choices({ analysis, version, data, draft }: Props) {
  const { t } = useTranslation();
  const disabled = !useCan("edit");
  const all = useQuery(templatesQuery(1, 500, analysis.site_slug)).data?.results ?? [];
  const templates = all.filter(({ type }) => type === analysis.analysis_version.family);
  const chosen = { ...data, ...version, ...draft.pending };

  function chooseTemplate(id: number) {
    const template = templates.find((each) => each.id === id);
    const edits = { ...draft.edits, components: undefined, variant_columns: undefined };
    draft.change({ template: id, edits, ...(template && !template.built_in && { lang: template.lang }) });
  }

  return (
    <Group gap="xs" align="flex-end">
      <NativeSelect
        w={190}
        label={t("reporting.template")}
        disabled={disabled}
        data={templates.map((template) => ({ value: String(template.id), label: templateName(template) }))}
        value={String(chosen.template || data.template)}
        onChange={(event) => chooseTemplate(Number(event.currentTarget.value))}
      />
      <LanguageSelect value={chosen.lang} disabled={disabled} onChange={(lang) => draft.change({ lang })} />
      <NativeSelect
        label={t("reporting.kind")}
        disabled={disabled}
        data={KINDS.map((value) => ({ value, label: t(`reporting.kinds.${value}`) }))}
        value={chosen.kind}
        onChange={(event) => draft.change({ kind: KINDS[event.currentTarget.selectedIndex] })}
      />
      <Text size="xs" c="dimmed" role="status" pb={10}>
        {draft.pending
          ? t(draft.error ? "reporting.notSaved" : "reporting.saving")
          : version && t("reporting.allSaved")}
      </Text>
    </Group>
  );
}
