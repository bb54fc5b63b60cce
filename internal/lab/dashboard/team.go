package dashboard

import (
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/platform/database"
)

type resolution struct {
	sample
	Finished   database.Time
	Owner, Due string
}

// resolutions returns the cases that were finished in the period, and still are. A reopened case counts from the last time
// that it was finished, and a change between the two findings moves nothing.
func resolutions(ctx context.Context, s *scope) ([]resolution, error) {
	return read[resolution](ctx, s, query{
		columns: sampleColumns + `, f.created_at AS finished, u.username AS owner, f.due_date AS due`,
		joins: sampleJoins + `
			JOIN inspection_steps f ON f.case_id = c.id AND f.revision = (
				SELECT min(revision) FROM inspection_steps WHERE case_id = c.id AND revision > (
					SELECT coalesce(max(revision), -1) FROM inspection_steps WHERE case_id = c.id AND state NOT` + isFinished + `))
			JOIN users u ON u.id = coalesce(f.assigned_to, f.created_by)`,
		moment: "f.created_at",
	})
}

func teamPerformance(ctx context.Context, s *scope) ([]*tally, error) {
	finished, workload := counting("finished", finishedStates...), counting("workload", openStates...)
	verdicts, reports := counting("verdicts"), counting("reports", "frozen", "signed")
	resolved, err := resolutions(ctx, s)
	for _, one := range resolved {
		finished.add(one.Analysis, named(one.Owner), one.State)
	}
	for into, queries := range map[*tally][]query{
		workload: {{
			columns: `coalesce(u.username, '') AS who, c.inspection_state AS part`, joins: `LEFT JOIN users u ON u.id = c.assigned_to`,
			and: `a.status <> 'failed' AND c.inspection_state NOT` + isFinished,
		}},
		verdicts: {{
			columns: `u.username AS who`, joins: `JOIN verdicts j ON j.made_in_case_id = c.id JOIN users u ON u.id = j.created_by`,
			moment: "j.created_at", and: `j.pathogenicity <> ''`,
		}},
		reports: {reportsQuery("frozen"), reportsQuery("signed")},
	} {
		for _, q := range queries {
			deeds, readErr := read[struct {
				Analysis  int64
				Who, Part string
			}](ctx, s, q)
			err = errors.Join(err, readErr)
			for _, deed := range deeds {
				who := named(deed.Who)
				if deed.Who == "" {
					who = word("unassigned")
				}
				into.add(deed.Analysis, who, deed.Part)
			}
		}
	}
	return []*tally{finished, workload, verdicts, reports}, err
}

// reportsQuery finds who froze, or signed, the versions that were frozen in the period. Until then a signature can lapse.
func reportsQuery(deed string) query {
	return query{
		columns: `u.username AS who, '` + deed + `' AS part`, moment: "v.frozen_at",
		joins: `JOIN reports r ON r.analysis_id = a.id JOIN report_versions v ON v.report_id = r.id JOIN users u ON u.id = v.` + deed + `_by`,
	}
}

// A case lies in the first span whose limit, in days, it does not pass.
var (
	spans      = []string{"within_1", "within_3", "within_7", "within_14", "within_30", "over_30"}
	spanLimits = []float64{1, 3, 7, 14, 30}
)

func resolutionTimes(ctx context.Context, s *scope) ([]*tally, error) {
	resolved, err := resolutions(ctx, s)
	trend, spread := s.timeline("turnaround", medianDays), counting("spans", finishedStates...).inOrder(spans...)
	byKit, byUser := &tally{name: "kit_turnaround", measure: medianDays}, &tally{name: "user_turnaround", measure: medianDays}
	deadlines := counting("deadlines").inOrder("on_time", "late", "no_due_date")
	for _, one := range resolved {
		days := one.Finished.Sub(one.Uploaded.Time).Hours() / 24
		trend.addValue(one.Analysis, s.stepAt(one.Finished), days)
		byKit.addValue(one.Analysis, one.kit(), days)
		byUser.addValue(one.Analysis, named(one.Owner), days)
		span, _ := slices.BinarySearch(spanLimits, days)
		spread.add(one.Analysis, word(spans[span]), one.State)
		met := "on_time"
		if one.Due == "" {
			met = "no_due_date"
		} else if dayOf(s.day(one.Finished.Time)) > one.Due {
			met = "late"
		}
		deadlines.add(one.Analysis, word(met), "")
	}
	return []*tally{trend, spread, deadlines, byKit, byUser}, err
}
