import { Stack } from "@mantine/core";
import type { Problem } from "@/lib/api/problem";
import { Notice } from "@/ui/Notice";
import { warningTexts } from "./warnings";

/** What to look at before signing or freezing. */
export function WarningsNotice({ warnings }: { warnings: Problem[] }) {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning">
      <Stack gap={8}>
        {[...new Set(warningTexts(warnings))].map((text) => (
          <div key={text}>{text}</div>
        ))}
      </Stack>
    </Notice>
  );
}
