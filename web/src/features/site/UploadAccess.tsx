import { Button, Checkbox, Group, MultiSelect, NumberInput, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { FormCard } from "@/ui/FormCard";
import { Loaded } from "@/ui/Loaded";

const GIB = 2 ** 30;

/** Who may upload, in the whole installation. */
export function UploadAccess() {
  const query = useQuery({
    queryKey: ["uploadAccess"],
    queryFn: () => body(api.GET("/api/v1/upload_access/")),
    gcTime: 0,
  });
  return <Loaded query={query}>{(access) => <Form access={access} />}</Loaded>;
}

function Form({ access }: { access: Schemas["SiteAccess"] }) {
  const { t } = useTranslation();
  const form = useForm({
    initialValues: { ...access, max_vcf_size: access.max_vcf_size / GIB },
    validate: {
      max_vcf_size: (size) => (size >= 2 ** -10 && size <= 64 ? null : t("parameter.range", { min: 0.001, max: 64 })),
    },
  });
  const save = useMutation({
    mutationFn: (values: typeof form.values) =>
      api.PATCH("/api/v1/upload_access/", { body: { ...values, max_vcf_size: Math.round(values.max_vcf_size * GIB) } }),
    onSuccess: () => noticeSuccess(t("access.saved")),
  });
  const [name, setName] = useState("");
  const { providers, sites } = form.values;
  const flag = (label: string, path: string) => (
    <Checkbox label={label} {...form.getInputProps(path, { type: "checkbox" })} />
  );
  function addProvider() {
    let number = providers.length + 1;
    while (providers.some(({ slug }) => slug === `provider-${number}`)) number++;
    form.insertListItem("providers", {
      slug: `provider-${number}`,
      name: name.trim(),
      uploads_closed: false,
      access_closed: false,
      somatic_enabled: true,
    });
    setName("");
  }
  return (
    <FormCard
      title={t("access.title")}
      hint={t("access.hint")}
      saving={save.isPending}
      onSubmit={form.onSubmit((values) => save.mutate(values))}
    >
      <Stack gap="xs" justify="end">
        {flag(t("access.maintenance"), "maintenance")}
        {flag(t("access.somaticClosed"), "somatic_closed")}
      </Stack>
      <NumberInput label={t("access.maxSize")} hideControls {...form.getInputProps("max_vcf_size")} />
      <Stack gap="md">
        {providers.map((provider, i) => (
          <Stack key={provider.slug} gap="xs" role="group" aria-label={provider.name}>
            <Text fw={550}>{t("access.provider", { name: provider.name })}</Text>
            <TextInput
              label={t("sites.providerName")}
              maxLength={120}
              required
              withAsterisk={false}
              {...form.getInputProps(`providers.${i}.name`)}
            />
            {flag(t("sites.accessClosed"), `providers.${i}.access_closed`)}
            {flag(t("access.closed"), `providers.${i}.uploads_closed`)}
            {flag(t("access.somatic"), `providers.${i}.somatic_enabled`)}
          </Stack>
        ))}
        <Group gap="xs" align="end" wrap="nowrap">
          <TextInput
            label={t("access.newProvider")}
            flex={1}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <Button variant="default" disabled={!name.trim()} onClick={addProvider}>
            {t("access.add")}
          </Button>
        </Group>
      </Stack>
      <Stack gap="md">
        {sites.map((site, i) => (
          <Stack key={site.slug} gap="xs" role="group" aria-label={site.name}>
            <MultiSelect
              label={t("access.providersOf", { name: site.name })}
              data={providers.map((provider) => ({ value: provider.slug, label: provider.name }))}
              {...form.getInputProps(`sites.${i}.providers`)}
            />
            {flag(t("access.closed"), `sites.${i}.uploads_closed`)}
          </Stack>
        ))}
      </Stack>
    </FormCard>
  );
}
