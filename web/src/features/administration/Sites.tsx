import { Anchor, Button, Checkbox, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { ShortForm } from "@/features/account/Entrance";
import { NewCustomer } from "@/features/report/site/ReportSettings";
import { api } from "@/lib/api/client";
import { atMost } from "@/lib/limits";
import { useCan, useMe } from "@/lib/session";
import { Card } from "@/ui/Card";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { Window } from "@/ui/Window";
import { Actions } from "./Actions";
import { type Site, sitesQuery, useChange } from "./queries";

export function Sites() {
  const { t } = useTranslation();
  const all = useCan("manage_installation");
  const home = useMe().site;
  const query = useQuery(sitesQuery);
  const [editing, setEditing] = useState<Site | "new">();
  const add = (all || !home.parent_id) && (
    <Button variant="default" size="xs" flex="none" onClick={() => setEditing("new")}>
      {t(all ? "sites.add" : "sites.addSub")}
    </Button>
  );
  const actions = (site: Site) => (
    <Actions
      name={site.name}
      actions={[
        site.assignable_roles.length > 0 && { label: t("admin.edit"), run: () => setEditing(site) },
        site.our_customer && {
          label: t("sites.removeCustomer"),
          question: t("sites.removeText", { name: site.name }),
          danger: true,
          run: () => api.DELETE("/api/v1/customers/{customer_id}/", { params: { path: { customer_id: site.id } } }),
        },
      ]}
    />
  );
  return (
    <>
      <Card title={t("admin.tab.sites")} hint={t("sites.hint")} actions={add} flush>
        <Loaded query={query}>
          {(sites) => (
            <List
              label={t("admin.tab.sites")}
              rows={sites}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: t("sites.name"),
                  cell: (site) => (
                    <Group gap="xs" wrap="nowrap" pl={site.parent_id && site.id !== home.id ? "lg" : 0}>
                      <Text fw={600} truncate maw={360}>
                        {site.name}
                      </Text>
                      {site.parent_id && <Tag>{t("sites.subSite")}</Tag>}
                      {site.customer && <Tag tone="accent">{t("sites.customer")}</Tag>}
                    </Group>
                  ),
                },
                { title: t("sites.slug"), cell: ({ slug }) => slug },
                {
                  title: t("admin.state"),
                  cell: ({ uploads_closed, access_closed }) => (
                    <Group gap={4}>
                      {access_closed && <Tag tone="danger">{t("sites.accessClosed")}</Tag>}
                      {uploads_closed && <Tag tone="warning">{t("access.closed")}</Tag>}
                      {!access_closed && !uploads_closed && <Tag tone="success">{t("sites.open")}</Tag>}
                    </Group>
                  ),
                },
                {
                  title: t("admin.tab.users"),
                  right: true,
                  cell: ({ id, users }) => (
                    <Anchor component={Link} to={`?site=${id}`}>
                      {users}
                    </Anchor>
                  ),
                },
                { title: t("admin.actions"), right: true, cell: actions },
              ]}
            />
          )}
        </Loaded>
      </Card>
      <Card title={t("reporting.customers")} hint={t("reporting.customersHint")}>
        <Stack>
          <NewCustomer />
        </Stack>
      </Card>
      {editing && (
        <SiteForm
          site={editing === "new" ? undefined : editing}
          sites={query.data ?? []}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

function SiteForm({ site, sites, onClose }: { site?: Site; sites: Site[]; onClose: () => void }) {
  const { t } = useTranslation();
  const all = useCan("manage_installation");
  const form = useForm({
    initialValues: {
      name: site?.name ?? "",
      slug: "",
      parent: String(site?.parent_id ?? 0),
      uploads_closed: site?.uploads_closed ?? false,
      access_closed: site?.access_closed ?? false,
    },
    validate: { name: (text) => (text.trim() ? atMost(120)(text) : t("common.required")) },
  });
  const save = useChange(
    async ({ name, slug, parent, ...closures }: typeof form.values) => {
      const parent_id = Number(parent);
      if (!site) await api.POST("/api/v1/sites/", { body: { name, slug: slug.trim(), parent_id } });
      else
        await api.PATCH("/api/v1/sites/{site_id}/", {
          params: { path: { site_id: site.id } },
          body: all ? { name, parent_id, ...closures } : { name },
        });
    },
    onClose,
    true,
  );
  const parents = sites.filter(({ id, parent_id }) => !parent_id && id !== site?.id);
  return (
    <Window title={site?.name ?? t(all ? "sites.add" : "sites.addSub")} size={480} onClose={onClose}>
      <ShortForm of={save} submit={t("common.save")} onSubmit={form.onSubmit((values) => save.mutate(values))}>
        <TextInput label={t("sites.name")} data-autofocus {...form.getInputProps("name")} />
        {!site && (
          <TextInput
            label={t("sites.slug")}
            description={t("sites.slugHint")}
            maxLength={50}
            {...form.getInputProps("slug")}
          />
        )}
        {all && (
          <NativeSelect
            label={t("sites.parent")}
            description={t("sites.parentHint")}
            data={[
              { value: "0", label: t("sites.noParent") },
              ...parents.map(({ id, name }) => ({ value: `${id}`, label: name })),
            ]}
            {...form.getInputProps("parent")}
          />
        )}
        {all && site && (
          <>
            <Checkbox label={t("access.closed")} {...form.getInputProps("uploads_closed", { type: "checkbox" })} />
            <Checkbox
              label={t("sites.accessClosed")}
              description={t("sites.accessHint")}
              {...form.getInputProps("access_closed", { type: "checkbox" })}
            />
          </>
        )}
      </ShortForm>
    </Window>
  );
}
