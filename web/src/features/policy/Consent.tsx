import { Anchor, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api } from "@/lib/api/client";
import { useOptionalSite } from "@/lib/session";
import { Tag } from "@/ui/Tag";
import { analyticsQuery, chooseConsent, useConsent } from "./consent";
import classes from "./policy.module.css";

/** The two kinds of cookie, and the choice. Refusing is as easy as allowing. */
export function ConsentChoice() {
  const { t } = useTranslation();
  const allowed = useConsent();
  const kinds = [
    { name: "necessary", on: true, state: t("policy.alwaysOn") },
    { name: "analytics", on: allowed, state: t(allowed ? "policy.allowed" : "policy.notAllowed") },
  ] as const;
  return (
    <Stack gap="sm">
      <Text>{t("policy.consentText")}</Text>
      {kinds.map(({ name, on, state }) => (
        <div key={name}>
          <Group justify="space-between" gap="xs">
            <Text fw={550}>{t(`policy.${name}`)}</Text>
            <Tag tone={on ? "success" : "neutral"}>{state}</Tag>
          </Group>
          <Text size="xs" c="dimmed">
            {t(`policy.${name}Hint`)}
          </Text>
        </div>
      ))}
      <Group gap="xs" justify="flex-end">
        <Button variant="default" onClick={() => chooseConsent(false)}>
          {t("policy.refuse")}
        </Button>
        <Button variant="default" onClick={() => chooseConsent(true)}>
          {t("policy.accept")}
        </Button>
      </Group>
    </Stack>
  );
}

/**
 * Asks for consent where the operator has set up analytics, and then counts each page that a signed-in user opens. Only the
 * page's kind is sent, never its address.
 */
export function Analytics({ page }: { page: string | undefined }) {
  const { t } = useTranslation();
  const configured = useQuery(analyticsQuery).data?.configured;
  const allowed = useConsent();
  const signedIn = Boolean(useOptionalSite());
  const counted = configured && allowed && signedIn && page;
  useEffect(() => {
    // A view that is not counted is nothing that the user needs to hear of.
    if (counted) api.POST("/api/v1/analytics/", { body: { page: counted } }).catch(() => undefined);
  }, [counted]);
  if (!configured || allowed !== undefined || page === "cookiePolicy") return null;
  return (
    <Paper role="dialog" aria-label={t("policy.consent")} className={classes.dialog} shadow="lg" radius="lg" p="lg">
      <Group justify="space-between" gap="xs" mb="xs">
        <Title order={2}>{t("policy.consent")}</Title>
        <Anchor component={Link} to="/cookie_policy" size="xs">
          {t("route.cookiePolicy")}
        </Anchor>
      </Group>
      <ConsentChoice />
    </Paper>
  );
}
