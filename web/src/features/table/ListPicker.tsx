import { ActionIcon, Group, Text, TextInput, UnstyledButton } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconGripVertical, IconPlus, IconSearch, IconX } from "@tabler/icons-react";
import { type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { contains } from "@/lib/text";
import classes from "./ListPicker.module.css";

export interface Offer {
  id: string;
  title: string;
  hint?: string;
}

interface Props {
  label: string;
  offers: Offer[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
  /** A further control in a chosen item's row. */
  control?: (offer: Offer) => ReactNode;
}

/** Chooses some of many things, and their order. */
export function ListPicker({ label, offers, chosen, onChange, control }: Props) {
  const { t } = useTranslation();
  const [search, setSearch] = useState("");
  const finder = useRef<HTMLInputElement>(null);
  const dragged = useRef("");
  const without = (id: string) => chosen.filter((other) => other !== id);
  const moveTo = (id: string, place: number) => onChange(without(id).toSpliced(Math.max(place, 0), 0, id));
  const others = offers.filter(({ id, title }) => !chosen.includes(id) && contains(`${title} ${id}`, search));
  const button = (name: string, Picture: typeof IconX, onClick: () => void) => (
    <ActionIcon variant="subtle" color="gray" size={24} aria-label={name} onClick={onClick}>
      <Picture size={14} aria-hidden />
    </ActionIcon>
  );
  return (
    <div className={classes.lists}>
      <div>
        <Group h={30}>
          <Text fw={550}>{label}</Text>
        </Group>
        <ol className={classes.list} aria-label={label}>
          {chosen
            .flatMap((id) => offers.find((offer) => offer.id === id) ?? [])
            .map((offer) => {
              const [name, place] = [offer.title, chosen.indexOf(offer.id)];
              return (
                <li
                  key={offer.id}
                  className={classes.item}
                  draggable
                  onDragStart={() => {
                    dragged.current = offer.id;
                  }}
                  onDragOver={(event) => event.preventDefault()}
                  onDrop={() => chosen.includes(dragged.current) && moveTo(dragged.current, place)}
                >
                  <IconGripVertical size={13} color="var(--muted)" aria-hidden />
                  <span title={offer.hint}>{name}</span>
                  {control?.(offer)}
                  {button(t("table.moveUp", { name }), IconArrowUp, () => moveTo(offer.id, place - 1))}
                  {button(t("table.moveDown", { name }), IconArrowDown, () => moveTo(offer.id, place + 1))}
                  {button(t("table.remove", { name }), IconX, () => onChange(without(offer.id)))}
                </li>
              );
            })}
        </ol>
      </div>
      <div>
        <TextInput
          ref={finder}
          size="xs"
          aria-label={t("table.find")}
          placeholder={t("table.find")}
          leftSection={<IconSearch size={14} aria-hidden />}
          data-autofocus
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        <ul className={classes.list} aria-label={t("table.others")}>
          {others.map(({ id, title, hint }) => (
            <li key={id}>
              <UnstyledButton
                className={classes.item}
                title={hint}
                aria-label={t("table.add", { name: title })}
                onClick={() => {
                  onChange([...chosen, id]);
                  // The button goes, and would take the focus with it.
                  finder.current?.focus();
                  finder.current?.select();
                }}
              >
                <span>{title}</span>
                <IconPlus size={14} color="var(--muted)" aria-hidden />
              </UnstyledButton>
            </li>
          ))}
          {others.length === 0 && (
            <Text component="li" size="xs" c="dimmed" p="xs">
              {t("table.noOthers")}
            </Text>
          )}
        </ul>
      </div>
    </div>
  );
}
