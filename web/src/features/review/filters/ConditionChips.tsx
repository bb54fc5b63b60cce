import { Button } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ComponentProps, useState } from "react";
import { useTranslation } from "react-i18next";
import { Builder } from "@/features/filter/Builder";
import { fingerprint } from "@/features/filter/conditions";
import { useDescribe } from "@/features/filter/words";
import { useKeys } from "@/features/table/useCursor";
import type { Filter } from "../queries";
import { TextChip } from "./Chip";

interface Props extends Omit<ComponentProps<typeof Builder>, "title" | "action" | "adding" | "onClose"> {
  /** Those of the filters that have no chip of their own. */
  shown?: Filter[];
}

/** The filters on any field: a chip for each, and the window that edits them. */
export function ConditionChips({ shown, ...builder }: Props) {
  const { filters, onApply } = builder;
  const { t } = useTranslation();
  const describe = useDescribe();
  const [open, setOpen] = useState<"adding" | "editing">();
  useKeys({ f: () => setOpen("adding") });
  return (
    <>
      {[...new Map((shown ?? filters).map((filter) => [fingerprint(filter), filter]))].map(([key, filter]) => (
        <TextChip
          key={key}
          text={describe(filter)}
          onEdit={() => setOpen("editing")}
          onClear={() => onApply(filters.filter((other) => fingerprint(other) !== key))}
        />
      ))}
      <Button
        variant="subtle"
        h={30}
        px={8}
        fw={500}
        c="var(--accent)"
        leftSection={<IconPlus size={14} aria-hidden />}
        onClick={() => setOpen("adding")}
      >
        {t("filter.add")}
      </Button>
      {open && (
        <Builder
          {...builder}
          title={t("builder.title")}
          action={t("filter.apply")}
          adding={open === "adding"}
          onApply={(where) => {
            onApply(where);
            setOpen(undefined);
          }}
          onClose={() => setOpen(undefined)}
        />
      )}
    </>
  );
}
