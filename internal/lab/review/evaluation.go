package review

import (
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Evaluation is what one method made of a call, in one case.
type Evaluation struct {
	Authored
	VariantHash string `json:"variant_hash" db:"variant_hash"`
	Method      string `json:"method" enum:"sanger,read_inspection,mlpa,qpcr,array,long_read,rna,other"`
	Evaluation  string `json:"evaluation" enum:"confirmed,not_confirmed,inconclusive,requested"`
	Remark      string `json:"remark"`
}

// Evaluations returns the case's evaluations in force, newest first: those of some variants, or of all if hashes is nil.
func (s *Service) Evaluations(ctx context.Context, a *analysis.Analysis, hashes []string) ([]Evaluation, error) {
	evaluations, owner, args := []Evaluation{}, ofCase, []any{judgedAt(a), a.CaseID}
	if hashes != nil {
		owner, args = owner+` AND j.variant_hash IN (?)`, append(args, hashes)
	}
	err := s.DB.Select(ctx, &evaluations, `
		SELECT e.id, e.variant_hash, e.method, e.evaluation, e.remark, e.created_at, u.username AS created_by
		FROM evaluations e JOIN users u ON u.id = e.created_by
		WHERE e.evaluation <> '' AND e.id IN (SELECT max(j.id) FROM evaluations j WHERE `+owner+` GROUP BY j.variant_hash, j.method)
		ORDER BY e.id DESC`, args...)
	return evaluations, err
}

// evaluated sums each variant's evaluations up as the most decisive one. Neither of two that disagree hides the other.
func (s *Service) evaluated(ctx context.Context, a *analysis.Analysis, hashes []string) (map[string]string, error) {
	evaluations, err := s.Evaluations(ctx, a, hashes)
	results, summary := map[string][]string{}, map[string]string{}
	for _, e := range evaluations {
		results[e.VariantHash] = append(results[e.VariantHash], e.Evaluation)
	}
	for hash, all := range results {
		if slices.Contains(all, "confirmed") && slices.Contains(all, "not_confirmed") {
			summary[hash] = "conflicting"
		} else {
			summary[hash] = slices.MinFunc(all, func(a, b string) int { return slices.Index(field.Evaluations, a) - slices.Index(field.Evaluations, b) })
		}
	}
	return summary, err
}

// Evaluated names one method's evaluation of a variant.
type Evaluated struct {
	AnalysisHash string `json:"analysis_hash" pattern:"^[\\w-]*$"`
	Subject
	Basis
	Method string `json:"method" enum:"sanger,read_inspection,mlpa,qpcr,array,long_read,rna,other"`
}

// NewEvaluation replaces what the method gave before.
type NewEvaluation struct {
	Evaluated
	Evaluation string `json:"evaluation" enum:"confirmed,not_confirmed,inconclusive,requested"`
	Remark     string `json:"remark,omitempty" maxLength:"2000" pattern:"^[^\\x00]*$"`
}

// OldEvaluation is an evaluation to take away.
type OldEvaluation struct {
	Evaluated
	Evaluation string `json:"evaluation,omitempty" enum:"confirmed,not_confirmed,inconclusive,requested" doc:"If it is given, only this result is taken away"`
}

// Evaluate appends an evaluation.
func (s *Service) Evaluate(ctx context.Context, caller identity.Caller, request NewEvaluation) (*Details, error) {
	return s.evaluate(ctx, caller, request, func(string) bool { return true })
}

// RemoveEvaluation takes a method's evaluation away. Its rows stay in the records.
func (s *Service) RemoveEvaluation(ctx context.Context, caller identity.Caller, request OldEvaluation) (*Details, error) {
	return s.evaluate(ctx, caller, NewEvaluation{Evaluated: request.Evaluated}, func(current string) bool {
		return current != "" && (request.Evaluation == "" || request.Evaluation == current)
	})
}

func (s *Service) evaluate(ctx context.Context, caller identity.Caller, request NewEvaluation, applies func(current string) bool) (*Details, error) {
	a, err := s.Analyses.Get(ctx, caller, request.AnalysisHash)
	if err != nil {
		return nil, err
	}
	ofMethod := ledger{"evaluations", "evaluation", ofCase + ` AND j.method = ?`, []any{judgedAt(a), a.CaseID, request.Method}}
	return s.judge(ctx, a, request.Subject, func(tx *database.Tx, facts *judged) error {
		if err := ofMethod.unchanged(ctx, tx, caller, facts.Hash, request.Basis); err != nil {
			return err
		}
		if current, err := ofMethod.values(ctx, tx.Conn, []string{facts.Hash}); err != nil {
			return err
		} else if !applies(current[facts.Hash]) {
			return problem.NotFound("evaluation")
		}
		return record(ctx, tx, caller, a, "evaluation", `
			INSERT INTO evaluations (variant_hash, method, evaluation, remark, site_id, case_id, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			facts.Hash, request.Method, request.Evaluation, strings.TrimSpace(request.Remark))
	})
}
