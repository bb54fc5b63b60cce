import { ActionIcon, Menu, Text, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import {
  IconCoins,
  IconCookie,
  IconLogout,
  IconMoon,
  IconShieldLock,
  IconSun,
  IconUserCircle,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useMe } from "@/lib/session";
import { signOut } from "./queries";

export function UserMenu() {
  const { t } = useTranslation();
  const me = useMe();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  const leave = useMutation({ mutationFn: signOut });

  return (
    <Menu
      position="right-end"
      width={220}
      shadow="md"
      withinPortal={false}
      floatingStrategy="fixed"
      withInitialFocusPlaceholder={false}
    >
      <Menu.Target>
        <ActionIcon
          size={34}
          radius="xl"
          bg="var(--selected)"
          c="var(--accent)"
          fw={600}
          aria-label={t("shell.account", { name: me.username })}
        >
          {[...me.username][0]?.toUpperCase()}
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          <Text c="var(--text)" fw={600} truncate>
            {me.username}
          </Text>
          {t(`role.${me.role}`)}
        </Menu.Label>
        <Menu.Divider />
        <Menu.Item component={Link} to="/settings/account" leftSection={<IconUserCircle size={16} />}>
          {t("route.account")}
        </Menu.Item>
        <Menu.Item
          leftSection={other === "dark" ? <IconMoon size={16} /> : <IconSun size={16} />}
          onClick={() => setColorScheme(other)}
        >
          {t(`shell.${other}`)}
        </Menu.Item>
        {me.permissions.includes("manage_site") && (
          <Menu.Item component={Link} to="/credits" leftSection={<IconCoins size={16} />}>
            {t("route.credits")}
          </Menu.Item>
        )}
        <Menu.Item component={Link} to="/privacy_notice" leftSection={<IconShieldLock size={16} />}>
          {t("route.privacyNotice")}
        </Menu.Item>
        <Menu.Item component={Link} to="/cookie_policy" leftSection={<IconCookie size={16} />}>
          {t("route.cookiePolicy")}
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => leave.mutate()}>
          {t("shell.signOut")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
