import { useState } from "react";
import { Prose } from "@/features/report/fields/Prose";
import { Dialog } from "@/features/report/issue/Dialog";
import { useChange } from "./queries";

interface Props {
  title: string;
  text: string;
  label: string;
  yes: string;
  drafted?: string;
  send: (remark: string) => Promise<unknown>;
  onClose: () => void;
}

/** Asks for the reason for a step, and takes it. */
export function RemarkDialog({ label, drafted = "", send, onClose, ...words }: Props) {
  const [remark, setRemark] = useState(drafted);
  const step = useChange(() => send(remark), true);
  return (
    <Dialog
      {...words}
      ready={remark.trim() !== ""}
      step={step}
      onYes={() => step.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Prose data-autofocus label={label} limit={4000} value={remark} onChange={setRemark} />
    </Dialog>
  );
}
