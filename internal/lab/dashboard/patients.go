package dashboard

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/database"
)

func phenotypeCounts(ctx context.Context, s *scope) (tallies []*tally, err error) {
	for _, source := range []struct{ chart, id, join string }{
		{"observed", "term_id", `case_phenotypes p ON p.case_id = c.id AND p.observed`},
		{"excluded", "term_id", `case_phenotypes p ON p.case_id = c.id AND NOT p.observed`},
		{"diseases", "disease_id", `case_diseases p ON p.case_id = c.id`},
	} {
		terms, readErr := read[struct {
			sample
			Term, Name string
		}](ctx, s, query{columns: `a.status, c.inspection_state AS state, p.name, p.` + source.id + ` AS term`, joins: `JOIN ` + source.join, moment: "a.created_at"})
		t := counting(source.chart, outcomes...)
		for _, one := range terms {
			t.add(one.Analysis, name{one.Term, cmp.Or(one.Name, one.Term)}, one.outcome())
		}
		tallies, err = append(tallies, t), errors.Join(err, readErr)
	}
	return tallies, err
}

// biomarkerStats counts what the tumours' cases record. A TMB that is computed from the calls is no record: it follows each
// judgement, and takes seconds a sample.
func biomarkerStats(ctx context.Context, s *scope) ([]*tally, error) {
	tumours, err := read[struct {
		Analysis          int64
		Code, Cancer, MSI string
		TMB               *float64
		Biomarkers        database.JSON[[]person.Biomarker]
	}](ctx, s, query{
		columns: `c.tumour_type AS code, c.cancer_type AS cancer, c.msi, c.tmb, c.biomarkers`, moment: "a.created_at", and: `a.type LIKE 'somatic%'`,
	})
	types, others := counting("tumour_types"), counting("other_biomarkers")
	msi, tmb := counting("msi").inOrder("high", "low", "stable", "none"), counting("tmb").inOrder("high", "low", "none")
	pdl1 := counting("pd_l1").inOrder("from_50", "from_10", "from_1", "below_1", "other_score", "none")
	for _, t := range tumours {
		types.add(t.Analysis, caseless(cmp.Or(t.Code, t.Cancer)), "")
		msi.add(t.Analysis, word(cmp.Or(t.MSI, "none")), "")
		burden, band, seen := "none", "", map[string]bool{}
		if t.TMB != nil {
			burden = new(somatic.Burden{Low: *t.TMB, High: *t.TMB}).Level()
		}
		for _, marker := range t.Biomarkers.V {
			switch known := somatic.MarkerNamed(marker.Name); known {
			case somatic.Purity: // it describes the specimen, not the tumour
			case somatic.PDL1:
				band = cmp.Or(somatic.PDL1Band(marker.Level), band, "other_score")
			default:
				if row := caseless(strings.TrimSuffix(cmp.Or(known, marker.Name)+": "+marker.Level, ": ")); !seen[row.key] {
					seen[row.key] = true
					others.add(t.Analysis, row, "")
				}
			}
		}
		tmb.add(t.Analysis, word(burden), "")
		pdl1.add(t.Analysis, word(cmp.Or(band, "none")), "")
	}
	return []*tally{types, msi, tmb, pdl1, others}, err
}

// caseless joins typed names that differ only in letter case.
func caseless(label string) name { return name{named(database.Fold(label)).key, label} }
