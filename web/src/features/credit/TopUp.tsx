import { Button, Group, NativeSelect, NumberInput, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useSite } from "@/lib/session";
import { Loaded } from "@/ui/Loaded";
import { Window } from "@/ui/Window";
import { AMOUNT_FIELD } from "./amounts";

export function TopUp({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const client = useQueryClient();
  const sites = useQuery({
    queryKey: ["credits", "accounts"],
    queryFn: () => body(api.GET("/api/v1/credits/", { params: { query: { pagesize: 1 } } })),
  });
  const form = useForm({ initialValues: { site: useSite().slug, amount: "" as number | string, note: "" } });
  const add = useMutation({
    mutationFn: (values: typeof form.values) =>
      api.POST("/api/v1/credits/", { body: { ...values, amount: Number(values.amount) } }),
    onSuccess() {
      void client.invalidateQueries({ queryKey: ["credits"] });
      noticeSuccess(t("credit.booked"));
      onClose();
    },
  });
  return (
    <Window title={t("credit.add")} onClose={onClose}>
      <Loaded query={sites} inPlace>
        {({ accounts }) => (
          <form onSubmit={form.onSubmit((values) => add.mutate(values))}>
            <Stack>
              <NativeSelect
                label={t("credit.site")}
                data={accounts.map(({ slug, name }) => ({ value: slug, label: `${name} (${slug})` }))}
                {...form.getInputProps("site")}
              />
              <NumberInput
                label={t("credit.amount")}
                description={t("credit.addHint")}
                required
                withAsterisk={false}
                {...AMOUNT_FIELD}
                {...form.getInputProps("amount")}
              />
              <TextInput
                label={t("credit.note")}
                description={t("credit.noteHint")}
                maxLength={200}
                {...form.getInputProps("note")}
              />
              <Group justify="flex-end">
                <Button type="submit" loading={add.isPending}>
                  {t("common.save")}
                </Button>
              </Group>
            </Stack>
          </form>
        )}
      </Loaded>
    </Window>
  );
}
