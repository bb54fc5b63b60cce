import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { AnalysisTable } from "./AnalysisTable";
import { PagedList, useListing } from "./PagedList";
import { analysesQuery } from "./queries";

/** The site's analyses, or those of the run with a hash. */
export function AnalysisList({ run }: { run?: string }) {
  const { t } = useTranslation();
  const listing = useListing();
  const query = useQuery(analysesQuery(listing.request, run));
  return (
    <PagedList listing={listing} query={query} searchLabel={t("analysis.search")}>
      {(analyses) => <AnalysisTable analyses={analyses} />}
    </PagedList>
  );
}
