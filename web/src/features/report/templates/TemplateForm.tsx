import { Button, Checkbox, Grid, NativeSelect, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { FAMILIES } from "@/features/analysis/queries";
import { api, type Schemas } from "@/lib/api/client";
import { useKeptDraft } from "@/lib/drafts";
import { useLeaveBlocker } from "@/lib/leaving";
import { noticeSuccess } from "@/lib/notices";
import { useByline, useSite } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { Page } from "@/ui/Page";
import { ColumnPicker } from "../fields/ColumnPicker";
import { CoverageFields } from "../fields/CoverageFields";
import { FooterFields } from "../fields/FooterFields";
import { ImageField } from "../fields/ImageField";
import { LanguageSelect } from "../fields/LanguageSelect";
import { Outline } from "../fields/Outline";
import { Prose } from "../fields/Prose";
import { SectionFields } from "../fields/SectionFields";
import { idsOf, nameIn, selectable, titled } from "../fields/sections";
import { optionsQuery, type Section, type Template } from "../queries";
import { ThemePicker } from "./ThemePicker";

type Values = Required<
  Pick<
    Schemas["ReportForm"],
    "name" | "type" | "lang" | "theme" | "default" | "template_data" | "variant_columns" | "components"
  >
>;

export function TemplateForm({ initial, stored }: { initial: Values; stored?: Template }) {
  const { t } = useTranslation();
  const byline = useByline();
  const cache = useQueryClient();
  const navigate = useNavigate();
  const site = useSite();
  const [values, setValues] = useState(initial);
  const [touched, setTouched] = useState(false);
  const [wanted, want] = useState<Pick<Values, "type" | "lang">>();
  const options = useQuery(optionsQuery(values.type, values.lang)).data;
  const texts = values.template_data;

  function change(changes: Partial<Values>) {
    setValues((before) => ({ ...before, ...changes }));
    setTouched(true);
  }
  useKeptDraft(`template ${stored?.id}`, () => (touched ? values : undefined), change);
  const write = (changes: Values["template_data"]) => change({ template_data: { ...texts, ...changes } });
  const reload = useMutation({
    mutationFn: async (to: Pick<Values, "type" | "lang">) =>
      change({ ...(await cache.fetchQuery(optionsQuery(to.type, to.lang))).defaults, ...to }),
    onSettled: () => want(undefined),
  });
  const save = useMutation({
    async mutationFn() {
      const body = { ...values, components: values.components.map(titled) };
      if (stored) await api.PATCH("/api/v1/report_templates/{id}/", { params: { path: { id: stored.id } }, body });
      else await api.POST("/api/v1/report_templates/", { body });
      noticeSuccess(t(stored ? "templates.updated" : "templates.created"));
      await cache.invalidateQueries({ queryKey: ["reportTemplates"] });
    },
  });
  useEffect(() => {
    if (save.isSuccess) void navigate("/reports");
  }, [save.isSuccess, navigate]);

  const title = stored?.name ?? t("templates.new");
  const button = (
    <Button loading={save.isPending} onClick={() => save.mutate()}>
      {t("templates.save")}
    </Button>
  );
  return (
    <Page
      trail={[{ label: t("route.reports"), to: "/reports" }, { label: title }]}
      title={title}
      actions={button}
      width="narrow"
    >
      <Card
        title={t("templates.details")}
        hint={stored && t("templates.edited", { byline: byline(stored.modified_by, stored.lastmod_timestamp) })}
      >
        <Stack>
          <SimpleGrid cols={{ base: 1, xs: 3 }}>
            <TextInput
              label={t("templates.name")}
              value={values.name}
              onChange={(event) => change({ name: event.currentTarget.value })}
            />
            <NativeSelect
              label={t("templates.type")}
              disabled={stored?.used}
              data={FAMILIES.map((value) => ({ value, label: t(`templates.types.${value}`) }))}
              value={values.type}
              onChange={(event) =>
                want({ lang: values.lang, type: FAMILIES[event.currentTarget.selectedIndex] ?? "germline" })
              }
            />
            <LanguageSelect value={values.lang} onChange={(lang) => want({ type: values.type, lang })} />
          </SimpleGrid>
          <ThemePicker value={values.theme} onChange={(theme) => change({ theme })} />
          <Checkbox
            label={t("templates.isDefault")}
            checked={values.default}
            onChange={(event) => change({ default: event.currentTarget.checked })}
          />
        </Stack>
      </Card>
      <Card title={t("templates.header")}>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TextInput
            label={t("reporting.title")}
            value={texts.report_title}
            onChange={(event) => write({ report_title: event.currentTarget.value })}
          />
          <TextInput
            label={t("reporting.subtitle")}
            placeholder={site.name}
            value={texts.report_subtitle}
            onChange={(event) => write({ report_subtitle: event.currentTarget.value })}
          />
          <ImageField
            label={t("templates.logo")}
            value={texts.report_logo}
            onChange={(report_logo) => write({ report_logo })}
          />
        </SimpleGrid>
      </Card>
      <Card title={t("reporting.sections")} flush>
        <Sections
          sections={selectable(values.components)}
          catalogue={options?.components ?? []}
          onChange={(components) => change({ components })}
        />
      </Card>
      <Card title={t("templates.table")}>
        <Stack>
          <ColumnPicker
            all={options?.variant_columns ?? []}
            value={values.variant_columns}
            onChange={(variant_columns) => change({ variant_columns })}
          />
          <Checkbox
            label={t("templates.subclasses")}
            checked={texts.vus_subclasses ?? false}
            onChange={(event) => write({ vus_subclasses: event.currentTarget.checked })}
          />
        </Stack>
      </Card>
      <Card title={t("templates.coverageAndMethod")}>
        <Stack>
          <CoverageFields value={texts} onChange={write} />
          <Prose
            label={t("reporting.method")}
            description={t("reporting.methodHint")}
            value={texts.method}
            onChange={(method) => write({ method })}
          />
        </Stack>
      </Card>
      <Card title={t("templates.footer")}>
        <Stack>
          <FooterFields value={texts.footer_info ?? {}} onChange={(footer_info) => write({ footer_info })} />
        </Stack>
      </Card>
      <Confirm
        opened={wanted !== undefined}
        busy={reload.isPending}
        title={t("templates.reloadTitle")}
        text={t("templates.reloadText")}
        yes={t("templates.reload")}
        no={t("common.cancel")}
        onYes={() => wanted && reload.mutate(wanted)}
        onNo={() => want(undefined)}
      />
      {touched && !save.isSuccess && <Leaving />}
    </Page>
  );
}

interface SectionsProps {
  sections: Section[];
  catalogue: Section[];
  onChange: (sections: Section[]) => void;
}

function Sections({ sections, catalogue, onChange }: SectionsProps) {
  const { t } = useTranslation();
  const [selected, onSelect] = useState("");
  const index = idsOf(sections).indexOf(selected);
  const section = sections[index];
  return (
    <Grid>
      <Grid.Col span={{ base: 12, xs: 5 }}>
        <Outline {...{ sections, catalogue, selected, onSelect, onChange }} />
      </Grid.Col>
      <Grid.Col span={{ base: 12, xs: 7 }}>
        <Stack p="md">
          {section ? (
            <SectionFields
              section={section}
              usual={nameIn(catalogue, { component: section.component })}
              onChange={(changed) => onChange(sections.with(index, changed))}
            />
          ) : (
            <Text c="dimmed">{t("templates.sectionsHint")}</Text>
          )}
        </Stack>
      </Grid.Col>
    </Grid>
  );
}

function Leaving() {
  const { t } = useTranslation();
  const blocker = useLeaveBlocker();
  return (
    <Confirm
      danger
      opened={blocker.state === "blocked"}
      title={t("templates.leaveTitle")}
      text={t("templates.leaveText")}
      yes={t("templates.leave")}
      no={t("templates.stay")}
      onYes={() => blocker.proceed?.()}
      onNo={() => blocker.reset?.()}
    />
  );
}
