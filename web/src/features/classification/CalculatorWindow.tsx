import { Button, Group, Modal } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { useCanJudge } from "@/features/review/judging/useCanJudge";
import type { Details } from "@/features/review/queries";
import classes from "./Classification.module.css";
import type { CodeChange, useCaseChanges } from "./changes";

interface Props<Change extends CodeChange> {
  analysis: Analysis;
  title: (variant: string) => string;
  variant: Details["variant"];
  editing: ReturnType<typeof useCaseChanges<Change>>;
  verdict: {
    class: string | undefined;
    /** Missing while the class is being worked out. */
    save?: () => void;
    form?: ReactNode;
    touched?: boolean;
  };
  onClose: () => void;
  children: ReactNode;
}

/** The window around a variant's calculator, with the buttons that save it. */
export function CalculatorWindow<Change extends CodeChange>(props: Props<Change>) {
  const { analysis, title, variant, editing, verdict, onClose, children } = props;
  const { t } = useTranslation();
  const canEdit = useCanJudge(analysis);
  const untouched = !editing.changed && !verdict.touched;
  return (
    <Modal
      opened
      size={1120}
      title={title([variant.gene_symbol, variant.hgvsc ?? variant.variant_id].filter(Boolean).join(" "))}
      closeButtonProps={{ "aria-label": t("common.close") }}
      closeOnEscape={untouched}
      closeOnClickOutside={untouched}
      styles={{
        header: { background: "var(--surface)" },
        content: { background: "var(--surface)" },
        body: { paddingBottom: 0, "--calculator-top": "60px" },
      }}
      onClose={onClose}
      // The table's and the drawer's keys must not move to another variant behind the calculator.
      onKeyDown={(event) => event.stopPropagation()}
    >
      {children}
      {canEdit && (
        <div className={classes.footer}>
          {verdict.form}
          <Group justify="flex-end" gap="xs">
            <Button
              variant="subtle"
              mr="auto"
              disabled={editing.changes.length === 0}
              onClick={() => editing.setChanges([])}
            >
              {t("calculator.reset")}
            </Button>
            <Button variant="default" disabled={!editing.changed || editing.saving} onClick={() => editing.save()}>
              {t("calculator.save")}
            </Button>
            <Button disabled={!verdict.save || editing.saving} onClick={verdict.save}>
              {t("calculator.saveVerdict", { class: verdict.class })}
            </Button>
          </Group>
        </div>
      )}
    </Modal>
  );
}
