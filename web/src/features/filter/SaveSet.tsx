import { Button, Checkbox, Group, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { atMost } from "@/lib/limits";
import { noticeSuccess, saveErrorText } from "@/lib/notices";
import { Notice } from "@/ui/Notice";
import { Window } from "@/ui/Window";
import { type AnalysisType, type Filter, type FilterSet, useSetChange } from "./queries";
import { useDescribe } from "./words";

export const MIN_NAME = 8;

interface Props {
  type: AnalysisType;
  filter: Filter;
  name?: string;
  onSaved?: (set: FilterSet) => void;
  onClose: () => void;
}

/** Saves a filter under a name, and asks before it overrides a set. */
export function SaveSet({ type, filter, name = "", onSaved, onClose }: Props) {
  const { t } = useTranslation();
  const describe = useDescribe();
  const form = useForm({
    initialValues: { name, is_temporary: false, is_default: false },
    validate: {
      name: (text: string, { is_temporary }: { is_temporary: boolean }) =>
        !is_temporary && [...text.trim()].length < MIN_NAME
          ? t("problem.filterset_name_error", { limit: MIN_NAME })
          : atMost(120)(text),
    },
    onValuesChange: () => save.reset(),
  });
  const save = useSetChange((override: boolean) => {
    const values = form.getValues();
    const set = { ...values, is_default: values.is_default || undefined, analysis_type: type, filter, override };
    return body(api.POST("/api/v1/filtersets/", { body: set }));
  }, true);
  const exists = codeOf(save.error) === "filterset_exists_error";
  const submit = (override: boolean) =>
    save.mutate(override, {
      onSuccess(set) {
        noticeSuccess(t(override ? "filterSet.updated" : "filterSet.saved"));
        onSaved?.(set);
        onClose();
      },
    });
  return (
    <Window title={t("filterSet.save")} size={480} onClose={onClose}>
      <form onSubmit={form.onSubmit(() => (exists ? undefined : submit(false)))}>
        <Stack gap="sm">
          <Text c="dimmed" lineClamp={5}>
            {describe(filter)}
          </Text>
          <TextInput label={t("filterSet.name")} autoComplete="off" data-autofocus {...form.getInputProps("name")} />
          <Checkbox
            label={t("filterSet.temporary")}
            description={t("filterSet.temporaryHint")}
            {...form.getInputProps("is_temporary", { type: "checkbox" })}
          />
          <Checkbox
            label={t("filterSet.asDefault")}
            description={t("filterSet.defaultHint", { type: t(`analysisType.${type}`) })}
            {...form.getInputProps("is_default", { type: "checkbox" })}
          />
          {save.error && (
            <Notice tone="danger">{exists ? t("filterSet.overrideQuestion") : saveErrorText(save.error)}</Notice>
          )}
          <Group justify="flex-end" gap="xs" mt="xs">
            <Button variant="default" onClick={onClose}>
              {t("common.cancel")}
            </Button>
            {exists ? (
              <Button key="override" onClick={() => submit(true)}>
                {t("filterSet.override")}
              </Button>
            ) : (
              <Button type="submit" loading={save.isPending}>
                {t("common.save")}
              </Button>
            )}
          </Group>
        </Stack>
      </form>
    </Window>
  );
}
