package review

import (
	"context"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Label says that a variant is an artefact or a risk allele. Every sample of the site shows it, and it hides nothing.
type Label struct {
	Authored
	Provenance
	Label     string `json:"label" doc:"Empty if the label was taken away"`
	Rationale string `json:"rationale"`
}

func labelHistory(ctx context.Context, conn database.Conn, a *analysis.Analysis, hash string) ([]Label, error) {
	labels := []Label{}
	err := conn.Select(ctx, &labels, `SELECT j.label, j.rationale,`+selectProvenance+` FROM`+labelsOf(a).rows()+joinProvenance+
		` WHERE `+ofSite+` AND j.shown_on = ? ORDER BY j.id DESC`, judgedAt(a), contextOf(a), hash)
	return labels, err
}

// NewLabel labels a variant, or takes the label away.
type NewLabel struct {
	Subject
	Basis
	Label     string `json:"label" enum:"artefact,risk_allele," doc:"Empty takes the label away"`
	Rationale string `json:"rationale,omitempty" maxLength:"20000" pattern:"^[^\\x00]*$"`
}

// SetLabel appends a label.
func (s *Service) SetLabel(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request NewLabel) (*Details, error) {
	return s.judge(ctx, a, request.Subject, func(tx *database.Tx, facts *judged) error {
		if err := labelsOf(a).unchanged(ctx, tx, caller, facts.Hash, request.Basis); err != nil {
			return err
		}
		transcript, _ := facts.transcript("")
		return record(ctx, tx, caller, a, "variant_label", `
			INSERT INTO variant_labels (context, variant_hash, transcript_id, variant_name, label, rationale, site_id, made_in_case_id, created_by, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, contextOf(a), facts.Hash, transcript, facts.name(transcript), request.Label, strings.TrimSpace(request.Rationale))
	})
}
