package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/identity"
)

// tumourCall is an alteration of a gene that bears on cancer. A small variant's key is its hash.
type tumourCall struct {
	oncology.Alteration
	hash   string
	points int
	failed bool
}

// tumourInputs is what a tumour's findings depend on besides its small variants and the site's verdicts.
type tumourInputs struct {
	tumourType string
	// real overrides the filter status of the calls that people have confirmed, or have found to be false.
	real       map[string]bool
	assertions []Assertion
	sheets     []*sheet
}

// String changes with any of them.
func (in tumourInputs) String() string {
	parts := []any{in.tumourType, in.real}
	for _, assertion := range in.assertions {
		parts = append(parts, assertion.ID)
	}
	for _, ours := range in.sheets {
		parts = append(parts, ours.key)
	}
	return fmt.Sprintln(parts...)
}

// tumourTypeOf falls back on the case's cancer name, which counts if it is a name or a code of OncoTree's.
func (s *Service) tumourTypeOf(ctx context.Context, a *analysis.Analysis) (string, error) {
	details, err := person.CaseDetails(ctx, s.DB.Conn, identity.System(a.SiteID), a.CaseID)
	return cmp.Or(details.TumourType, details.CancerType), err
}

func (s *Service) tumourInputs(ctx context.Context, a *analysis.Analysis, tag string) (in tumourInputs, err error) {
	if !a.Type().IsSomatic() {
		return in, nil
	}
	var typeErr, callErr, assertionErr error
	in.tumourType, typeErr = s.tumourTypeOf(ctx, a)
	in.real, callErr = s.JudgedCalls(ctx, a)
	in.assertions, assertionErr = s.Assertions(ctx, a.SiteID)
	in.sheets, err = s.therapySheets(ctx, a, tag)
	return in, cmp.Or(typeErr, callErr, assertionErr, err)
}

// JudgedCalls says by hash whether a call is real, where people have judged that. A check by another method prevails over
// a label as an artefact and a dismissal as a poor call.
func (s *Service) JudgedCalls(ctx context.Context, a *analysis.Analysis) (map[string]bool, error) {
	labels, labelErr := labelsOf(a).values(ctx, s.DB.Conn, nil)
	dismissals, dismissalErr := dismissalsOf(a).values(ctx, s.DB.Conn, nil)
	evaluations, evaluationErr := s.evaluated(ctx, a, nil)
	judged := map[string]bool{}
	for _, values := range []map[string]string{labels, dismissals, evaluations} {
		for hash, value := range values {
			if value == "artefact" || value == "poor_call" || value == "not_confirmed" || value == "confirmed" {
				judged[hash] = value == "confirmed"
			}
		}
	}
	return judged, cmp.Or(labelErr, dismissalErr, evaluationErr)
}

// readTumour annotates the variants in some genes anew, because matching needs more than their rows hold.
func readTumour(ctx context.Context, table *variantstore.Table, release *reference.Release, options annotate.Options, symbols []string) ([]tumourCall, error) {
	calls := []tumourCall{}
	var genes []string
	for _, symbol := range symbols {
		genes = append(genes, symbol)
		if g, known := release.FindGene(symbol); known {
			genes = append(genes, release.ModelSymbols(g)...)
		}
	}
	if slices.Sort(genes); len(genes) == 0 {
		return calls, nil
	}
	options.Somatic = true
	annotator := annotate.NewAnnotator(release, options)
	query := variantstore.Query{
		Filter: variantstore.Filter{Field: "genes", In: slices.Compact(genes), DropUnknown: true},
		Fields: []string{"variant_id", "flags", "joint_with", "filter_status"},
	}
	err := table.Stream(ctx, query, func(int) error { return nil }, func(rows []variantstore.Row) error {
		for _, row := range rows {
			var stored storedCall
			if err := Variant(row).Decode(&stored); err != nil {
				return err
			}
			v, err := stored.annotate(annotator)
			if err != nil {
				return err
			}
			a := v.Alteration()
			if _, wanted := slices.BinarySearch(symbols, a.Gene); wanted {
				a.Key = row[field.Hash].(string)
				calls = append(calls, tumourCall{a, a.Key, v.Oncogenicity.Points, row["filter_status"] == "FAIL"})
			}
		}
		return nil
	})
	return calls, err
}

