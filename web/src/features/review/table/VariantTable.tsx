import { UnstyledButton } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { IconArrowDown, IconArrowUp } from "@tabler/icons-react";
import { type ColumnSort, functionalUpdate, type Header, useTable } from "@tanstack/react-table";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useMemo, useRef } from "react";
import { useTranslation } from "react-i18next";
import type { Variant } from "../queries";
import { columns, features } from "./columns";
import classes from "./VariantTable.module.css";

const ROW_HEIGHT = 34;
const KEY_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

interface Props {
  /** Names the filter, the order and the page. When it changes, the table returns to its top. */
  view: string;
  variants: Variant[];
  sort: ColumnSort;
  onSort: (sort: ColumnSort) => void;
  /** The hash of the variant that is open. */
  selected: string | null;
  onSelect: (hash: string) => void;
}

/** One page of variants. Only the rows in view are drawn. */
export function VariantTable({ view, variants, sort, onSort, selected, onSelect }: Props) {
  const { t } = useTranslation();
  const sorting = useMemo(() => [{ id: sort.id, desc: sort.desc }], [sort.id, sort.desc]);
  const table = useTable({
    features,
    columns,
    data: variants,
    getRowId: (variant) => variant.variant_hash,
    manualSorting: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    state: { sorting },
    onSortingChange: (update) => onSort(functionalUpdate(update, sorting)[0] ?? sort),
  });
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: variants.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    scrollMargin: ROW_HEIGHT, // the header
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 10,
  });

  useEffect(() => {
    if (view) scroller.current?.scrollTo({ top: 0 });
  }, [view]);
  const index = variants.findIndex((variant) => variant.variant_hash === selected);
  useEffect(() => {
    if (index >= 0) virtual.scrollToIndex(index);
  }, [index, virtual]);
  function move(step: number) {
    const next = variants[Math.max(0, index + step)];
    if (next) onSelect(next.variant_hash);
  }
  function onKeyDown(event: KeyboardEvent) {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    move(step);
  }
  useHotkeys([
    ["j", () => move(1)],
    ["k", () => move(-1)],
  ]);

  const { rows } = table.getRowModel();
  const inView = virtual.getVirtualItems();
  const above = (inView[0]?.index ?? 0) * ROW_HEIGHT;
  return (
    <div ref={scroller} className={classes.scroller}>
      <div style={{ height: (rows.length + 1) * ROW_HEIGHT }}>
        <table
          className={classes.table}
          style={{ minWidth: table.getTotalSize() }}
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA in HTML allows a table to be a grid
          role="grid"
          tabIndex={0}
          aria-label={t("sample.variants")}
          aria-rowcount={rows.length + 1}
          aria-activedescendant={inView.some((item) => item.index === index) ? `variant-${selected}` : undefined}
          onKeyDown={onKeyDown}
        >
          <thead>
            <tr aria-rowindex={1}>
              {table.getFlatHeaders().map((header) => (
                <HeaderCell key={header.id} header={header} />
              ))}
            </tr>
          </thead>
          <tbody>
            {above > 0 && <tr style={{ height: above }} aria-hidden />}
            {inView
              .flatMap((item) => rows[item.index] ?? [])
              .map((row) => (
                <tr
                  key={row.id}
                  id={`variant-${row.id}`}
                  aria-rowindex={row.index + 2}
                  aria-selected={row.id === selected}
                  onClick={() => onSelect(row.id)}
                >
                  {row.getAllCells().map((cell) => (
                    <td key={cell.id} data-right={cell.column.columnDef.meta?.right}>
                      <table.FlexRender cell={cell} />
                    </td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function HeaderCell({ header: { column } }: { header: Header<typeof features, Variant, unknown> }) {
  const { t } = useTranslation();
  const { meta } = column.columnDef;
  const title = meta && t(`field.${meta.field}`);
  const sorted = column.getIsSorted();
  const Arrow = sorted === "asc" ? IconArrowUp : IconArrowDown;
  const direction = sorted === "asc" ? "ascending" : "descending";
  return (
    <th
      scope="col"
      style={{ width: column.getSize() }}
      data-right={meta?.right}
      aria-sort={sorted ? direction : undefined}
    >
      {column.getCanSort() ? (
        <UnstyledButton className={classes.sorter} onClick={column.getToggleSortingHandler()}>
          {title}
          {sorted && <Arrow size={13} aria-hidden />}
        </UnstyledButton>
      ) : (
        title
      )}
    </th>
  );
}
