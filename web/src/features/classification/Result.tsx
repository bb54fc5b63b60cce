import { Group, Stack, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { CLASS_TONES, ClassTag } from "@/ui/ClassTag";
import { Tag } from "@/ui/Tag";
import tones from "@/ui/tones.module.css";
import classes from "./Classification.module.css";
import type { Calculation } from "./queries";
import { StrengthMark } from "./StrengthMark";
import { usePointsText } from "./words";

/** How many whole points of the bar each class takes. The outer two go on without end. */
const ZONES = [
  ["B", 4],
  ["LB", 6],
  ["VUS", 6],
  ["LP", 4],
  ["P", 4],
] as const;
const [LOWEST, HIGHEST] = [-10, 13];

function PointsBar({ calculation: { acmg, acmg_points: points, class_change: change } }: { calculation: Calculation }) {
  const { t } = useTranslation();
  const place =
    (Math.min(Math.max(change === "stands_alone" ? LOWEST : points, LOWEST), HIGHEST) - LOWEST + 0.5) /
    (HIGHEST - LOWEST + 1);
  return (
    <div className={classes.bar} role="img" aria-label={t("acmg.bar", { points })}>
      {ZONES.map(([name, width]) => (
        <div
          key={name}
          className={`${classes.zone} ${tones[CLASS_TONES[name]]}`}
          style={{ flexGrow: width }}
          title={t(`acmgRange.${name}`)}
          data-current={name === acmg.replaceAll("+", "") || undefined}
        >
          {name}
        </div>
      ))}
      <div className={classes.marker} style={{ left: `${100 * place}%` }} />
    </div>
  );
}

/** A class with its points on the scale, and any rule that changed it. */
export function Result({ calculation, codes }: { calculation: Calculation; codes?: boolean }) {
  const { t } = useTranslation();
  const pointsText = usePointsText();
  const { acmg, acmg_points: points, counted, class_change: change } = calculation;
  return (
    <Stack gap={4}>
      <Group gap={8} mih={22} role="status">
        <ClassTag value={acmg} long />
        <Text fw={600}>{t("acmg.points", { count: Math.abs(points), points: pointsText(points) })}</Text>
        {codes && (
          <Group gap={4}>
            {counted.map(({ notation, points, strength }) => (
              <Tag key={notation}>
                <StrengthMark strength={strength} benign={points < 0} />
                {`${notation} ${pointsText(points)}`}
              </Tag>
            ))}
          </Group>
        )}
      </Group>
      <PointsBar calculation={calculation} />
      {change && (
        <Text size="xs" c="dimmed">
          {t(`acmgChange.${change}`)}
        </Text>
      )}
    </Stack>
  );
}