// withVerdict puts the site's verdict in place of the computed oncogenicity.
func withVerdict(a oncology.Alteration, verdict string) oncology.Alteration {
	switch side := verdictClass(verdict).Side(); {
	case verdict == "":
	case side < 0:
		a.Class = oncology.LikelyBenign
	case verdict == "P":
		a.Class = oncology.OncogenicClass
	case side > 0:
		a.Class = oncology.LikelyOncogenic
	case side == 0:
		a.Class = oncology.Uncertain
	}
	return a
}

// tumour is a sample's calls as weighed for a case at one moment. It never changes.
type tumour struct {
	knowledge *oncology.Knowledge
	oncology.Case
	// calls and findings are by key, and keys by hash.
	calls    map[string]tumourCall
	findings map[string]*oncology.Finding
	keys     map[string][]string
}

func weighTumour(knowledge *oncology.Knowledge, calls []tumourCall, c oncology.Case, in tumourInputs, verdicts map[string]string, withheld []string) *tumour {
	t := &tumour{knowledge, c, map[string]tumourCall{}, map[string]*oncology.Finding{}, map[string][]string{}}
	if found := knowledge.Find(in.tumourType); found != nil {
		t.Tumour = found.Code
	}
	var passed, failed []oncology.Alteration
	for _, call := range calls {
		if slices.Contains(withheld, call.hash) {
			continue
		}
		if isReal, known := in.real[call.hash]; known {
			call.failed = !isReal
		}
		if call.Alteration = withVerdict(call.Alteration, verdicts[call.hash]); call.failed {
			failed = append(failed, call.Alteration)
		} else {
			passed = append(passed, call.Alteration)
		}
		t.calls[call.Key], t.keys[call.hash] = call, append(t.keys[call.hash], call.Key)
	}
	findings := knowledge.InterpretCalls(passed, failed, t.Case)
	for i := range findings {
		t.findings[findings[i].Key] = &findings[i]
	}
	return t
}

// values is the overlay of a therapy field. Without CIViC nothing was assessed, so only the site's assertions give a tier.
func (t *tumour) values(name string) map[string]string {
	values := map[string]string{}
	for key, finding := range t.findings {
		if value := field.TherapyValue(name, finding); value != "" && (t.knowledge.Date != "" || len(finding.Claims) > 0) {
			values[key] = value
		}
	}
	return values
}

// weigh returns nil for a germline analysis. The file must be locked.
func (s *Service) weigh(
	ctx context.Context, a *analysis.Analysis, annotation *analysis.Annotation, table *variantstore.Table, file *rankedFile,
	in tumourInputs, verdicts map[string]string, withheld []string,
) (*tumour, error) {
	if !a.Type().IsSomatic() {
		return nil, nil
	}
	release, err := s.Analyses.Release(ctx, a, annotation.Tag)
	if err != nil {
		return nil, err
	}
	return weighBy(ctx, release, annotation.Options.V, table, file, in, verdicts, withheld)
}

func weighBy(
	ctx context.Context, release *reference.Release, options annotate.Options, table *variantstore.Table, file *rankedFile,
	in tumourInputs, verdicts map[string]string, withheld []string,
) (*tumour, error) {
	c := oncology.Case{Roles: options.GeneRoles}
	genes := release.Cancer().WithRoles(c.Roles).Concerned()
	for _, assertion := range in.assertions {
		c.More, genes = append(c.More, assertion.evidence()), append(genes, oncology.GenesOf(assertion.Profile)...)
	}
	slices.Sort(genes)
	if genes = slices.Compact(genes); file.tumour == nil || !slices.Equal(genes, file.tumourGenes) {
		calls, err := readTumour(ctx, table, release, options, genes)
		if err != nil {
			return nil, err
		}
		file.tumour, file.tumourGenes = calls, genes
	}
	large := eventCalls(in.sheets, func(symbol string) bool {
		_, wanted := slices.BinarySearch(file.tumourGenes, symbol)
		return wanted
	})
	return weighTumour(release.Cancer(), slices.Concat(file.tumour, large), c, in, verdicts, withheld), nil
}

// withTherapies adds the fields that come from a tumour's findings, which are made with its ranking.
func withTherapies(a *analysis.Analysis, others variantstore.Overlay, rank *func() (*caseRanking, error)) variantstore.Overlay {
	return func(ctx context.Context, name string, hashes []string) (map[string]string, error) {
		if !field.IsTherapy(name) {
			return others(ctx, name, hashes)
		} else if !a.Type().IsSomatic() {
			return map[string]string{}, nil
		}
		ranked, err := (*rank)()
		if err != nil {
			return nil, err
		}
		return ranked.tumour.values(name), nil
	}
}
