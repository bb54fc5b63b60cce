package review

import (
	"context"
	"errors"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
)

// Actionability is what the evidence makes of a tumour's alteration. Both parts are empty below tier II. It is stored.
type Actionability struct {
	Tier  oncology.Tier  `json:"amp_tier,omitempty" enum:"IA,IB,IIC,IID"`
	Level oncology.Level `json:"therapy_level,omitempty" enum:"1,2A,2B,3A,3B,4,R1,R2" doc:"The strongest"`
}

// strong reports whether it is of tier I.
func (x *Actionability) strong() bool { return x != nil && (x.Tier == "IA" || x.Tier == "IB") }

// actionability is nil for no tumour.
func (t *tumour) actionability(hash string) *Actionability {
	if t == nil {
		return nil
	}
	if all := t.weighed([]string{hash}); len(all) > 0 && all[0].Tier.Rank() < oncology.Tier("III").Rank() {
		return &Actionability{all[0].Tier, all[0].BestLevel()}
	}
	return &Actionability{}
}

// strong returns the hashes of the alterations of tier I.
func (t *tumour) strong() (hashes []string) {
	if t == nil {
		return nil
	}
	for hash := range t.keys {
		if t.actionability(hash).strong() {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// tumourBy weighs a tumour's stored calls by any release, refused secondary findings too.
func (s *Service) tumourBy(ctx context.Context, a *analysis.Analysis, release *reference.Release, options annotate.Options) (t *tumour, err error) {
	in, inputErr := s.tumourInputs(ctx, a, "")
	verdicts, verdictErr := verdictsOf(a).values(ctx, s.DB.Conn, nil)
	if err := errors.Join(inputErr, verdictErr); err != nil {
		return nil, err
	}
	err = s.withWholeTable(ctx, a, func(table *variantstore.Table) (err error) {
		t, err = weighBy(ctx, release, options, table, &rankedFile{}, in, verdicts, nil)
		return err
	})
	return t, err
}

// ownTumour is tumourBy for the analysis's own annotation, and nil for a germline one.
func (s *Service) ownTumour(ctx context.Context, a *analysis.Analysis) (*tumour, error) {
	if !a.Type().IsSomatic() {
		return nil, nil
	}
	annotation, err := s.Analyses.Annotation(ctx, a, "")
	if err != nil {
		return nil, err
	}
	release, err := s.Analyses.Release(ctx, a, "")
	if err != nil {
		return nil, err
	}
	return s.tumourBy(ctx, a, release, annotation.Options.V)
}
