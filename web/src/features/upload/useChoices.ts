import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Draft, errorsIn, type NumberName, numbersOf } from "@/features/site/calling";
import { ASSEMBLIES } from "@/features/site/queries";
import type { Schemas } from "@/lib/api/client";
import { useMe, useSite } from "@/lib/session";

const RUN_NAME = /^[A-Za-z0-9_ -]{8,100}$/;

/** What the server offers for an upload of one type. */
export interface Offer {
  upload: Schemas["UploadTypeOption"];
  options: Schemas["UploadOptions"];
  machines: Schemas["SiteMachine"][];
  kits: Schemas["Kit"][];
  providers: Schemas["SiteProvider"][];
  buckets: Schemas["BucketChoice"][];
}

type Changes = Draft & Omit<Schemas["UploadParameterChanges"], NumberName>;

/** The run's name and all else that holds for every sample. A parameter follows the machine and kit until it is changed. */
export function useChoices({ upload, options, machines, kits, providers }: Offer, resumed?: Schemas["UploadProgress"]) {
  const { t } = useTranslation();
  const site = useSite();
  const { default_machine } = useMe();
  const [run, setRun] = useState({
    run_name: resumed?.run_name ?? "",
    genome_version:
      ASSEMBLIES.find(({ assembly }) => assembly === resumed?.assembly)?.genomeVersion ??
      (site.genome_version as string),
    machine: resumed?.machine ?? ((default_machine || site.machine) as string),
    kit: resumed?.kit?.slug ?? "",
    geneset: resumed?.geneset ?? "",
    provider: providers.find(({ name }) => name === resumed?.provider)?.slug ?? "",
  });
  const [changes, setChanges] = useState<Changes>(resumed?.analysis_parameters ?? {});
  const genome = ASSEMBLIES.find(({ genomeVersion }) => genomeVersion === run.genome_version);
  const suitable = kits.filter((kit) => (kit.built_in ? !upload.reads : kit.assembly === genome?.assembly));
  const kit = suitable.find(({ slug }) => slug === run.kit) ?? suitable.find(({ built_in }) => built_in);
  const readsGeneSet = kit ? "EXOME" : "GENOME";
  const geneset = run.geneset || (upload.reads ? readsGeneSet : "VCF GENE SET");
  const open = providers.filter((each) => !each.uploads_closed && (each.somatic_enabled || !upload.somatic));
  const provider = run.provider || open[0]?.slug;
  const machine = machines.find(({ slug }) => slug === run.machine);
  const parameters: Changes = {
    ...(upload.somatic ? machine?.somatic : machine?.germline),
    ...(!upload.somatic &&
      typeof kit?.freebayes_threshold === "number" && { freebayes_threshold: kit.freebayes_threshold }),
    filter_non_passed_variants: site.filter_non_passed_variants,
    ...changes,
  };
  const parameterErrors = errorsIn(parameters, options.ranges, upload.somatic || !!kit?.high_sensitivity);
  const errors = {
    run_name: RUN_NAME.test(run.run_name.trim()) ? undefined : t("problem.invalid_run_name_error"),
    genome_version: genome ? undefined : t("upload.chooseAssembly"),
  };
  const shown = { ...run, kit: kit?.slug ?? "", geneset, provider };
  const valid = genome && !errors.run_name && Object.keys(parameterErrors).length === 0;
  const request: Schemas["UploadRequest"] | undefined = valid
    ? {
        ...shown,
        genome_version: genome.genomeVersion,
        analysis_type: upload.type,
        parameters: { ...(changes as Omit<Changes, NumberName>), ...numbersOf(changes) },
      }
    : undefined;
  return {
    run: shown,
    assembly: genome?.assembly ?? "",
    kits: suitable,
    parameters,
    changed: Object.keys(changes).length > 0,
    errors,
    parameterErrors,
    request,
    setRun: (change: Partial<typeof run>) => setRun((all) => ({ ...all, ...change })),
    setParameters: (change: Changes) => setChanges((all) => ({ ...all, ...change })),
    resetParameters: () => setChanges({}),
  };
}

export type Choices = ReturnType<typeof useChoices>;
