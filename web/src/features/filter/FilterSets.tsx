import { Button, Group, Menu, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { TYPES } from "@/features/upload/kinds";
import { useAddress } from "@/lib/address";
import { api, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useCan, useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { Window } from "@/ui/Window";
import { Builder } from "./Builder";
import { allOf, partsOf } from "./conditions";
import {
  byId,
  type Filter,
  type FilterSet,
  fieldsQuery,
  filterSetsQuery,
  filterVersionsQuery,
  useSetChange,
} from "./queries";
import { MIN_NAME, SaveSet } from "./SaveSet";
import { SetActions, Stamp, Version } from "./SetActions";
import { setTitle, useDescribe } from "./words";

export function FilterSets() {
  const { t } = useTranslation();
  const format = useFormat();
  const describe = useDescribe();
  const [params, change] = useAddress();
  const type = TYPES.find((each) => each.type === params.get("type"))?.type ?? "germline_vcf";
  const query = useQuery(filterSetsQuery(type));
  const fields = useQuery(fieldsQuery).data;
  const [making, setMaking] = useState<Filter | "building">();
  const canEdit = useCan("edit");
  const actions = (
    <Group gap="xs" flex="none">
      <NativeSelect
        size="xs"
        aria-label={t("filterSet.type")}
        data={TYPES.map((each) => ({ value: each.type, label: t(`analysisType.${each.type}`) }))}
        value={type}
        onChange={(event) => change({ type: event.currentTarget.value })}
      />
      {canEdit && (
        <Button variant="default" size="xs" onClick={() => setMaking("building")}>
          {t("filterSet.add")}
        </Button>
      )}
    </Group>
  );
  const name = (set: FilterSet) => (
    <div style={{ whiteSpace: "normal", maxWidth: 760 }}>
      <Group gap="xs">
        <Text fw={550}>{setTitle(set)}</Text>
        {set.is_temporary && <Tag tone="warning">{t("setKind.temporary")}</Tag>}
        {set.is_default && <Tag tone="accent">{t("filterSet.default")}</Tag>}
      </Group>
      <Text size="xs" c="dimmed">
        {describe(set.filter)}
      </Text>
    </div>
  );
  return (
    <Card title={t("filterSet.title")} hint={t("filterSet.hint")} actions={actions} flush>
      <Loaded query={query} failure={t("filterSet.fetchError")}>
        {(sets) => (
          <List
            label={t("filterSet.title")}
            rows={sets}
            rowKey={({ id }) => id}
            columns={[
              { title: t("filterSet.name"), cell: name },
              { title: t("sets.versionTitle"), cell: (set) => <Version set={set} /> },
              { title: t("sets.modified"), cell: (set) => set.last_modified && format.dateTime(set.last_modified) },
              { title: t("sets.actions"), right: true, cell: (set) => <Actions set={set} onCopy={setMaking} /> },
            ]}
          />
        )}
      </Loaded>
      {making === "building" && fields && (
        <Builder
          title={t("filterSet.add")}
          action={t("filterSet.next")}
          fields={fields}
          filters={[]}
          onApply={(filters) => setMaking(allOf(filters))}
          onClose={() => setMaking(undefined)}
        />
      )}
      {typeof making === "object" && <SaveSet type={type} filter={making} onClose={() => setMaking(undefined)} />}
    </Card>
  );
}

function Actions({ set, onCopy }: { set: FilterSet; onCopy: (filter: Filter) => void }) {
  const { t } = useTranslation();
  const fields = useQuery(fieldsQuery).data;
  // A change is made to the version that was on screen when its window opened.
  const [open, setOpen] = useState<{ window: "edit" | "rename" | "versions"; version: number }>();
  const [name, setName] = useState(set.name);
  const canEdit = useCan("edit");
  const editable = canEdit && set.source === "user" && !set.locked_at;
  const close = () => setOpen(undefined);
  const patch = useSetChange((changes: Schemas["FilterSetChanges"]) =>
    api.PATCH("/api/v1/filtersets/{id}/", { ...byId(set.id), body: { ...changes, version: open?.version } }),
  );
  const save = (changes: Schemas["FilterSetChanges"]) =>
    patch.mutate(changes, {
      onSuccess() {
        noticeSuccess(t("filterSet.updated"));
        close();
      },
    });
  const item = (window: "edit" | "rename" | "versions") => (
    <Menu.Item onClick={() => setOpen({ window, version: set.version })}>{t(`sets.${window}`)}</Menu.Item>
  );
  const short = [...name.trim()].length < MIN_NAME;
  return (
    <>
      {(canEdit || set.source === "user") && (
        <SetActions kind="filtersets" set={set} name={setTitle(set)}>
          {canEdit && (
            <Menu.Item onClick={() => save({ is_default: !set.is_default })}>
              {t(set.is_default ? "filterSet.notDefault" : "filterSet.asDefault")}
            </Menu.Item>
          )}
          {editable && item("edit")}
          {editable && item("rename")}
          {canEdit && <Menu.Item onClick={() => onCopy(set.filter)}>{t("filterSet.copy")}</Menu.Item>}
          {set.source === "user" && item("versions")}
        </SetActions>
      )}
      {open?.window === "edit" && fields && (
        <Builder
          title={set.name}
          action={t("common.save")}
          fields={fields}
          filters={partsOf(set.filter)}
          busy={patch.isPending}
          onApply={(filters) => save({ filter: allOf(filters) })}
          onClose={close}
        />
      )}
      {open?.window === "rename" && (
        <Window title={t("sets.rename")} onClose={close}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              if (!short) save({ name });
            }}
          >
            <TextInput
              label={t("filterSet.name")}
              data-autofocus
              error={short && t("problem.filterset_name_error", { limit: MIN_NAME })}
              value={name}
              onChange={(event) => setName(event.currentTarget.value)}
            />
            <Group justify="flex-end" mt="lg">
              <Button type="submit" loading={patch.isPending}>
                {t("common.save")}
              </Button>
            </Group>
          </form>
        </Window>
      )}
      {open?.window === "versions" && (
        <Window title={t("sets.versionsOf", { name: set.name })} size={640} onClose={close}>
          <Versions set={set} onRestore={editable ? (filter) => save({ filter }) : undefined} />
        </Window>
      )}
    </>
  );
}

function Versions({ set, onRestore }: { set: FilterSet; onRestore?: (filter: Filter) => void }) {
  const { t } = useTranslation();
  const describe = useDescribe();
  return (
    <Loaded query={useQuery(filterVersionsQuery(set.id))} inPlace>
      {(versions) => (
        <Stack>
          {versions.map((each) => (
            <div key={each.version}>
              <Stamp of={each} />
              <Text>{describe(each.filter)}</Text>
              {onRestore && each.version !== set.version && (
                <Button variant="default" size="compact-xs" mt={4} onClick={() => onRestore(each.filter)}>
                  {t("sets.restore")}
                </Button>
              )}
            </div>
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
