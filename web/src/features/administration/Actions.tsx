import { ActionIcon, Menu } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Confirm } from "@/ui/Confirm";
import { useChange } from "./queries";

export interface Action {
  label: string;
  run: () => unknown;
  /** If there is one, the user is asked first. */
  question?: string;
  danger?: boolean;
}

/** The menu at the end of a row. */
export function Actions({ name, actions }: { name: string; actions: (Action | false)[] }) {
  const { t } = useTranslation();
  const [asked, setAsked] = useState<Action>();
  const act = useChange(
    async (action: Action) => action.run(),
    () => setAsked(undefined),
  );
  const offered = actions.filter((action) => action !== false);
  if (offered.length === 0) return null;
  return (
    <>
      <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={t("admin.actionsOf", { name })}>
            <IconDots size={18} aria-hidden />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {offered.map((action) => (
            <Menu.Item key={action.label} onClick={() => (action.question ? setAsked(action) : act.mutate(action))}>
              {action.label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {asked?.question && (
        <Confirm
          opened
          danger={asked.danger}
          busy={act.isPending}
          title={asked.label}
          text={asked.question}
          yes={asked.label}
          no={t("common.cancel")}
          onYes={() => act.mutate(asked)}
          onNo={() => setAsked(undefined)}
        />
      )}
    </>
  );
}
