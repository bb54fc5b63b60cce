import { Group, Pagination, Text } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { useTranslation } from "react-i18next";

interface Props {
  page: number;
  size: number;
  count: number;
  onChange: (page: number) => void;
  children?: ReactNode;
}

export function Pager({ page, size, count, onChange, children }: Props) {
  const { t } = useTranslation();
  const pages = Math.max(1, Math.ceil(count / size));
  // An old address can name a page that no longer exists.
  useEffect(() => {
    if (page > pages) onChange(pages);
  }, [page, pages, onChange]);
  if (count === 0) return null;

  return (
    <Group px={16} py={6} mih={42} gap="md" style={{ borderTop: "1px solid var(--border)" }}>
      <Text c="dimmed" size="xs" mr="auto">
        {t("pager.range", { first: (page - 1) * size + 1, last: Math.min(count, page * size), total: count })}
      </Text>
      {children}
      <Pagination
        size="sm"
        gap={4}
        hideWithOnePage
        total={pages}
        value={page}
        onChange={onChange}
        getControlProps={(control) => ({ "aria-label": t(`pager.${control}`) })}
        getItemProps={(number) => ({ "aria-label": t("pager.page", { number }) })}
      />
    </Group>
  );
}
