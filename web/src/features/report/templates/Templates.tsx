import { Anchor, Button, Group } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useByline, useCan, useMe } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { Tag } from "@/ui/Tag";
import { type Template, templatesQuery } from "../queries";
import { templateName } from "./names";

const PER_PAGE = 50;

export function Templates() {
  const { t } = useTranslation();
  const byline = useByline();
  const canEdit = useCan("edit");
  const [page, setPage] = useState(1);
  const add = canEdit && (
    <Button component={Link} to="/reports/templates/new">
      {t("templates.new")}
    </Button>
  );
  const name = (template: Template) => (
    <Group gap={6}>
      {canEdit && !template.built_in ? (
        <Anchor component={Link} to={`/reports/templates/${template.id}`} fw={600}>
          {template.name}
        </Anchor>
      ) : (
        <b style={{ fontWeight: 600 }}>{templateName(template)}</b>
      )}
      {template.default && <Tag tone="accent">{t("templates.default")}</Tag>}
    </Group>
  );
  return (
    <Card title={t("templates.title")} hint={t("templates.hint")} actions={add} flush>
      <Loaded query={useQuery(templatesQuery(page, PER_PAGE))}>
        {({ count, results }) => (
          <>
            <List
              label={t("templates.title")}
              rows={results}
              rowKey={({ id }) => id}
              columns={[
                { title: t("templates.name"), cell: name },
                { title: t("templates.type"), cell: ({ type }) => t(`templates.types.${type}`) },
                {
                  title: t("reporting.language"),
                  cell: ({ lang, built_in }) => t(built_in ? "templates.anyLanguage" : `reporting.languages.${lang}`),
                },
                {
                  title: t("templates.lastEdited"),
                  cell: (row) =>
                    row.built_in ? t("templates.builtIn") : byline(row.modified_by, row.lastmod_timestamp),
                },
                ...(canEdit
                  ? [
                      {
                        title: t("templates.actions"),
                        right: true,
                        cell: (row: Template) => <Actions template={row} />,
                      },
                    ]
                  : []),
              ]}
            />
            {count > PER_PAGE && <Pager page={page} size={PER_PAGE} count={count} onChange={setPage} />}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Actions({ template }: { template: Template }) {
  const { t } = useTranslation();
  const { username } = useMe();
  const cache = useQueryClient();
  const [asking, setAsking] = useState(false);
  const params = { path: { id: template.id } };
  const act = useMutation({
    async mutationFn(action: "updated" | "deleted") {
      if (action === "deleted") await api.DELETE("/api/v1/report_templates/{id}/", { params });
      else await api.PATCH("/api/v1/report_templates/{id}/", { params, body: { default: true } });
      noticeSuccess(t(`templates.${action}`));
    },
    onSettled() {
      setAsking(false);
      return cache.invalidateQueries({ queryKey: ["reportTemplates"] });
    },
  });
  return (
    <Group gap="md" justify="flex-end" wrap="nowrap">
      {!template.default && (
        <Anchor component="button" type="button" onClick={() => act.mutate("updated")}>
          {t("templates.makeDefault")}
        </Anchor>
      )}
      {template.created_by === username && !template.used && (
        <Anchor component="button" type="button" onClick={() => setAsking(true)}>
          {t("templates.delete")}
        </Anchor>
      )}
      <Anchor component={Link} to={`/reports/templates/new?from=${template.id}`}>
        {t("templates.copy")}
      </Anchor>
      <Confirm
        danger
        opened={asking}
        busy={act.isPending}
        title={t("templates.deleteTitle")}
        text={t("templates.deleteText", { name: template.name })}
        yes={t("templates.deleteYes")}
        no={t("common.cancel")}
        onYes={() => act.mutate("deleted")}
        onNo={() => setAsking(false)}
      />
    </Group>
  );
}
