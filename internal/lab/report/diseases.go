package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/gene"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
)

// suspicion is what a case says of diseases.
type suspicion struct {
	diagnoses []string
	// fit is above 0 for a disease that is among the best 2% in explaining the signs, and better than the average one.
	fit func(diseaseID string) float64
}

func noFit(string) float64 { return 0 }

func fitBy(scores []float64, find func(diseaseID string) (int32, bool)) func(string) float64 {
	least := slices.Sorted(slices.Values(scores))[len(scores)*98/100]
	return func(id string) float64 {
		if place, described := find(id); described && scores[place] >= least {
			return max(0, scores[place])
		}
		return 0
	}
}

// apart is the suspicion for a finding that has nothing to do with the reason for the test.
func (s suspicion) apart() suspicion { return suspicion{s.diagnoses, noFit} }

func (s *Service) suspicionOf(ctx context.Context, a *analysis.Analysis, release *reference.Release) (suspicion, error) {
	patient, err := s.Analyses.Patient(ctx, a)
	suspected := suspicion{patient.Diseases, noFit}
	if err != nil || len(patient.Observed) == 0 || release.HPOVersion() == "" {
		return suspected, err
	}
	k, err := release.Phenotypes()
	if err != nil {
		return suspected, err
	}
	if match := k.Match(patient.Query); match.Informed() {
		suspected.fit = fitBy(match.DiseaseScores, k.FindDisease)
	}
	return suspected, nil
}

// diseases returns those of a finding's gene, the likeliest in this case first: the verdict's condition, a recorded
// diagnosis, what fits the signs, what the list of secondary findings names, and then what the genotype is enough for. A
// table prints two, so the signs never put the best supported of the rest lower than second.
func (s suspicion) diseases(facts *gene.Facts, f *content.Finding) (diseases []content.Disease) {
	named := func(d gene.Disease) bool {
		return gene.SameName(d.Name, f.Condition) || slices.Contains(strings.FieldsFunc(f.Condition, notInID), d.ID)
	}
	diagnosed := func(d gene.Disease) bool { return slices.Contains(s.diagnoses, d.ID) }
	listed := func(d gene.Disease) bool {
		return slices.ContainsFunc(facts.SecondaryFindings, func(row gene.SecondaryFinding) bool { return gene.SameName(row.Disease, d.Name) })
	}
	enough := func(d gene.Disease) bool {
		return (d.Inheritance == gene.AutosomalRecessive) == (cmp.Or(f.ByFraction, f.Genotype) == "hom")
	}
	known := slices.DeleteFunc(slices.Clone(facts.Diseases), func(d gene.Disease) bool {
		return d.Disputed() || d.Name == d.ID || strings.HasPrefix(strings.ToLower(d.Name), "obsolete")
	})
	// Orphanet's entries do not say whether the gene causes the disease or only modifies it.
	causal := func(d gene.Disease) bool {
		return !d.Susceptibility && (d.Validity != "" || !strings.HasPrefix(d.ID, "ORPHA:"))
	}
	if slices.ContainsFunc(known, causal) {
		known = slices.DeleteFunc(known, func(d gene.Disease) bool { return !causal(d) && !named(d) && !diagnosed(d) })
	}
	by := func(fit func(string) float64) func(a, b gene.Disease) int {
		return func(a, b gene.Disease) int {
			first := func(has func(gene.Disease) bool) int { return count(has(b)) - count(has(a)) }
			return cmp.Or(first(named), first(diagnosed), cmp.Compare(fit(b.ID), fit(a.ID)), first(listed), first(enough))
		}
	}
	if slices.SortStableFunc(known, by(noFit)); len(known) > 0 {
		usual := known[0]
		slices.SortStableFunc(known, by(s.fit))
		known = slices.Insert(known, 1, usual) // its other place is dropped below
	}
	for _, d := range known {
		if !slices.ContainsFunc(diseases, func(earlier content.Disease) bool { return gene.SameName(earlier.Name, d.Name) }) {
			diseases = append(diseases, content.Disease{ID: d.ID, Name: d.Name, Inheritance: slices.Clone(d.Inheritance.Names()), Validity: d.Validity})
		}
	}
	return diseases
}

func notInID(r rune) bool { return strings.ContainsRune(" ,;()[]", r) }

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
