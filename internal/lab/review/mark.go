package review

import (
	"cmp"
	"context"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Mark puts a variant in one case's report.
type Mark struct {
	ID            int64  `json:"id"`
	VariantHash   string `json:"variant_hash" db:"variant_hash"`
	TranscriptID  string `json:"transcript_id" db:"transcript_id"`
	Type          string `json:"type" db:"finding_type" enum:"primary,secondary,incidental"`
	Pathogenicity string `json:"pathogenicity" doc:"The class that was confirmed for this case; empty if there was none"`
}

func marksInForce(ctx context.Context, conn database.Conn, a *analysis.Analysis, hashes []string) ([]Mark, error) {
	marks := []Mark{}
	source, args := marksOf(a).inForce(hashes)
	err := conn.Select(ctx, &marks, `SELECT id, variant_hash, transcript_id, finding_type, pathogenicity`+source+` ORDER BY id`, args...)
	return marks, err
}

func markOf(ctx context.Context, conn database.Conn, a *analysis.Analysis, hash string) (*Mark, error) {
	marks, err := marksInForce(ctx, conn, a, []string{hash})
	if len(marks) == 0 {
		return nil, err
	}
	return &marks[0], err
}

// Marks returns the marks of an analysis's case.
func (s *Service) Marks(ctx context.Context, a *analysis.Analysis) ([]Mark, error) {
	return marksInForce(ctx, s.DB.Conn, a, nil)
}

// ErrTooManyMarks refuses more marks than one report holds.
var ErrTooManyMarks = problem.Invalid("report_too_large_error", "A report holds at most %d variants.", MaxPageSize).With("limit", MaxPageSize)

// NewMark marks a variant for the report, or takes the mark away.
type NewMark struct {
	Subject
	Basis
	TranscriptID   string  `json:"transcript_id,omitempty" doc:"The transcript to report; the one shown if it is left out"`
	ReportCheckbox bool    `json:"report_checkbox"`
	Type           string  `json:"type,omitempty" enum:"primary,secondary,incidental" doc:"primary if it is left out"`
	Pathogenicity  *string `json:"pathogenicity,omitempty" doc:"The class that the person saw, or empty for no verdict. If it has changed since, the mark is refused"`
}

// SetMark appends a mark. Marking confirms for this case the class that is then shown: the site's verdict or,
// without one, the computed class.
func (s *Service) SetMark(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request NewMark) (*Details, error) {
	return s.judge(ctx, a, request.Subject, func(tx *database.Tx, facts *judged) (err error) {
		if err := marksOf(a).unchanged(ctx, tx, caller, facts.Hash, request.Basis); err != nil {
			return err
		}
		mark := Mark{VariantHash: request.VariantHash}
		if mark.TranscriptID, err = facts.transcript(request.TranscriptID); err != nil {
			return err
		}
		if !request.ReportCheckbox {
			return appendMark(ctx, tx, caller, a, mark)
		}
		if err := notDismissed(ctx, tx, a, facts); err != nil {
			return err
		}
		verdicts, err := verdictsOf(a).values(ctx, tx.Conn, []string{request.VariantHash})
		if err != nil {
			return err
		}
		verdict := verdicts[request.VariantHash]
		mark.Type, mark.Pathogenicity = cmp.Or(request.Type, "primary"), cmp.Or(verdict, facts.Computed)
		if seen := request.Pathogenicity; seen != nil && *seen != verdict && acmg.Collapse(*seen) != mark.Pathogenicity {
			return problem.Conflict("class_changed_error", "Someone has changed this variant's class. Look at it again before marking.")
		}
		if err := appendMark(ctx, tx, caller, a, mark); err != nil {
			return err
		}
		marks, err := marksInForce(ctx, tx.Conn, a, nil)
		if err == nil && len(marks) > MaxPageSize {
			return ErrTooManyMarks
		}
		return err
	})
}

func appendMark(ctx context.Context, tx *database.Tx, caller identity.Caller, a *analysis.Analysis, mark Mark) error {
	if a.Blind != 0 {
		return recordSecond(ctx, tx, caller, a, `
			INSERT INTO second_marks (variant_hash, transcript_id, finding_type, pathogenicity, review_id, created_by, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?)`, mark.VariantHash, mark.TranscriptID, mark.Type, mark.Pathogenicity)
	}
	return record(ctx, tx, caller, a, "report_mark", `
		INSERT INTO report_marks (variant_hash, transcript_id, finding_type, pathogenicity, site_id, case_id, created_by, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, mark.VariantHash, mark.TranscriptID, mark.Type, mark.Pathogenicity)
}
