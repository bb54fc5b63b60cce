import { Button, CloseButton, FileButton, Group, Stack, Text } from "@mantine/core";
import { IconPaperclip } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import { Notice } from "@/ui/Notice";
import { infoQuery } from "./queries";

/** Chooses a message's attachments, and refuses at once those that the server would. */
export function FilePicker({ files, onChange }: { files: File[]; onChange: (files: File[]) => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { attachment_limit: size = Infinity, max_attachments: limit = Infinity } = useQuery(infoQuery).data ?? {};
  const [refusal, setRefusal] = useState("");
  const reset = useRef<() => void>(null);
  function add(chosen: File[]) {
    const large = chosen.find((file) => file.size >= size);
    const kept = [...files, ...chosen.filter((file) => file.size < size)];
    if (large) setRefusal(t("problem.attachment_size_error", { file: large.name }));
    else setRefusal(kept.length > limit ? t("problem.too_many_attachments_error", { limit }) : "");
    onChange(kept.slice(0, limit));
    reset.current?.();
  }
  return (
    <Stack gap={6}>
      <Group gap="sm">
        <FileButton multiple name="attachments" resetRef={reset} onChange={add}>
          {(props) => (
            <Button {...props} variant="default" size="xs" leftSection={<IconPaperclip size={14} />}>
              {t("ticket.attach")}
            </Button>
          )}
        </FileButton>
        <Text size="xs" c="dimmed">
          {t("ticket.attachHint")}
        </Text>
      </Group>
      {refusal && <Notice tone="danger">{refusal}</Notice>}
      {files.map((file, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two files can have one name
        <Group key={index} gap="xs" wrap="nowrap">
          <Text truncate>{file.name}</Text>
          <Text size="xs" c="dimmed" flex="none">
            {format.bytes(file.size)}
          </Text>
          <CloseButton
            size="sm"
            aria-label={t("ticket.remove", { name: file.name })}
            onClick={() => onChange(files.toSpliced(index, 1))}
          />
        </Group>
      ))}
    </Stack>
  );
}
