import { Button, Group, NativeSelect, Radio, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { saveFile } from "@/lib/download";
import { errorText } from "@/lib/i18n";
import { Notice } from "@/ui/Notice";
import { Window } from "@/ui/Window";
import { exportsQuery } from "../queries";

const FORMATS = ["xlsx", "tsv", "csv", "vcf"] as const;
const TABLES = [
  "called_variants",
  "structural_variants",
  "germline_copy_number_variants",
  "somatic_copy_number_variants",
  "repeat_variants",
  "somatic_dna_fusion_variants",
  "somatic_rna_fusion_variants",
  "targeted_caller",
] as const;

export type Chosen = Pick<
  Schemas["ReviewExportRequest"],
  "filter" | "filter_id" | "filter_version" | "run_filter" | "overlap_percentage"
>;

interface Props {
  analysis: Analysis;
  /** The table that the filter, the order and the columns are of. It is that of small variants if none is given. */
  own?: (typeof TABLES)[number];
  chosen: Chosen;
  /** The number of variants that the filter chooses. */
  count?: number;
  sorting: string[];
  /** The table's columns. */
  fields: string[];
  onClose: () => void;
}

export function ExportWindow({ analysis, own = "called_variants", chosen, count, sorting, fields, onClose }: Props) {
  const { t } = useTranslation();
  const others = useQuery(exportsQuery(analysis));
  const tables = TABLES.filter((name) => name === "called_variants" || name === own || others.data?.includes(name));
  const [table, setTable] = useState(own);
  const [format, setFormat] = useState<(typeof FORMATS)[number]>("xlsx");
  const [columns, setColumns] = useState("all");
  const shaped = table === own;
  // Closing the window ends the export, or takes it out of the server's queue.
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  const download = useMutation({
    meta: { showsErrors: true },
    async mutationFn() {
      const shown = columns === "shown" ? [...new Set([...fields, "variant_id"])] : undefined;
      const rows = shaped && { ...chosen, sorting, extra: { fields: shown } };
      const request = { annotation_tag: analysis.annotation_tag, output_format: format, ...rows };
      running.current = new AbortController();
      const file = await body(
        api.POST(`/api/v1/analyses/{hash}/${table}/export/`, {
          params: below(analysis),
          body: request,
          parseAs: "blob",
          signal: running.current.signal,
        }),
      );
      saveFile(file, `${analysis.sample_name}-${table}.${format}`);
    },
    onSuccess: onClose,
  });
  const error = download.error ?? others.error;
  return (
    <Window title={t("export.title")} size={460} onClose={onClose}>
      <Stack>
        {tables.length > 1 && (
          <NativeSelect
            label={t("export.table")}
            data={tables.map((value) => ({ value, label: t(`exportTable.${value}`) }))}
            value={table}
            onChange={(event) => setTable(tables[event.currentTarget.selectedIndex] ?? "called_variants")}
          />
        )}
        <Radio.Group label={t("export.format")} value={format} onChange={setFormat}>
          <Group mt={6}>
            {FORMATS.map((name) => (
              <Radio key={name} value={name} label={name.toUpperCase()} data-autofocus={name === "xlsx" || undefined} />
            ))}
          </Group>
        </Radio.Group>
        {shaped && (
          <Radio.Group label={t("table.columns")} value={columns} onChange={setColumns}>
            <Group mt={6}>
              <Radio value="all" label={t("export.allColumns")} />
              <Radio value="shown" label={t("export.shownColumns")} />
            </Group>
          </Radio.Group>
        )}
        <Text c="dimmed">{shaped ? count !== undefined && t("export.rows", { count }) : t("export.everyCall")}</Text>
        {error && <Notice tone="danger">{errorText(error)}</Notice>}
        <Group justify="flex-end">
          <Button variant="default" onClick={onClose}>
            {t("common.cancel")}
          </Button>
          <Button loading={download.isPending} onClick={() => download.mutate()}>
            {t("export.download")}
          </Button>
        </Group>
      </Stack>
    </Window>
  );
}
