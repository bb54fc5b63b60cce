import { useDebouncedValue } from "@mantine/hooks";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { withoutUnknown } from "@/features/filter/conditions";
import type { FieldInfo } from "@/features/filter/queries";
import { errorText } from "@/lib/i18n";
import { filterOf, ownFilters } from "../choices";
import { countsQuery, type Filter, judgedKey, totalQuery, variantsQuery } from "../queries";
import { ConditionChips } from "./ConditionChips";
import type { FilterProps } from "./FilterBar";

/** The small variants' filters on any field, with a live count while they are edited. */
export function MoreFilters({ fields, analysis, choices, onChange }: FilterProps & { fields: FieldInfo[] }) {
  const cache = useQueryClient();
  const chips = { ...choices, where: [] };
  return (
    <ConditionChips
      fields={fields}
      filters={choices.where}
      others={ownFilters(chips)}
      callingPercent={analysis.analysis_parameters.freebayes_threshold}
      counter={{
        key: [...judgedKey(analysis), "choices", filterOf(chips)],
        count: (field) => cache.fetchQuery(countsQuery(analysis, field, filterOf(chips))),
      }}
      preview={(where) => (
        <LiveCount
          analysis={analysis}
          filter={filterOf({ ...choices, where })}
          strict={filterOf({ ...choices, where: where.map(withoutUnknown) })}
        />
      )}
      onApply={(where) => onChange({ where })}
    />
  );
}

function useCount(analysis: FilterProps["analysis"], filter: Filter) {
  const [settled] = useDebouncedValue(JSON.stringify(filter), 150);
  return useQuery(variantsQuery(analysis, { filter: JSON.parse(settled), fields: ["pos"], pagesize: 1 }));
}

/** `strict` is the filter without the variants that the window's conditions keep as unknown. */
function LiveCount({ analysis, filter, strict }: Pick<FilterProps, "analysis"> & { filter: Filter; strict: Filter }) {
  const { t } = useTranslation();
  const { data, error } = useCount(analysis, filter);
  const known = useCount(analysis, strict).data?.count;
  const total = useQuery(totalQuery(analysis)).data;
  if (error) return errorText(error);
  if (!data || total === undefined) return null;
  const unknown = data.count - (known ?? data.count);
  const kept = unknown > 0 ? `, ${t("filter.keptUnknown", { unknown })}` : "";
  return t("filter.countOf", { count: total, shown: data.count }) + kept;
}
