package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/problem"
)

// ErrNotSomatic is the answer for a germline analysis.
var ErrNotSomatic = problem.Invalid("not_somatic_error", "This analysis is not of a tumour.")

// TumourType is a type in OncoTree.
type TumourType struct {
	Code   string `json:"code"`
	Name   string `json:"name"`
	Tissue string `json:"tissue"`
}

// Weighing says against what a tumour's variants are weighed.
type Weighing struct {
	Date string      `json:"knowledge_date" doc:"CIViC's version. Empty if the release has no CIViC, and no therapy is assessed"`
	Type *TumourType `json:"tumour_type,omitempty" doc:"Absent if the case has none that the release knows"`
}

func weighingOf(knowledge *oncology.Knowledge, tumourType string) Weighing {
	w := Weighing{Date: knowledge.Date}
	if found := knowledge.Find(tumourType); found != nil {
		w.Type = &TumourType{found.Code, found.Name, found.Tissue}
	}
	return w
}

// TumourTypes is those that a case can have, with the one that it has.
type TumourTypes struct {
	Weighing
	Types []TumourType `json:"types"`
}

// TumourTypes returns the types of an analysis's release.
func (s *Service) TumourTypes(ctx context.Context, a *analysis.Analysis, request Tagged) (TumourTypes, error) {
	release, err := s.Analyses.Release(ctx, a, request.AnnotationTag)
	if err != nil {
		return TumourTypes{}, err
	}
	name, err := s.tumourTypeOf(ctx, a)
	list := TumourTypes{weighingOf(release.Cancer(), name), []TumourType{}}
	for _, t := range release.Cancer().Tree.Tumours {
		if t.Parent != "" {
			list.Types = append(list.Types, TumourType{t.Code, t.Name, t.Tissue})
		}
	}
	return list, err
}

// Weighed is one alteration with what the evidence says of it. A small variant or a fusion is one, and a loss or a gain is
// one for each gene that has evidence.
type Weighed struct {
	oncology.Finding
	Hash    string        `json:"variant_hash"`
	Gene    string        `json:"gene_symbol" doc:"A fusion's 5' partner"`
	Partner string        `json:"partner,omitempty"`
	Name    string        `json:"alteration" doc:"Such as V600E, Amplification or Fusion"`
	Kind    oncology.Kind `json:"kind" enum:"small,amplification,deletion,fusion"`
	Shallow bool          `json:"shallow,omitempty" doc:"It is not known to be an amplification, or a loss of every copy"`
	Alone   bool          `json:"weighed_alone" doc:"The call failed, so it changes the finding of no other"`

	OutOfFrame bool `json:"-"`
}

// Symbol is the gene, or a fusion's pair.
func (w *Weighed) Symbol() string {
	if w.Partner != "" {
		return w.Gene + "::" + w.Partner
	}
	return w.Gene
}

// TumourEvidence is what is known of some of a tumour's variants, of any size.
type TumourEvidence struct {
	Weighing
	Alterations []Weighed         `json:"alterations" doc:"The most significant first. Empty outside the genes that bear on cancer"`
	Others      map[string]string `json:"others" doc:"By key, the names of the alterations that their claims are about"`
}

func (s *Service) tumourOf(ctx context.Context, a *analysis.Analysis, tag string) (t *tumour, err error) {
	if !a.Type().IsSomatic() {
		return nil, ErrNotSomatic
	}
	err = s.withRanking(ctx, a, tag, func(_ *variantstore.Table, rank func() (*caseRanking, error)) error {
		ranked, err := rank()
		if err == nil {
			t = ranked.tumour
		}
		return err
	})
	return t, err
}

// TumourEvidence weighs some variants for the case's tumour type, beside all its other alterations.
func (s *Service) TumourEvidence(ctx context.Context, a *analysis.Analysis, subjects Subjects) (*TumourEvidence, error) {
	t, err := s.tumourOf(ctx, a, subjects.AnnotationTag)
	if err != nil {
		return nil, err
	}
	e := &TumourEvidence{weighingOf(t.knowledge, t.Tumour), t.weighed(subjects.Identifiers), map[string]string{}}
	for _, alteration := range e.Alterations {
		claims := slices.Clone(alteration.Claims)
		for _, therapy := range alteration.Therapies {
			claims = append(claims, therapy.Resistance...)
		}
		for _, claim := range claims {
			for _, key := range claim.Profile() {
				if _, known := t.calls[key]; known {
					other := t.describe(key)
					e.Others[key] = other.Symbol() + " " + other.Name
				}
			}
		}
	}
	return e, nil
}

func (t *tumour) describe(key string) Weighed {
	call := t.calls[key]
	return Weighed{*t.findings[key], call.hash, call.Gene, call.Partner, call.Name, call.Kind, call.Shallow, call.failed, call.OutOfFrame}
}

func (t *tumour) weighed(hashes []string) []Weighed {
	all := []Weighed{}
	for _, hash := range slices.Compact(slices.Sorted(slices.Values(hashes))) {
		for _, key := range t.keys[hash] {
			if w := t.describe(key); w.Kind == oncology.Small || w.Kind == oncology.Fusion || len(w.Claims) > 0 {
				all = append(all, w)
			}
		}
	}
	slices.SortStableFunc(all, compareWeighed)
	return all
}

func compareWeighed(a, b Weighed) int {
	return cmp.Or(a.Tier.Rank()-b.Tier.Rank(), a.BestLevel().Rank()-b.BestLevel().Rank(), cmp.Compare(a.Gene, b.Gene), cmp.Compare(a.Name, b.Name))
}
