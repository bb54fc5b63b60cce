import { Button, Center } from "@mantine/core";
import { IconAlertTriangle, IconLock, IconMapOff } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";
import { Link, Navigate, useLocation, useRouteError } from "react-router";
import { statusOf } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { Empty } from "@/ui/Empty";

/** A page's script or style did not arrive, as happens after the server is upgraded. */
export class ChunkLoadError extends Error {}

/** The same failure of a part that a page loads later, such as the viewer, is a plain error that only this event marks. */
const failedImports = new Set<unknown>();
window.addEventListener("vite:preloadError", ({ payload }) => failedImports.add(payload));

function DeadEnd({ name, icon }: { name: "forbidden" | "notFound"; icon: typeof IconLock }) {
  const { t } = useTranslation();
  return (
    <Center h="100%">
      <Empty icon={icon} order={1} title={t(`route.${name}`)} text={t(`errorPage.${name}`)}>
        <Button component={Link} to="/" variant="default">
          {t("errorPage.home")}
        </Button>
      </Empty>
    </Center>
  );
}

export const ForbiddenPage = () => <DeadEnd name="forbidden" icon={IconLock} />;
export const NotFoundPage = () => <DeadEnd name="notFound" icon={IconMapOff} />;

export function BrokenPage() {
  const { t } = useTranslation();
  const error = useRouteError();
  const { pathname } = useLocation();
  if (statusOf(error) === 404) return pathname === "/404" ? <NotFoundPage /> : <Navigate to="/404" replace />;
  const text = error instanceof ChunkLoadError || failedImports.has(error) ? t("errorPage.chunk") : errorText(error);
  return (
    <Center component="main" h="100dvh">
      <Empty icon={IconAlertTriangle} order={1} title={t("common.loadError")} text={text}>
        <Button onClick={() => window.location.reload()}>{t("errorPage.reload")}</Button>
      </Empty>
    </Center>
  );
}
