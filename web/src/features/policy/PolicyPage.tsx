import { Anchor, Button, Group, NativeSelect, Stack, Text, Title } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, useMatch } from "react-router";
import { useAddress } from "@/lib/address";
import { api, body, type Schemas } from "@/lib/api/client";
import { LANGUAGES } from "@/lib/i18n";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Logo } from "@/ui/Logo";
import { ConsentChoice } from "./Consent";
import { analyticsQuery } from "./consent";
import { PolicyLinks } from "./PolicyLinks";
import classes from "./policy.module.css";

const languageAmong = (tags: (string | null)[]) =>
  tags.map((tag) => LANGUAGES.find((known) => known === tag?.split("-")[0])).find(Boolean) ?? "en";

function Block({ kind, text, rows = [] }: Schemas["PolicyBlock"]) {
  if (kind === "heading") return <Title order={2}>{text}</Title>;
  if (kind === "paragraph") return <p>{text}</p>;
  if (kind === "list")
    return (
      <ul>
        {rows.map(([item]) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    );
  const [head = [], ...rest] = rows;
  return (
    <table>
      <thead>
        <tr>
          {head.map((cell) => (
            <th key={cell}>{cell}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rest.map((row) => (
          <tr key={row.join()}>
            {head.map((column, index) => (
              <td key={column}>{row[index]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Preferences() {
  const { t } = useTranslation();
  return (
    <Card title={t("policy.consent")}>
      <Loaded query={useQuery(analyticsQuery)}>
        {({ configured }) => (configured ? <ConsentChoice /> : <Text>{t("policy.noOptional")}</Text>)}
      </Loaded>
    </Card>
  );
}

/** The privacy notice opens in the panel's stored language, and the cookie policy in the browser's. */
export default function PolicyPage() {
  const { t, i18n } = useTranslation();
  const [params, change] = useAddress();
  const name = useMatch("/cookie_policy") ? "cookie_policy" : "privacy_notice";
  const lang = languageAmong([params.get("lang"), name === "cookie_policy" ? navigator.language : i18n.language]);
  const query = useQuery({
    queryKey: ["policy", name, lang],
    queryFn: () => body(api.GET(`/api/v1/${name}/`, { params: { query: { lang } } })),
  });
  const day = (text: string) =>
    new Date(text).toLocaleDateString(i18n.language, { dateStyle: "long", timeZone: "UTC" });
  return (
    <Stack component="main" maw={820} mx="auto" p="xl">
      <Group gap="sm">
        <Logo size={28} />
        <Anchor component={Link} to="/" mr="auto">
          {t("policy.back")}
        </Anchor>
        <Button
          component="a"
          href={`/api/v1/data_subject_form/?lang=${lang}`}
          download
          variant="default"
          size="xs"
          leftSection={<IconDownload size={14} />}
        >
          {t("policy.form")}
        </Button>
        <NativeSelect
          size="xs"
          aria-label={t("settings.language")}
          data={LANGUAGES.map((value) => ({ value, label: t(`language.${value}`) }))}
          value={lang}
          onChange={(event) => change({ lang: event.currentTarget.value })}
        />
      </Group>
      <Card>
        <Loaded query={query}>
          {({ language, title, last_updated, blocks }) => (
            <article className={classes.text} lang={language}>
              <Title>{title}</Title>
              {last_updated && (
                <Text c="dimmed" lang={i18n.language}>
                  {t("policy.updated", { day: day(last_updated) })}
                </Text>
              )}
              {blocks.map((block, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a text's blocks never move
                <Block key={index} {...block} />
              ))}
            </article>
          )}
        </Loaded>
      </Card>
      {name === "cookie_policy" && <Preferences />}
      <PolicyLinks />
    </Stack>
  );
}
