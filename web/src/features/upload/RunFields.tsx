import { Group, NativeSelect, Radio, SimpleGrid, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { machineOptions } from "@/features/site/machines";
import { ASSEMBLIES } from "@/features/site/queries";
import { Card } from "@/ui/Card";
import type { Choices, Offer } from "./useChoices";

const bySlug = (items: { slug: string; name: string }[]) =>
  items.map(({ slug, name }) => ({ value: slug, label: name }));

export function RunFields({ offer, choices, tried }: { offer: Offer; choices: Choices; tried: boolean }) {
  const { t } = useTranslation();
  const { run, setRun, errors } = choices;
  const select = (
    name: "machine" | "kit" | "geneset" | "provider",
    data: (string | { value: string; label: string })[],
    hint?: string,
  ) => (
    <NativeSelect
      label={t(`upload.${name}`)}
      description={hint}
      inputWrapperOrder={["label", "input", "description"]}
      data={data}
      value={run[name]}
      onChange={({ target }) => setRun({ [name]: target.value })}
    />
  );
  return (
    <Card title={t("analysis.run")}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xl" verticalSpacing="md">
        <TextInput
          label={t("upload.runName")}
          description={t("upload.runNameHint")}
          autoComplete="off"
          value={run.run_name}
          error={tried && errors.run_name}
          onChange={({ target }) => setRun({ run_name: target.value })}
        />
        <Radio.Group
          label={t("upload.assembly")}
          description={t("upload.assemblyHint")}
          value={run.genome_version}
          error={tried && errors.genome_version}
          onChange={(genome_version) => setRun({ genome_version })}
        >
          <Group mt={5} mih={36} gap="lg">
            {ASSEMBLIES.map(({ genomeVersion }) => (
              <Radio key={genomeVersion} value={genomeVersion} label={t(`genome.${genomeVersion}`)} />
            ))}
          </Group>
        </Radio.Group>
        {select("machine", machineOptions(offer.machines))}
        {select(
          "kit",
          [...(offer.upload.reads ? [{ value: "", label: t("upload.noKit") }] : []), ...bySlug(choices.kits)],
          offer.upload.reads && choices.kits.length === 0 ? t("upload.kitMissing") : undefined,
        )}
        {select("geneset", offer.options.genesets)}
        {select("provider", bySlug(offer.providers))}
      </SimpleGrid>
    </Card>
  );
}
