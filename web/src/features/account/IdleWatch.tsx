import { Button, Group, Modal, Text } from "@mantine/core";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { lastActivity } from "@/lib/activity";
import { api, body, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { sessionEvents } from "@/lib/queryClient";
import { askLoginState, signOut } from "./queries";

const WARNING_MS = 60_000;
/** How often activity that makes no request, such as typing or reading, is reported. */
const REPORT_MS = 30_000;
/** How often the server is asked near the end, because another tab may have put that off. */
const ASK_MS = 5000;
/** The shortest time that a site can allow. The server's word replaces it. */
const LEAST_IDLE_MS = 300_000;

const extend = () => body(api.GET("/api/v1/extend_session/"));

/** Reports activity, warns before the server ends an idle session, and clears the screen when it has. */
export function IdleWatch() {
  const { t } = useTranslation();
  const [warning, setWarning] = useState<{ seconds: number; final: boolean }>();
  const [dismissed, setDismissed] = useState(false);
  const now = Date.now();
  const clock = useRef({ ends: now + LEAST_IDLE_MS, reported: now, asked: 0, final: false, busy: false }).current;

  async function learn(call: () => Promise<Schemas["AccountLoginState"]>) {
    clock.busy = true;
    try {
      const state = await call();
      clock.ends = state.logged_in ? Date.now() + (state.expires_in + 1) * 1000 : 0;
      clock.final = state.final ?? false;
    } catch (error) {
      if (codeOf(error) === "not_authenticated") clock.ends = 0;
    }
    clock.asked = Date.now();
    clock.busy = false;
    show();
    if (clock.ends <= Date.now()) sessionEvents.dispatchEvent(new CustomEvent("ended", { detail: "idle" }));
  }
  function show() {
    const left = clock.ends - Date.now();
    setWarning(left > WARNING_MS ? undefined : { seconds: Math.max(0, Math.floor(left / 1000)), final: clock.final });
  }
  function stay() {
    clock.reported = Date.now();
    setDismissed(warning?.final ?? false);
    void learn(extend);
  }
  const tick = useEffectEvent(() => {
    const time = Date.now();
    const left = clock.ends - time;
    if (clock.busy) return;
    if (!warning && lastActivity() > clock.reported && time - clock.reported > REPORT_MS) stay();
    else if (left <= 0 || (left <= WARNING_MS && time - clock.asked > ASK_MS)) void learn(askLoginState);
    else if (warning) show();
  });
  useEffect(() => {
    const timer = setInterval(() => tick(), 1000);
    return () => clearInterval(timer);
  }, []);

  if (!warning) return null;
  return (
    <Modal
      opened={!dismissed}
      onClose={stay}
      title={t("idle.title")}
      withCloseButton={false}
      centered
      zIndex={1000}
      padding="lg"
      radius="lg"
      styles={{ title: { fontWeight: 600, fontSize: 15 } }}
    >
      <Text>{t(warning.final ? "idle.final" : "idle.text", { seconds: warning.seconds })}</Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={signOut}>
          {t("shell.signOut")}
        </Button>
        <Button data-autofocus onClick={stay}>
          {t(warning.final ? "common.close" : "idle.stay")}
        </Button>
      </Group>
    </Modal>
  );
}
