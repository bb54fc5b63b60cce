import { useTranslation } from "react-i18next";
import { restartAt } from "@/features/account/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { useCan, useMe } from "@/lib/session";
import { Actions } from "./Actions";
import { ofUser, type User } from "./queries";

interface Props {
  user: User;
  onEdit: () => void;
  onLink: (handover: Schemas["AccountHandover"]) => void;
}

export function UserActions({ user, onEdit, onLink }: Props) {
  const { t } = useTranslation();
  const mayImpersonate = useCan("manage_installation") && user.is_active && user.role !== "system_admin";
  const { impersonator } = useMe();
  if (impersonator || user.assignable_roles.length === 0) return null;

  const name = user.username;
  const setActive = (is_active: boolean) =>
    api.PATCH("/api/v1/users/{user_id}/", { ...ofUser(user), body: { is_active } });
  return (
    <Actions
      name={name}
      actions={[
        { label: t("admin.edit"), run: onEdit },
        user.is_active && {
          label: t(user.invited ? "users.newInvitation" : "users.resetPassword"),
          run: async () => onLink(await body(api.POST("/api/v1/users/{user_id}/password_link/", ofUser(user)))),
        },
        user.two_factor && {
          label: t("users.resetTwoFactor"),
          question: t("users.resetTwoFactorText", { name }),
          danger: true,
          run: () => api.DELETE("/api/v1/users/{user_id}/one_time_code/", ofUser(user)),
        },
        user.signed_in && {
          label: t("users.signOut"),
          question: t("users.signOutText", { name }),
          run: () => api.DELETE("/api/v1/users/{user_id}/sessions/", ofUser(user)),
        },
        mayImpersonate && {
          label: t("users.impersonate"),
          question: `${t("users.impersonateText", { name })} ${user.signed_in ? t("users.isSignedIn", { name }) : ""}`,
          async run() {
            restartAt((await body(api.POST("/api/v1/hijack/acquire/", { body: { user_pk: user.id } }))).next);
            await new Promise(() => {}); // this page is not the other user's to load
          },
        },
        user.is_active
          ? {
              label: t("users.deactivate"),
              question: t("users.deactivateText", { name }),
              danger: true,
              run: () => setActive(false),
            }
          : { label: t("users.activate"), run: () => setActive(true) },
      ]}
    />
  );
}
