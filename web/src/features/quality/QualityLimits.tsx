import { NumberInput, Title } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Fragment, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { FormCard } from "@/ui/FormCard";
import { Loaded } from "@/ui/Loaded";
import { limitsQuery } from "./queries";

type Limits = Schemas["QualityLimits"];
type Bound = keyof Schemas["QualityBounds"];

const HIGHEST: [Bound, number][] = [
  ["min_average_depth", 100_000],
  ["min_coverage_c1x", 100],
  ["min_on_target", 100],
  ["min_q30", 100],
  ["min_mapped", 100],
  ["max_duplicates", 100],
  ["min_insert_size", 100_000],
  ["max_contamination", 100],
  ["min_ti_tv", 100],
  ["max_ti_tv", 100],
];
const FAMILIES = ["germline_quality", "somatic_quality"] as const;

export function QualityLimits() {
  return <Loaded query={useQuery(limitsQuery)}>{(limits) => <Form limits={limits} />}</Loaded>;
}

function Form({ limits }: { limits: Limits }) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const [values, setValues] = useState(limits);
  const save = useMutation({
    mutationFn: () => body(api.PUT("/api/v1/site/quality_limits/", { body: values })),
    onSuccess(saved) {
      cache.setQueryData(limitsQuery.queryKey, saved);
      cache.removeQueries({ queryKey: ["analysis"] });
      noticeSuccess(t("settings.siteSaved"));
    },
  });
  return (
    <FormCard
      title={t("quality.limits")}
      hint={t("quality.limitsHint")}
      saving={save.isPending}
      wide
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      {FAMILIES.map((family) => (
        <Fragment key={family}>
          <Title order={3} style={{ gridColumn: "1 / -1" }}>
            {t(`quality.family.${family}`)}
          </Title>
          {HIGHEST.filter(([bound]) => family === "germline_quality" || bound !== "max_contamination").map(
            ([bound, max]) => (
              <NumberInput
                key={bound}
                style={{ alignSelf: "end" }}
                label={t(`quality.bound.${bound}`)}
                min={0}
                max={max}
                allowDecimal={max <= 100} // or 1,000 would be 1
                hideControls
                defaultValue={values[family][bound] ?? ""}
                onChange={(value) =>
                  setValues((old) => ({
                    ...old,
                    [family]: { ...old[family], [bound]: value === "" ? null : Number(value) },
                  }))
                }
              />
            ),
          )}
        </Fragment>
      ))}
    </FormCard>
  );
}
