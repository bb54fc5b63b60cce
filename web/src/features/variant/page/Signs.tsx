import { Group, Spoiler, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { wording } from "@/features/phenotype/queries";
import { Section } from "@/features/review/drawer/Section";
import { api, body } from "@/lib/api/client";
import { errorText } from "@/lib/i18n";
import { Tag } from "@/ui/Tag";
import { type Named, subjectOf } from "../queries";

/** The signs of the gene's diseases, the most widely shared first. */
export function Signs({ named }: { named: Named }) {
  const { t } = useTranslation();
  const params = { path: { variant_hash: named.variant_hash }, query: { ...subjectOf(named), ...wording() } };
  const { data, error } = useQuery({
    queryKey: ["variant phenotypes", params],
    queryFn: () => body(api.GET("/api/v1/variants/{variant_hash}/phenotypes/", { params })),
  });
  if (!error && !data?.length) return null;
  return (
    <Section title={t("variantPage.signs")}>
      {error && <Text c="dimmed">{errorText(error)}</Text>}
      <Spoiler maxHeight={72} showLabel={t("common.showAll")} hideLabel={t("common.showLess")}>
        <Group gap={4}>
          {data?.map(({ termId, name }) => (
            <Tag key={termId} title={termId}>
              {name}
            </Tag>
          ))}
        </Group>
      </Spoiler>
    </Section>
  );
}
