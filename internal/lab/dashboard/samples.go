package dashboard

import (
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/platform/database"
)

var (
	openStates     = []string{"new", "in_review", "awaiting_confirmation"}
	finishedStates = []string{"diagnosed", "undiagnosed"}
	outcomes       = []string{"diagnosed", "undiagnosed", "open", "failed"}
)

const (
	isFinished    = ` IN ('diagnosed', 'undiagnosed')`
	sampleColumns = `a.type, a.status, a.created_at AS uploaded, c.inspection_state AS state, coalesce(k.name, '') AS kit, up.geneset`
	sampleJoins   = ` JOIN runs r ON r.id = a.run_id JOIN uploads up ON up.id = r.upload_id LEFT JOIN kits k ON k.id = up.kit_id`
)

type sample struct {
	Analysis                  int64
	Status                    analysis.Status
	Uploaded                  database.Time
	Type, State, Kit, Geneset string
}

// outcome counts a case that someone has finished by its finding, whatever became of its analysis.
func (s sample) outcome() string {
	switch {
	case slices.Contains(finishedStates, s.State):
		return s.State
	case s.Status == analysis.Failed:
		return "failed"
	}
	return "open"
}

func (s sample) kit() name {
	switch {
	case s.Kit != "":
		return named(s.Kit)
	case strings.HasSuffix(s.Type, "vcf"):
		return named(kit.VCF.Name.Name)
	}
	return word("no_kit")
}

func (s sample) progress() name {
	switch s.Status {
	case analysis.Queued, analysis.Failed:
		return word(string(s.Status))
	case analysis.Completed:
		return word("done")
	}
	return word("running")
}

func uploaded(ctx context.Context, s *scope) ([]sample, error) {
	return read[sample](ctx, s, query{columns: sampleColumns, joins: sampleJoins, moment: "a.created_at"})
}

func sampleStatus(ctx context.Context, s *scope) ([]*tally, error) {
	samples, err := uploaded(ctx, s)
	uploads := s.timeline("uploads", count, outcomes...)
	progress := counting("progress").inOrder("queued", "running", "done", "failed")
	review := counting("review").inOrder(slices.Concat(openStates, finishedStates)...)
	for _, one := range samples {
		uploads.add(one.Analysis, s.stepAt(one.Uploaded), one.outcome())
		progress.add(one.Analysis, one.progress(), "")
		if one.outcome() != "failed" {
			review.add(one.Analysis, word(one.State), "")
		}
	}
	return []*tally{uploads, progress, review}, err
}

func panelPerformance(ctx context.Context, s *scope) ([]*tally, error) {
	samples, err := uploaded(ctx, s)
	kits, sets := counting("kits", outcomes...), counting("gene_sets", outcomes...)
	kitYield, setYield := &tally{name: "kit_yield", measure: share}, &tally{name: "gene_set_yield", measure: share}
	for _, one := range samples {
		kits.add(one.Analysis, one.kit(), one.outcome())
		sets.add(one.Analysis, named(one.Geneset), one.outcome())
		if found, finished := map[string]float64{"diagnosed": 1, "undiagnosed": 0}[one.State]; finished {
			kitYield.addValue(one.Analysis, one.kit(), found)
			setYield.addValue(one.Analysis, named(one.Geneset), found)
		}
	}
	return []*tally{kits, kitYield, sets, setYield}, err
}
