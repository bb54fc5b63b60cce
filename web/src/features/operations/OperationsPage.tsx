import { useTranslation } from "react-i18next";
import { Page } from "@/ui/Page";
import { Jobs } from "./Jobs";
import { Retention } from "./Retention";
import { Storage } from "./Storage";

export default function OperationsPage() {
  const { t } = useTranslation();
  return (
    <Page
      trail={[{ label: t("route.administration"), to: "/administration" }, { label: t("route.operations") }]}
      title={t("route.operations")}
    >
      <Jobs />
      <Storage />
      <Retention />
    </Page>
  );
}
