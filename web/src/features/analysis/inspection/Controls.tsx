import { Button, Group, Menu, NativeSelect, Text, TextInput } from "@mantine/core";
import { IconCheck, IconChevronDown, IconLock, IconUser } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type Schemas } from "@/lib/api/client";
import { useCan, useMe } from "@/lib/session";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { FIRST, Prompt } from "@/ui/Prompt";
import type { Analysis } from "../queries";
import { assigneesQuery, type Inspection, isFinished, STATES, useInspection } from "./queries";
import { Due, StateTag } from "./tags";

interface Props {
  analysis: Analysis;
  inspection: Inspection;
}

/** Who has the case, when it is due, and how far it has come. */
export function InspectionControls({ analysis, inspection }: Props) {
  const { t } = useTranslation();
  const [assigning, setAssigning] = useState<Inspection>();
  const resolve = useInspection(analysis, t("inspection.changed"), (coming_to: Inspection["state"]) =>
    api.POST("/api/v1/inspection_resolution/", {
      body: { sma_hash: analysis.hash, coming_to, replaces: inspection.revision },
    }),
  );
  const assigned = inspection.assignee && t("inspection.assignedTo", { user: inspection.assignee });
  const Picture = isFinished(inspection) ? IconLock : IconUser;
  if (!useCan("edit")) {
    return (
      <>
        <Due inspection={inspection} />
        <Text c="dimmed">{assigned}</Text>
        <StateTag state={inspection.state} />
      </>
    );
  }
  return (
    <>
      <Due inspection={inspection} />
      <Button
        size="xs"
        variant="default"
        maw={200}
        aria-label={assigned || undefined}
        leftSection={<Picture size={14} aria-hidden />}
        onClick={() => setAssigning(inspection)}
      >
        {inspection.assignee || t("inspection.assign")}
      </Button>
      <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <Button
            size="xs"
            variant="default"
            pl={5}
            aria-label={t("inspection.statusOf", { state: t(`inspection.state.${inspection.state}`) })}
            rightSection={<IconChevronDown size={14} aria-hidden />}
          >
            <StateTag state={inspection.state} />
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {STATES.map((state) => (
            <Menu.Item
              key={state}
              rightSection={state === inspection.state && <IconCheck size={14} aria-hidden />}
              onClick={() => state !== inspection.state && resolve.mutate(state)}
            >
              {t(`inspection.state.${state}`)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {assigning && <Assign analysis={analysis} inspection={assigning} onClose={() => setAssigning(undefined)} />}
    </>
  );
}

/** It works on the inspection as it was when the dialog opened. */
function Assign({ analysis, inspection, onClose }: Props & { onClose: () => void }) {
  const { t } = useTranslation();
  const me = useMe();
  const users = useQuery(assigneesQuery(analysis.site_slug));
  const [user, setUser] = useState(String(inspection.assigned_to ?? me.id));
  const [due, setDue] = useState(inspection.due_date);
  const assign = useInspection(analysis, t("inspection.assigned"), (body: Schemas["AnalysisAssignment"]) =>
    api.POST("/api/v1/inspection_assignment/", { body }),
  );
  return (
    <Prompt title={t("inspection.assignTitle")} onClose={onClose}>
      {isFinished(inspection) ? (
        <Notice tone="accent">{t("problem.case_finished_error")}</Notice>
      ) : (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            const assigned_to = user ? Number(user) : null;
            assign.mutate(
              { sma_hash: analysis.hash, assigned_to, due_date: due, replaces: inspection.revision },
              { onSettled: onClose },
            );
          }}
        >
          <Loaded query={users} inPlace>
            {(all) => (
              <NativeSelect
                {...FIRST}
                label={t("inspection.assignee")}
                data={[
                  { value: "", label: t("inspection.nobody") },
                  ...all.map(({ id, username }) => ({ value: String(id), label: username })),
                ]}
                value={user}
                onChange={(event) => setUser(event.currentTarget.value)}
              />
            )}
          </Loaded>
          <TextInput
            mt="sm"
            type="date"
            max="9999-12-31"
            label={t("inspection.dueDate")}
            value={due}
            onChange={(event) => setDue(event.currentTarget.value)}
          />
          <Group justify="flex-end" mt="lg">
            <Button type="submit" loading={assign.isPending}>
              {t("inspection.assign")}
            </Button>
          </Group>
        </form>
      )}
    </Prompt>
  );
}
