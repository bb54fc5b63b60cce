import { Button, Group, Modal, Text } from "@mantine/core";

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
}

export function Confirm({ opened, title, text, yes, no, danger, busy, onYes, onNo }: Props) {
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
      <Text>{text}</Text>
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
