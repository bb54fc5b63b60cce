import {
  Anchor,
  Button,
  Checkbox,
  Fieldset,
  Group,
  NativeSelect,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { Navigate } from "react-router";
import { releasesQuery } from "@/features/site/queries";
import type { Schemas } from "@/lib/api/client";
import { isRefusal } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { noticeSuccess } from "@/lib/notices";
import { runPath } from "@/lib/paths";
import { Card } from "@/ui/Card";
import { Notice } from "@/ui/Notice";
import { Attachments } from "./Attachments";
import { CancelUpload } from "./CancelUpload";
import { FileDrop } from "./FileDrop";
import { ParameterFields } from "./ParameterFields";
import type { Entry } from "./plan";
import { RunFields } from "./RunFields";
import { nameOnServer } from "./transfer";
import classes from "./UploadForm.module.css";
import { type Offer, useChoices } from "./useChoices";
import { useFiles } from "./useFiles";
import { casesOf, useTables } from "./useTables";
import { useUpload } from "./useUpload";

const SHEET = /(sample.?sheet|fastq_list).*\.csv$/i;
/** Nobody expects these in an analysis, so leaving them out needs no confirmation. */
const HARMLESS = ["companion", "index_read", "unassigned", "by_hand"];

export function UploadForm({ offer, resumed }: { offer: Offer; resumed?: Schemas["UploadProgress"] }) {
  const { t } = useTranslation();
  const { upload, buckets } = offer;
  const choices = useChoices(offer, resumed);
  const tables = useTables();
  const { progress, sending, step, committed, cancel } = useUpload(resumed?.id);
  const files = useFiles({
    upload,
    assembly: choices.assembly,
    sheet: tables.sheet.data?.sheet,
    hasFailed: (file) => progress.get(file)?.phase === "failed",
    takeCases(file) {
      const free = !tables.cases.file || tables.cases.file.name === file.name;
      if (free) {
        tables.cases.choose(file);
        noticeSuccess(t("upload.tookCases", { name: file.name }));
      }
      return free;
    },
  });
  const [bucket, setBucket] = useState<{ bucket_name: string; base_path: string }>();
  const [tries, setTries] = useState(0);
  const [confirmed, setConfirmed] = useState("");
  const hasSynthetic = useQuery(releasesQuery).data?.some((release) => release.synthetic);
  const form = useRef<HTMLDivElement>(null);
  const busy = sending.isPending;
  const tried = tries > 0;
  useEffect(() => {
    // The button stays in view, so what stopped it may be far off.
    if (tries > 0 && !busy)
      form.current?.querySelector("[aria-invalid=true], [role=alert]")?.scrollIntoView({ block: "center" });
  }, [tries, busy]);
  if (sending.data?.run) return <Navigate to={runPath(sending.data.run)} replace />;
  if (sending.data?.cancelled && resumed) return <Navigate to="/upload" replace />;

  const rows = files.rows.filter((row) => !row.leftOut);
  const samples = [...new Set(rows.flatMap((row) => row.samples.map(({ name }) => name)))];
  const cases = casesOf(tables, bucket ? undefined : samples);
  const chosen = new Set(files.entries.map(({ file }) => nameOnServer(file.name)));
  const absent = (resumed?.files ?? []).map(({ file_name }) => file_name).filter((name) => !chosen.has(name));
  const doubts = bucket
    ? ""
    : [
        ...files.rows
          .filter((row) => row.doubt || (row.leftOut && !HARMLESS.includes(row.leftOut)))
          .map(({ file }) => file.name),
        ...files.missing,
        ...absent,
        // A row without a sample, beside a sample without a row, may be a misspelt name.
        ...(cases.undescribed.length > 0 ? cases.unused : []),
      ].join();

  function obstacle() {
    const unusable = [tables.cases, tables.sheet, tables.pedigree].some(({ usable }) => !usable);
    const badCnv = !tables.cnv.usable && rows.some(({ file }) => file === tables.cnv.file);
    const badFiles = !bucket && (badCnv || files.problems.length > 0 || rows.some((row) => row.problem));
    if (!choices.request || unusable || badFiles || cases.taken.length + cases.disputed.length > 0)
      return t("upload.mend");
    if (!bucket && samples.length === 0)
      return t(upload.reads ? "problem.no_reads_error" : "problem.no_small_variant_file_error");
    return doubts && confirmed !== doubts ? t("upload.confirmFirst") : undefined;
  }

  function start() {
    setTries(tries + 1);
    if (choices.request && !obstacle())
      sending.mutate({ request: choices.request, rows: bucket ? [] : rows, cases: cases.used, bucket });
  }

  function take(dropped: File[]) {
    const sheet = upload.reads ? dropped.find(({ name }) => SHEET.test(name)) : undefined;
    if (sheet) tables.sheet.choose(sheet);
    const entry = (file: File): Entry => {
      const role = resumed?.files.find(({ file_name }) => file_name === nameOnServer(file.name))?.role;
      return { file, role: role === "hotspots" || role === "cnv_table" ? role : undefined };
    };
    files.add(dropped.filter((file) => file !== sheet).map(entry));
  }

  const source = buckets.length > 0 && !resumed && (
    <SegmentedControl
      size="xs"
      aria-label={t("upload.source")}
      disabled={busy}
      data={[
        { value: "local", label: t("upload.local") },
        { value: "bucket", label: t("upload.bucket") },
      ]}
      onChange={(value) =>
        setBucket(value === "bucket" ? { bucket_name: buckets[0]?.name ?? "", base_path: "" } : undefined)
      }
    />
  );
  const example = hasSynthetic && upload.type === "germline_vcf" && (
    <Anchor href="/api/v1/example_vcf/" download>
      {t("upload.example")}
    </Anchor>
  );
  const partly = sending.isSuccess && !sending.data.cancelled && rows.some(({ file }) => progress.get(file)?.error);
  const failedAt = isRefusal(sending.error) ? "" : `${t(`upload.failedAt.${step}`)} `;
  const failure = (tried && !busy && obstacle()) || (sending.isError && failedAt + errorText(sending.error));
  return (
    <Stack ref={form}>
      {absent.length > 0 && <Notice tone="accent">{t("upload.chooseAgain", { names: absent.join(", ") })}</Notice>}
      <Fieldset m={0} variant="unstyled" disabled={busy || !!resumed}>
        <RunFields offer={offer} choices={choices} tried={tried} />
      </Fieldset>
      <Card
        title={t("upload.files")}
        actions={
          <Group>
            {example}
            {source}
          </Group>
        }
      >
        {bucket ? (
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xl">
            <NativeSelect
              label={t("upload.bucketName")}
              description={t("upload.bucketHint")}
              data={buckets.map(({ name }) => name)}
              disabled={busy}
              value={bucket.bucket_name}
              onChange={({ target }) => setBucket({ ...bucket, bucket_name: target.value })}
            />
            <TextInput
              label={t("upload.basePath")}
              description={t("upload.basePathHint")}
              disabled={busy}
              value={bucket.base_path}
              onChange={({ target }) => setBucket({ ...bucket, base_path: target.value })}
            />
          </SimpleGrid>
        ) : (
          <FileDrop offer={offer} files={files} progress={progress} busy={busy} onDrop={take} />
        )}
      </Card>
      <Fieldset m={0} variant="unstyled" disabled={busy}>
        <Attachments tables={tables} cases={cases} files={bucket ? undefined : files} reads={upload.reads} />
      </Fieldset>
      <Fieldset m={0} variant="unstyled" disabled={busy || !!resumed}>
        <ParameterFields offer={offer} choices={choices} />
      </Fieldset>
      <Stack gap="xs" className={classes.bar}>
        {failure && <Notice tone="danger">{failure}</Notice>}
        {partly && <Notice tone="warning">{t("upload.partly")}</Notice>}
        <Group gap="xs">
          <Text c="dimmed" mr="auto">
            {busy
              ? t(bucket ? "upload.importing" : "upload.stay")
              : samples.length > 0 && !bucket && t("upload.sampleCount", { count: samples.length })}
          </Text>
          {doubts && !busy && files.rows.length > 0 && (
            <Checkbox
              mr="sm"
              label={t("upload.confirm")}
              checked={confirmed === doubts}
              onChange={({ target }) => setConfirmed(target.checked ? doubts : "")}
            />
          )}
          {busy && !committed && <CancelUpload onCancel={cancel} />}
          <Button
            loading={busy}
            disabled={bucket ? !bucket.base_path.trim() : !files.settled || files.rows.length === 0}
            onClick={start}
          >
            {t(resumed ? "upload.resume" : "upload.start")}
          </Button>
        </Group>
      </Stack>
    </Stack>
  );
}
