import { Button, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch, IconUserPlus, IconUsers } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { Tag } from "@/ui/Tag";
import { type Site, sitesQuery, type User } from "./queries";
import { UserActions } from "./UserActions";
import { HandedLink, UserForm } from "./UserForm";

const PER_PAGE = 25;
const clipped = { maw: { base: 170, xl: 240 }, truncate: true };

function State({ user }: { user: User }) {
  const { t } = useTranslation();
  const [tone, word] = !user.is_active
    ? (["neutral", "deactivated"] as const)
    : user.invited
      ? (["accent", "invited"] as const)
      : (["success", "active"] as const);
  return (
    <Group gap={4}>
      <Tag tone={tone}>{t(`users.${word}`)}</Tag>
      {user.activation_asked && <Tag tone="warning">{t("users.asks")}</Tag>}
      {user.two_factor && <Tag tone="teal">{t("users.twoFactor")}</Tag>}
    </Group>
  );
}

export function Users() {
  const { t } = useTranslation();
  const format = useFormat();
  const [params, change] = useAddress();
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed, 200);
  const sites: Site[] = useQuery(sitesQuery).data?.filter((site) => site.assignable_roles.length > 0) ?? [];
  const asked = { page: pageIn(params), pagesize: PER_PAGE, search, site_id: Number(params.get("site")) || undefined };
  const query = useQuery({
    queryKey: ["users", asked],
    queryFn: () => body(api.GET("/api/v1/users/", { params: { query: asked } })),
    placeholderData: keepPreviousData,
  });
  const [editing, setEditing] = useState<User | "new">();
  const [handover, setHandover] = useState<Schemas["AccountHandover"]>();
  function handOver(given: Schemas["AccountHandover"]) {
    if (given.mailed) noticeSuccess(t("users.mailed", { email: given.user.email }));
    else setHandover(given);
  }

  return (
    <>
      <Group gap="xs">
        <TextInput
          type="search"
          w={260}
          maxLength={300}
          aria-label={t("users.search")}
          placeholder={t("users.search")}
          leftSection={<IconSearch size={15} aria-hidden />}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
        {sites.length > 1 && (
          <NativeSelect
            maw={260}
            aria-label={t("admin.site")}
            data={[
              { value: "", label: t("users.allSites") },
              ...sites.map(({ id, name }) => ({ value: `${id}`, label: name })),
            ]}
            value={params.get("site") ?? ""}
            onChange={(event) => change({ site: event.currentTarget.value, page: undefined })}
          />
        )}
        <Button ml="auto" leftSection={<IconUserPlus size={16} aria-hidden />} onClick={() => setEditing("new")}>
          {t("users.invite")}
        </Button>
      </Group>
      <Card flush>
        <Loaded query={query}>
          {({ results, count }) => (
            <>
              {count === 0 ? (
                <Empty icon={IconUsers} title={t("users.none")} text={t("users.noneText")} />
              ) : (
                <List
                  label={t("admin.tab.users")}
                  rows={results}
                  rowKey={({ id }) => id}
                  columns={[
                    {
                      title: t("users.user"),
                      cell: (user) => (
                        <>
                          <Text fw={600} title={user.username} {...clipped}>
                            {user.username}
                          </Text>
                          <Text size="xs" c="dimmed" {...clipped}>
                            {`${user.first_name} ${user.last_name}`.trim()}
                          </Text>
                        </>
                      ),
                    },
                    {
                      title: t("profile.email"),
                      cell: ({ email }) => (
                        <Text title={email} {...clipped}>
                          {email || "–"}
                        </Text>
                      ),
                    },
                    { title: t("users.role"), cell: ({ role }) => t(`role.${role}`) },
                    {
                      title: t("admin.site"),
                      cell: ({ site_name }) => (
                        <Text title={site_name} {...clipped}>
                          {site_name}
                        </Text>
                      ),
                    },
                    { title: t("admin.state"), cell: (user) => <State user={user} /> },
                    {
                      title: t("profile.lastLogin"),
                      cell: ({ last_login }) => (
                        <Text textWrap="nowrap">{last_login ? format.dateTime(last_login) : "–"}</Text>
                      ),
                    },
                    {
                      title: t("admin.actions"),
                      right: true,
                      cell: (user) => <UserActions user={user} onEdit={() => setEditing(user)} onLink={handOver} />,
                    },
                  ]}
                />
              )}
              <Pager page={asked.page} size={PER_PAGE} count={count} onChange={(page) => change(pageChange(page))} />
            </>
          )}
        </Loaded>
      </Card>
      {editing && (
        <UserForm
          user={editing === "new" ? undefined : editing}
          sites={sites}
          siteId={asked.site_id}
          onInvited={handOver}
          onClose={() => setEditing(undefined)}
        />
      )}
      {handover && <HandedLink handover={handover} onClose={() => setHandover(undefined)} />}
    </>
  );
}
