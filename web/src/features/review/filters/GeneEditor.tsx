import { Button, Group, Textarea } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { genesIn } from "../choices";

export function GeneEditor({ chosen, onChange }: { chosen: string[]; onChange: (genes: string[]) => void }) {
  const { t } = useTranslation();
  const [text, setText] = useState(chosen.join(", "));
  const apply = () => onChange(genesIn(text));
  return (
    <>
      <Textarea
        label={t("filter.genes")}
        description={t("filter.genesHint")}
        rows={3}
        resize="vertical"
        spellCheck={false}
        data-autofocus
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          apply();
        }}
      />
      <Group justify="flex-end" mt="xs">
        <Button size="xs" onClick={apply}>
          {t("filter.apply")}
        </Button>
      </Group>
    </>
  );
}
