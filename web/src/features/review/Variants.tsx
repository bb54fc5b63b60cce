import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { WithheldNotice } from "@/features/classification/SecondaryFindings";
import { FamilyBar } from "@/features/family/FamilyBar";
import { multisamplesQuery } from "@/features/family/queries";
import { allOf, conditionsIn, isOccurrence, isSame } from "@/features/filter/conditions";
import {
  type AnalysisType,
  type FieldInfo,
  type FilterSet,
  fieldsQuery,
  filterSetsQuery,
} from "@/features/filter/queries";
import { SetMenu } from "@/features/filter/SetMenu";
import { isTumour } from "@/features/oncology/queries";
import { TumourBar } from "@/features/oncology/TumourType";
import { WhyMissing } from "@/features/variant/missing/WhyMissing";
import { useAddress } from "@/lib/address";
import type { Schemas } from "@/lib/api/client";
import { Loaded } from "@/ui/Loaded";
import { filterOf, NO_CHOICES, ownFilters } from "./choices";
import { Drawer } from "./drawer/Drawer";
import { BlindSpots } from "./filters/BlindSpots";
import { FilterBar } from "./filters/FilterBar";
import { FunnelButton } from "./filters/FunnelButton";
import { ReportedSets } from "./filters/ReportedSets";
import { useSteps } from "./filters/steps";
import { useFiltering } from "./filters/useFiltering";
import { openingQuery } from "./queries";
import { Leads } from "./ranking/Leads";
import { useColumns } from "./table/columns";
import { FrequencyStatus } from "./table/FrequencyStatus";
import { Sheet } from "./table/Sheet";
import classes from "./Variants.module.css";

export function Variants({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const type = analysis.sample_type as AnalysisType;
  const queries = {
    opening: useQuery(openingQuery(analysis)),
    fields: useQuery(fieldsQuery),
    sets: useQuery(filterSetsQuery(type)),
  };
  return (
    <Loaded query={queries.opening}>
      {(opening) => (
        <Loaded query={queries.fields}>
          {(fields) => (
            <Loaded query={queries.sets} failure={t("filterSet.fetchError")}>
              {(sets) => <Workbench {...{ analysis, type, opening, fields, sets }} />}
            </Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

interface Props {
  analysis: Analysis;
  type: AnalysisType;
  opening: Schemas["ReviewOpening"];
  fields: FieldInfo[];
  sets: FilterSet[];
}

/** The filters, the table and the drawer. All their state is in the address. */
function Workbench({ analysis, type, opening, fields, sets }: Props) {
  const [params, change] = useAddress();
  const { choices, onChange, applied, onApply } = useFiltering(opening, sets);
  const filterProps = { analysis, choices, onChange };
  const steps = useSteps(analysis, choices);
  const current = params.get("variant");
  const multisample = useQuery(multisamplesQuery(analysis)).data?.find(({ in_force }) => in_force);
  const columns = useColumns(fields, multisample?.type ?? (isTumour(analysis) ? "tumour" : "alone"));
  const [filter, own] = [filterOf(choices), allOf(ownFilters(choices))];
  const inForce = applied && isSame(applied.filter, own) ? applied : undefined;
  // An export names a set only if it is given as one.
  const exported = inForce
    ? {
        filter: filterOf({ ...NO_CHOICES, opening, all: choices.all }),
        filter_id: inForce.id,
        filter_version: inForce.version,
      }
    : { filter };
  const used = [...columns.asked, ...conditionsIn(filter).map(({ field }) => field)];
  return (
    <div className={classes.variants}>
      <WithheldNotice analysis={analysis} />
      {isTumour(analysis) && <TumourBar analysis={analysis} />}
      <Leads analysis={analysis} />
      <FamilyBar {...filterProps} multisample={multisample} />
      <FilterBar {...filterProps} fields={fields}>
        <SetMenu {...{ type, sets, applied, onApply }} filter={own}>
          <ReportedSets analysis={analysis} inForce={inForce} />
        </SetMenu>
      </FilterBar>
      <BlindSpots {...filterProps} />
      {used.some(isOccurrence) && <FrequencyStatus analysis={analysis} community={used.includes("community_freq")} />}
      <div className={classes.split}>
        <Sheet {...{ analysis, columns, filter, exported }} onShowAll={() => onChange(NO_CHOICES)}>
          <FunnelButton analysis={analysis} steps={steps} />
          <WhyMissing analysis={analysis} steps={steps} />
        </Sheet>
        {current && <Drawer analysis={analysis} hash={current} onClose={() => change({ variant: undefined })} />}
      </div>
    </div>
  );
}
