import type { Analysis } from "@/features/analysis/queries";
import { useCan } from "@/lib/session";

/** False also in the relatives of a case that the user reviews blind. */
export const useCanJudge = (analysis: Analysis) => useCan("edit") && (analysis.blind_review ?? 0) >= 0;
