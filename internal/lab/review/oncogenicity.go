package review

import (
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Oncogenicity is some codes with their sum.
type Oncogenicity struct {
	Class   oncology.Class `json:"oncogenicity" enum:"oncogenic,likely_oncogenic,uncertain,likely_benign,benign"`
	Letters string         `json:"pathogenicity" enum:"P,LP,VUS,LB,B" doc:"The class as a verdict takes it"`
	Points  int            `json:"points"`
	Codes   []string       `json:"codes" doc:"Such as OS3 and OS2_Moderate"`
}

func oncogenicityOf(criteria []oncology.Criterion, changes []oncology.Change) (Oncogenicity, error) {
	codes, err := oncology.Changed(criteria, changes)
	if err != nil {
		return Oncogenicity{}, badEvidence(err.Error())
	}
	class, points, err := oncology.Score(codes)
	return Oncogenicity{class, class.Letters(), points, append([]string{}, codes...)}, err
}

// OncogenicityEvidence is the changes that were saved for a case at one time.
type OncogenicityEvidence struct {
	Authored
	Changes []oncology.Change `json:"changes"`
}

// OncogenicityExplanation is the answer of every code.
type OncogenicityExplanation struct {
	Gene       string                 `json:"gene_symbol"`
	Role       oncology.Role          `json:"gene_role" enum:"oncogene,suppressor,both," doc:"The role with which the analysis was made"`
	Correction *site.GeneRole         `json:"role_correction,omitempty" doc:"The site's correction, which holds for analyses made since"`
	Automatic  Oncogenicity           `json:"automatic"`
	Criteria   []oncology.Criterion   `json:"criteria"`
	History    []OncogenicityEvidence `json:"case_evidence" doc:"This case's saved changes, newest first"`
	ForCase    *Oncogenicity          `json:"for_case,omitempty" doc:"With the changes in force, if there are any"`
}

func oncogenicityEvidenceOf(a *analysis.Analysis) ledger {
	return ledger{"oncogenicity_evidence", "changes", ofCase, []any{judgedAt(a), a.CaseID}}
}

// ExplainOncogenicity answers every code for a small variant of a tumour.
func (s *Service) ExplainOncogenicity(ctx context.Context, a *analysis.Analysis, subject Subject) (*OncogenicityExplanation, error) {
	if !a.Type().IsSomatic() {
		return nil, ErrNotSomatic
	}
	assessed, err := s.assess(ctx, a, subject)
	if err != nil {
		return nil, err
	}
	e := &OncogenicityExplanation{Gene: assessed.variant.Alteration().Gene, History: []OncogenicityEvidence{}}
	e.Role = assessed.variant.Release.Cancer().WithRoles(assessed.options.GeneRoles).Gene(e.Gene).Role
	_, e.Criteria = annotate.ExplainOncogenicity(&assessed.variant, assessed.options)
	if e.Automatic, err = oncogenicityOf(e.Criteria, nil); err != nil {
		return nil, err
	}
	roles, err := s.Analyses.Sites.GeneRoles(ctx, a.SiteID)
	if err != nil {
		return nil, err
	} else if i := slices.IndexFunc(roles, func(r site.GeneRole) bool { return r.Symbol == e.Gene }); i >= 0 {
		e.Correction = &roles[i]
	}
	var rows []struct {
		Authored
		Changes database.JSON[[]oncology.Change]
	}
	err = oncogenicityEvidenceOf(a).history(ctx, s.DB.Conn, &rows, subject.VariantHash)
	for _, row := range rows {
		e.History = append(e.History, OncogenicityEvidence{row.Authored, row.Changes.V})
	}
	if err != nil || len(rows) == 0 || len(e.History[0].Changes) == 0 {
		return e, err
	}
	forCase, err := oncogenicityOf(e.Criteria, e.History[0].Changes)
	e.ForCase = &forCase
	return e, err
}

// OncogenicityChanges is what a person changed in the automatic evidence.
type OncogenicityChanges struct {
	Subject
	Changes  []oncology.Change `json:"changes,omitempty" maxItems:"17"`
	Replaces *int64            `json:"replaces,omitempty" doc:"When saving: the id of the newest saved evidence that the person saw, or 0 for none"`
}

// ScoreOncogenicity gives the class that a variant would have with some changes. It stores nothing.
func (s *Service) ScoreOncogenicity(ctx context.Context, a *analysis.Analysis, request OncogenicityChanges) (Oncogenicity, error) {
	e, err := s.ExplainOncogenicity(ctx, a, request.Subject)
	if err != nil {
		return Oncogenicity{}, err
	}
	return oncogenicityOf(e.Criteria, request.Changes)
}

// SaveOncogenicity appends a case's changes. With none, the automatic evidence holds again.
func (s *Service) SaveOncogenicity(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request OncogenicityChanges) (Oncogenicity, error) {
	for i := range request.Changes {
		change := &request.Changes[i]
		if change.Reason = strings.TrimSpace(change.Reason); change.Reason == "" {
			return Oncogenicity{}, problem.Invalid("dosage_reason_error", "Say why %s is changed.", change.Code).With("name", change.Code)
		}
	}
	scored, err := s.ScoreOncogenicity(ctx, a, request)
	if err != nil {
		return scored, err
	}
	return scored, s.judgeAll(ctx, a, Subjects{request.AnnotationTag, []string{request.VariantHash}}, func(tx *database.Tx, facts *judged) error {
		if err := oncogenicityEvidenceOf(a).unchanged(ctx, tx, caller, facts.Hash, Basis{Replaces: request.Replaces}); err != nil {
			return err
		}
		return record(ctx, tx, caller, a, "oncogenicity_evidence", `
			INSERT INTO oncogenicity_evidence (variant_hash, changes, site_id, case_id, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			facts.Hash, database.AsJSON(append([]oncology.Change{}, request.Changes...)))
	})
}

// CaseOncogenicities returns, by hash, the evidence of those of some variants for which the case has saved changes.
func (s *Service) CaseOncogenicities(ctx context.Context, a *analysis.Analysis, tag string, hashes []string) (map[string]*Oncogenicity, error) {
	changed, err := oncogenicityEvidenceOf(a).values(ctx, s.DB.Conn, hashes)
	found := map[string]*Oncogenicity{}
	for hash := range changed {
		e, err := s.ExplainOncogenicity(ctx, a, Subject{tag, hash})
		if err != nil {
			return nil, err
		}
		found[hash] = e.ForCase
	}
	return found, err
}
