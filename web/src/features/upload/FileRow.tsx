import { CloseButton, Group, Progress, Stack, Text } from "@mantine/core";
import { IconFileText } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import { Notice } from "@/ui/Notice";
import { Tag, type Tone } from "@/ui/Tag";
import type { Item } from "./useUpload";

const RESTING: Partial<Record<Item["phase"], Tone>> = {
  waiting: "neutral",
  cancelled: "neutral",
  completed: "success",
  failed: "danger",
};

export function FileRow({ item: { file, phase, sent, error }, onRemove }: { item: Item; onRemove?: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const resting = RESTING[phase];
  return (
    <Stack component="li" gap="xs" p="sm" bd="1px solid var(--border)" bdrs="md">
      <Group gap="xs" wrap="nowrap" mih={22}>
        <IconFileText size={18} color="var(--muted)" aria-hidden />
        <Text fw={550} truncate>
          {file.name}
        </Text>
        <Text c="dimmed" mr="auto" flex="none">
          {format.bytes(file.size)}
        </Text>
        <Tag tone={resting ?? (phase === "retrying" ? "warning" : "accent")}>
          {t(`upload.phase.${phase}`, { percent: format.percent(Math.floor(sent * 100) / 100) })}
        </Tag>
        {onRemove && phase !== "completed" && (
          <CloseButton size="sm" aria-label={t("upload.remove", { name: file.name })} onClick={onRemove} />
        )}
      </Group>
      {!resting && <Progress size="sm" value={Math.floor(sent * 100)} animated={sent === 1} aria-label={file.name} />}
      {error && <Notice tone="danger">{error}</Notice>}
    </Stack>
  );
}
