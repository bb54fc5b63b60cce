import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { tagsQuery } from "@/features/person/queries";
import { TYPES } from "@/features/upload/kinds";
import { assigneesQuery, STATES } from "./inspection/queries";

/** One control above a list. Its name is a parameter of the address. Without options it takes a day. */
export interface ListFilter {
  name: string;
  label: string;
  options?: { value: string; label: string }[];
  /** What having no value is called. */
  blank?: string;
}

const PROGRESS = ["running", "done", "failed"] as const;

function useUploadFilters(orders: ListFilter["options"] = []): ListFilter[] {
  const { t } = useTranslation();
  return [
    {
      name: "progress",
      label: t("listing.progress"),
      options: PROGRESS.map((value) => ({ value, label: t(`listing.progressOf.${value}`) })),
    },
    {
      name: "analysis_type",
      label: t("analysis.type"),
      options: TYPES.map(({ type }) => ({ value: type, label: t(`analysisType.${type}`) })),
    },
    {
      name: "genome_version",
      label: t("analysis.assembly"),
      options: (["hg19", "hg38"] as const).map((value) => ({ value, label: t(`genome.${value}`) })),
    },
    { name: "from", label: t("listing.from") },
    { name: "to", label: t("listing.to") },
    {
      name: "ordering",
      label: t("listing.order"),
      blank: t("listing.orderBy.newest"),
      options: [{ value: "id", label: t("listing.orderBy.id") }, ...orders],
    },
  ];
}

export function useRunFilters() {
  const { t } = useTranslation();
  return useUploadFilters([{ value: "name", label: t("listing.orderBy.name") }]);
}

export function useSampleFilters(): ListFilter[] {
  const { t } = useTranslation();
  const users = useQuery(assigneesQuery()).data ?? [];
  const tags = useQuery(tagsQuery).data ?? [];
  return [
    {
      name: "inspection_state",
      label: t("inspection.review"),
      options: [
        { value: "open", label: t("listing.open") },
        ...STATES.map((value) => ({ value, label: t(`inspection.state.${value}`) })),
      ],
    },
    {
      name: "assigned_to",
      label: t("inspection.assignee"),
      options: [
        { value: "me", label: t("listing.me") },
        { value: "nobody", label: t("inspection.nobody") },
        ...users.map(({ id, username }) => ({ value: String(id), label: username })),
      ],
    },
    { name: "due_by", label: t("listing.dueBy") },
    { name: "tag", label: t("listing.tag"), options: tags.map(({ tag }) => ({ value: tag, label: tag })) },
    ...useUploadFilters([
      { value: "sample_name", label: t("listing.orderBy.name") },
      { value: "due_date", label: t("listing.orderBy.due_date") },
    ]),
  ];
}
