import { Button, Checkbox, Group, Input, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { atMost } from "@/lib/limits";
import { noticeSuccess } from "@/lib/notices";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { customersQuery, settingsQuery } from "../queries";

export function ReportSettings() {
  const { t } = useTranslation();
  const cache = useQueryClient();
  // The mutation's own state comes a moment after the click, in which the box would spring back.
  const [ticked, setTicked] = useState<Schemas["ReportSettingsChanges"]>({});
  const save = useMutation({
    mutationFn: (changes: Schemas["ReportSettingsChanges"]) =>
      body(api.PATCH("/api/v1/site/report_settings/", { body: changes })),
    onSuccess(saved) {
      cache.setQueryData(settingsQuery.queryKey, saved);
      noticeSuccess(t("reporting.settingsSaved"));
    },
    onError: () => setTicked({}),
  });
  return (
    <Card title={t("reporting.settings")}>
      <Stack>
        <Loaded query={useQuery(settingsQuery)}>
          {(settings) =>
            (["report_sign_off", "show_report_on_pdf"] as const).map((key) => (
              <Checkbox
                key={key}
                label={t(`reporting.setting.${key}`)}
                description={key === "report_sign_off" && t("reporting.signOffHint")}
                checked={ticked[key] ?? settings[key]}
                onChange={({ currentTarget: { checked } }) => {
                  setTicked({ ...ticked, [key]: checked });
                  save.mutate({ [key]: checked });
                }}
              />
            ))
          }
        </Loaded>
        <Input.Wrapper label={t("reporting.customers")} labelElement="div" description={t("reporting.customersHint")}>
          <Loaded query={useQuery(customersQuery)}>
            {(customers) =>
              customers.map(({ id, name, slug }) => (
                <Group key={id} mt={6} gap="xs">
                  <Text fw={600}>{name}</Text>
                  <Text c="dimmed">{slug}</Text>
                </Group>
              ))
            }
          </Loaded>
        </Input.Wrapper>
        <NewCustomer />
      </Stack>
    </Card>
  );
}

export function NewCustomer() {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const required = (limit: number) => (text: string) => (text.trim() ? atMost(limit)(text) : t("common.required"));
  const form = useForm({
    initialValues: { name: "", username: "" },
    validate: { name: required(120), username: required(150) },
  });
  const add = useMutation({
    mutationFn: (customer: Schemas["ReportNewCustomer"]) => body(api.POST("/api/v1/customers/", { body: customer })),
    onSuccess() {
      form.reset();
      return Promise.all([cache.invalidateQueries(customersQuery), cache.invalidateQueries({ queryKey: ["sites"] })]);
    },
  });
  return (
    <>
      {add.data && (
        <Notice tone="accent">
          {t("reporting.customerAdded", { user: add.data.username, password: add.data.password })}
        </Notice>
      )}
      <form onSubmit={form.onSubmit((customer) => add.mutate(customer))}>
        <Group gap="xs" align="flex-start">
          <TextInput flex={1} label={t("reporting.customerName")} {...form.getInputProps("name")} />
          <TextInput flex={1} label={t("reporting.customerUser")} {...form.getInputProps("username")} />
          <Button type="submit" variant="default" mt={23} loading={add.isPending}>
            {t("reporting.addCustomer")}
          </Button>
        </Group>
      </form>
    </>
  );
}
