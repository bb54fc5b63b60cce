import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/lib/api/client";
import type { operations } from "@/lib/api/schema";

export type Summary = Schemas["DashboardSummary"];
export type Chart = Schemas["DashboardChart"];
export type Row = Schemas["DashboardRow"];
export type Period = NonNullable<operations["getSampleStatus"]["parameters"]["query"]>;
export type Figure = operations["listDashboardCases"]["parameters"]["query"];

export const SUMMARIES: [Figure["summary"], ...Figure["summary"][]] = [
  "sample_status",
  "team_performance",
  "resolution_times",
  "panel_performance",
  "overridden_pathogenicity",
  "notes",
  "phenotype_counts",
  "biomarker_stats",
];

export const summaryQuery = (summary: Figure["summary"], query: Period) =>
  queryOptions({
    queryKey: ["statistics", summary, query],
    queryFn: ({ signal }) => body(api.GET(`/api/v1/dashboard/${summary}/`, { params: { query }, signal })),
  });

export const casesQuery = (query: Figure) =>
  queryOptions({
    queryKey: ["statistics", "cases", query],
    queryFn: ({ signal }) => body(api.GET("/api/v1/dashboard/cases/", { params: { query }, signal })),
    placeholderData: keepPreviousData,
  });
