import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  opened: boolean;
  title: string;
  text: string;
  yes: string;
  no: string;
  danger?: boolean;
  busy?: boolean;
  onYes: () => void;
  onNo: () => void;
  children?: ReactNode;
}

export function Confirm({ opened, title, text, yes, no, danger, busy, onYes, onNo, children }: Props) {
  return (
    <Modal
      opened={opened}
      onClose={onNo}
      title={title}
      withCloseButton={false}
      centered
      padding="lg"
      radius="lg"
      styles={{ title: { fontWeight: 600, fontSize: 15 } }}
    >
      <Stack>
        <Text>{text}</Text>
        {children}
      </Stack>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={onNo}>
          {no}
        </Button>
        <Button color={danger ? "red.9" : undefined} loading={busy} onClick={onYes}>
          {yes}
        </Button>
      </Group>
    </Modal>
  );
}
