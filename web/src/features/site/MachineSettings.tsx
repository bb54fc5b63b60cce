import { Checkbox, NativeSelect } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { siteQuery, useSite } from "@/lib/session";
import { FormCard } from "@/ui/FormCard";
import { Loaded } from "@/ui/Loaded";
import { type Draft, errorsIn, numbersOf, THRESHOLDS } from "./calling";
import { machineOptions } from "./machines";
import { NumberFields } from "./NumberFields";
import { machinesQuery, optionsQuery } from "./queries";

/** The thresholds that uploads from each kind of machine start with. */
export function MachineSettings() {
  const ranges = useQuery(optionsQuery).data?.ranges ?? {};
  return <Loaded query={useQuery(machinesQuery)}>{(machines) => <Form machines={machines} ranges={ranges} />}</Loaded>;
}

function Form({
  machines,
  ranges,
}: {
  machines: Schemas["SiteMachine"][];
  ranges: Schemas["UploadOptions"]["ranges"];
}) {
  const { t } = useTranslation();
  const site = useSite();
  const cache = useQueryClient();
  const [general, setGeneral] = useState({
    machine: site.machine,
    filter_non_passed_variants: site.filter_non_passed_variants,
  });
  const [shown, setShown] = useState<string>(site.machine);
  const [drafts, setDrafts] = useState<Record<string, Draft>>({});
  const draftOf = (kind: string): Draft => ({
    ...machines.find(({ slug }) => slug === kind)?.settings,
    ...drafts[kind],
  });
  const errorsOf = (kind: string) => errorsIn(draftOf(kind), ranges, false);
  const change = (fields: Draft) => setDrafts((all) => ({ ...all, [shown]: { ...all[shown], ...fields } }));
  const save = useMutation({
    mutationFn() {
      const changed = Object.entries(drafts).map(([kind, draft]) => [kind, { ...draft, ...numbersOf(draft) }]);
      return body(
        api.PATCH("/api/v1/site/info/", { body: { ...general, machine_settings: Object.fromEntries(changed) } }),
      );
    },
    async onSuccess(saved) {
      cache.setQueryData(siteQuery.queryKey, saved);
      await cache.invalidateQueries(machinesQuery);
      setDrafts({});
      noticeSuccess(t("settings.siteSaved"));
    },
  });
  const kinds = machineOptions(machines);
  return (
    <FormCard
      title={t("thresholds.title")}
      hint={t("thresholds.hint")}
      saving={save.isPending}
      onSubmit={(event) => {
        event.preventDefault();
        const faulty = [shown, ...Object.keys(drafts)].find((kind) => Object.keys(errorsOf(kind)).length > 0);
        if (faulty) setShown(faulty);
        else save.mutate();
      }}
    >
      <NativeSelect
        label={t("thresholds.usual")}
        data={kinds}
        value={general.machine}
        onChange={({ target }) =>
          setGeneral({ ...general, machine: machines[target.selectedIndex]?.slug ?? general.machine })
        }
      />
      <NativeSelect
        label={t("thresholds.shown")}
        data={kinds}
        value={shown}
        onChange={({ target }) => setShown(target.value)}
      />
      <NumberFields key={shown} names={THRESHOLDS} draft={draftOf(shown)} errors={errorsOf(shown)} onChange={change} />
      <Checkbox
        style={{ gridColumn: 1 }}
        label={t("parameter.require_both_strands")}
        checked={!!draftOf(shown).require_both_strands}
        onChange={({ target }) => change({ require_both_strands: target.checked })}
      />
      <Checkbox
        label={t("thresholds.hideFailed")}
        checked={general.filter_non_passed_variants}
        onChange={({ target }) => setGeneral({ ...general, filter_non_passed_variants: target.checked })}
      />
    </FormCard>
  );
}
