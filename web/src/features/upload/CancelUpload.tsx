import { Button } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useLeaveBlocker } from "@/lib/leaving";
import { Confirm } from "@/ui/Confirm";

/** The button that cancels a running upload. It asks first, and so does leaving the page. */
export function CancelUpload({ onCancel }: { onCancel: () => void }) {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const blocker = useLeaveBlocker();
  return (
    <>
      <Button variant="default" onClick={() => setAsking(true)}>
        {t("upload.cancel")}
      </Button>
      <Confirm
        opened={asking || blocker.state === "blocked"}
        danger
        title={t("upload.cancelTitle")}
        text={t("upload.cancelText")}
        yes={t("upload.cancelYes")}
        no={t("upload.cancelNo")}
        onYes={() => {
          onCancel();
          setAsking(false);
          blocker.proceed?.();
        }}
        onNo={() => {
          setAsking(false);
          blocker.reset?.();
        }}
      />
    </>
  );
}
