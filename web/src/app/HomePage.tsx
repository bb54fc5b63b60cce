import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { AnalysisTable } from "@/features/analysis/AnalysisTable";
import { NoSamples, UploadButton } from "@/features/analysis/NoSamples";
import { Queue } from "@/features/analysis/Queue";
import { analysesQuery } from "@/features/analysis/queries";
import { SecondReviews } from "@/features/reanalysis/SecondReviews";
import { Received } from "@/features/report/site/Received";
import { Waiting } from "@/features/report/site/Waiting";
import { ReferenceBanner } from "@/features/site/ReferenceBanner";
import { FeedbackPrompt } from "@/features/ticket/Feedback";
import { useSite } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

export default function HomePage() {
  const { t } = useTranslation();
  const recent = useQuery(analysesQuery({ pagesize: 10 }));
  const all = (
    <Anchor component={Link} to="/analyses">
      {t("home.all")}
    </Anchor>
  );
  return (
    <Page trail={[{ label: t("route.home") }]} title={useSite().name} actions={<UploadButton />}>
      <FeedbackPrompt />
      <Received />
      <ReferenceBanner />
      {Boolean(recent.data?.count) && (
        <Queue>
          <Waiting ifAny />
          <SecondReviews mine />
        </Queue>
      )}
      <Card title={t("home.recent")} actions={all} flush>
        <Loaded query={recent}>
          {({ results }) => (results.length > 0 ? <AnalysisTable analyses={results} /> : <NoSamples />)}
        </Loaded>
      </Card>
    </Page>
  );
}
