package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
)

// Issued is the frozen version of a report that is in force.
type Issued struct {
	ID     int64
	Number int
	Tag    string `db:"annotation_tag"`
	// Classes is what ClassesIn gives for it.
	Classes map[string]string `db:"-"`
}

// FromInForce selects the versions v of an analysis a that are frozen, not superseded, and state a result.
const FromInForce = ` FROM report_versions v JOIN reports r ON r.id = v.report_id
	WHERE r.analysis_id = a.id AND v.frozen_at IS NOT NULL AND v.superseded_by IS NULL AND v.kind <> 'failed'`

// FromApproved selects the draft v of an analysis a, if it is in review or signed.
const FromApproved = ` FROM report_versions v JOIN reports r ON r.id = v.report_id
	WHERE r.analysis_id = a.id AND v.frozen_at IS NULL AND v.approved_hash <> ''`

// InForce returns the newest version in force of an analysis, or nil.
func (s *Service) InForce(ctx context.Context, a *analysis.Analysis) (*Issued, error) {
	var found []Issued
	err := s.DB.Select(ctx, &found, `
		SELECT id, number, annotation_tag FROM report_versions WHERE id = (SELECT (SELECT max(v.id)`+FromInForce+`) FROM analyses a WHERE a.id = ?)`, a.ID)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	issued := &found[0]
	data, err := s.frozenData(ctx, issued.ID)
	if err != nil {
		return nil, err
	}
	issued.Classes = ClassesIn(data)
	return issued, nil
}

// ClassesIn returns each printed finding's class by its hash, and "none" for one without.
func ClassesIn(data *Data) map[string]string {
	classes := map[string]string{}
	for _, f := range data.Findings() {
		classes[f.Hash] = cmp.Or(f.Pathogenicity, "none")
	}
	for _, v := range data.CNVs {
		classes[v.Hash] = cmp.Or(v.Pathogenicity, "none")
	}
	for _, v := range data.Structural {
		classes[v.Hash] = cmp.Or(v.Pathogenicity, "none")
	}
	delete(classes, "")
	return classes
}

// Hashes returns the findings' hashes. It has none for no version.
func (i *Issued) Hashes() []string {
	if i == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(i.Classes))
}

// VersionID is nil for no version.
func (i *Issued) VersionID() *int64 {
	if i == nil {
		return nil
	}
	return &i.ID
}

// MoveDraft makes an analysis's draft, if it has one, show another annotation. That voids its approval.
func MoveDraft(ctx context.Context, tx *database.Tx, analysisID int64, tag string) error {
	return tx.Exec(ctx, `
		UPDATE report_versions SET annotation_tag = ?, revision = revision + 1
		WHERE frozen_at IS NULL AND report_id IN (SELECT id FROM reports WHERE analysis_id = ?)`, tag, analysisID)
}
