import { Anchor, Button, Group, Radio, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { isNotEmpty, useForm } from "@mantine/form";
import { IconCloudUpload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, Navigate } from "react-router";
import { ASSEMBLIES, releasesQuery } from "@/features/site/queries";
import { ReferenceBanner } from "@/features/site/ReferenceBanner";
import { errorText } from "@/lib/i18n";
import { runPath } from "@/lib/paths";
import { useSite } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Notice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { CancelUpload } from "./CancelUpload";
import { FileRow } from "./FileRow";
import { useUpload } from "./useUpload";

const RUN_NAME = /^[A-Za-z0-9_ -]{8,100}$/;

export default function VcfUploadPage() {
  const { t } = useTranslation();
  const { items, run, sending, add, remove, cancel } = useUpload();
  const hasSynthetic = useQuery(releasesQuery).data?.some((release) => release.synthetic);
  const form = useForm({
    initialValues: { run_name: "", genome_version: useSite().genome_version },
    validate: {
      run_name: (name) => (RUN_NAME.test(name.trim()) ? null : t("problem.invalid_run_name_error")),
      genome_version: isNotEmpty(t("upload.chooseAssembly")),
    },
  });
  const submit = form.onSubmit(({ run_name, genome_version }) => {
    if (genome_version) sending.mutate({ run_name, genome_version, analysis_type: "germline_vcf" });
  });
  const busy = sending.isPending;
  const settled = busy || run !== undefined;
  if (run && !busy && items.every((item) => item.phase === "completed")) return <Navigate to={runPath(run)} replace />;

  const title = t("analysisType.germline_vcf");
  return (
    <Page
      trail={[{ label: t("route.upload"), to: "/upload" }, { label: title }]}
      title={t("route.uploadGermlineVcf")}
      width="narrow"
    >
      <ReferenceBanner />
      <form onSubmit={submit}>
        <Stack>
          <Card title={t("analysis.run")}>
            <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xl">
              <TextInput
                label={t("upload.runName")}
                description={t("upload.runNameHint")}
                disabled={settled}
                autoComplete="off"
                {...form.getInputProps("run_name")}
              />
              <Radio.Group
                label={t("upload.assembly")}
                description={t("upload.assemblyHint")}
                {...form.getInputProps("genome_version")}
              >
                <Group mt={5} mih={36} gap="lg">
                  {ASSEMBLIES.map(({ genomeVersion }) => (
                    <Radio
                      key={genomeVersion}
                      value={genomeVersion}
                      label={t(`genome.${genomeVersion}`)}
                      disabled={settled}
                    />
                  ))}
                </Group>
              </Radio.Group>
            </SimpleGrid>
          </Card>
          <Card
            title={t("upload.files")}
            actions={
              hasSynthetic && (
                <Anchor href="/api/v1/example_vcf/" download>
                  {t("upload.example")}
                </Anchor>
              )
            }
          >
            <Dropzone
              onDrop={add}
              disabled={busy}
              useFsAccessApi={false}
              inputProps={{ "aria-label": t("upload.files") }}
              bg="var(--raised)"
            >
              <Stack align="center" gap={2} py="md" ta="center">
                <IconCloudUpload size={28} color="var(--accent)" aria-hidden />
                <Text fw={550}>{t("upload.drop")}</Text>
                <Text c="dimmed" size="xs">
                  {t("upload.dropHint")}
                </Text>
              </Stack>
            </Dropzone>
            {items.length > 0 && (
              <Stack component="ul" gap="xs" mt="md" mb={0} p={0}>
                {items.map((item) => (
                  <FileRow key={item.file.name} item={item} onRemove={busy ? undefined : () => remove(item.file)} />
                ))}
              </Stack>
            )}
          </Card>
          {sending.isError && <Notice tone="danger">{errorText(sending.error)}</Notice>}
          {run && !busy && (
            <Notice
              tone="accent"
              action={
                <Button component={Link} to={runPath(run)} size="xs" variant="default">
                  {t("upload.openRun")}
                </Button>
              }
            >
              {t("upload.partly")}
            </Notice>
          )}
          <Group justify="flex-end" gap="xs">
            {busy && (
              <Text c="dimmed" mr="auto">
                {t("upload.stay")}
              </Text>
            )}
            {busy && <CancelUpload onCancel={cancel} />}
            <Button type="submit" loading={busy} disabled={items.length === 0}>
              {t("upload.start")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Page>
  );
}
