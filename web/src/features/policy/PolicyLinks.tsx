import { Anchor, Group } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

export function PolicyLinks() {
  const { t } = useTranslation();
  return (
    <Group component="nav" aria-label={t("policy.links")} justify="center" gap="lg">
      <Anchor component={Link} to="/privacy_notice" size="xs" c="dimmed">
        {t("route.privacyNotice")}
      </Anchor>
      <Anchor component={Link} to="/cookie_policy" size="xs" c="dimmed">
        {t("route.cookiePolicy")}
      </Anchor>
    </Group>
  );
}
