import { SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { useAddress } from "@/lib/address";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { useCoverageColumns } from "./columns";
import { GenePlot } from "./GenePlot";
import { Proof } from "./Proof";
import classes from "./quality.module.css";
import { type Quality, qualityQuery } from "./queries";
import { NO_SELECTION, Rows } from "./Rows";

const TABLES = ["gene_coverage", "exon_coverage", "pcr_coverage", "coverage_gaps", "uncallable_sites"] as const;

export default function CoverageTab({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(qualityQuery(analysis))}>
      {(quality) => (
        <div className={classes.tab}>
          {quality.depth_source === "none" && <Notice tone="accent">{t("coverage.noDepths")}</Notice>}
          <Proof analysis={analysis} />
          {quality.depth_source !== "none" && <Tables {...{ analysis, quality }} />}
        </div>
      )}
    </Loaded>
  );
}

function Tables({ analysis, quality }: { analysis: Analysis; quality: Quality }) {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const columns = useCoverageColumns(analysis, quality);
  const tables = TABLES.filter((name) => name !== "pcr_coverage" || quality.amplicons > 0);
  const table = tables.find((name) => name === params.get("of")) ?? "gene_coverage";
  const gene = params.get("gene");
  const regions = { gene_coverage: columns.genes, exon_coverage: columns.exons, pcr_coverage: columns.amplicons };
  return (
    <>
      {gene && <GenePlot {...{ analysis, quality, gene }} onClose={() => change({ gene: undefined })} />}
      <SegmentedControl
        style={{ alignSelf: "start", flex: "none" }}
        aria-label={t("coverage.title")}
        data={tables.map((value) => ({ value, label: t(`coverage.table.${value}`) }))}
        value={table}
        onChange={(of) => change({ ...NO_SELECTION, of })}
      />
      {table === "coverage_gaps" ? (
        <Rows key={table} {...{ analysis, table }} columns={columns.gaps} />
      ) : table === "uncallable_sites" ? (
        <Rows key={table} {...{ analysis, table }} columns={columns.sites} />
      ) : (
        <Rows
          key={table}
          {...{ analysis, table }}
          columns={regions[table]}
          opening={table === "gene_coverage" ? "-uncallable_bases" : undefined}
          incomplete={t("coverage.onlyIncomplete")}
        />
      )}
    </>
  );
}
