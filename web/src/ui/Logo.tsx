import { useTranslation } from "react-i18next";

export function Logo({ size }: { size: number }) {
  const { t } = useTranslation();
  return <img src={`${import.meta.env.BASE_URL}logo.svg`} width={size} height={size} alt={t("product")} />;
}
