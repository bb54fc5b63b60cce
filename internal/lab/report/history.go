package report

import (
	"context"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
)

// Event is a step in a report's life.
type Event struct {
	Number int           `json:"number" doc:"The version's"`
	Action string        `json:"action" enum:"drafted,edited,submitted,returned,signed,frozen,superseded,released,withdrawn,downloaded,draft_downloaded,exported"`
	By     string        `json:"created_by" db:"username"`
	At     database.Time `json:"creation_timestamp" db:"created_at"`
}

// History returns what has happened to an analysis's report, newest first. A person's run of one action stands once.
func (s *Service) History(ctx context.Context, a *analysis.Analysis) ([]Event, error) {
	events := []Event{}
	err := s.DB.Select(ctx, &events, `
		SELECT v.number, e.action, u.username, e.created_at
		FROM audit_events e JOIN report_versions v ON v.id = e.object_id JOIN reports r ON r.id = v.report_id JOIN users u ON u.id = e.actor_id
		WHERE e.case_id = ? AND e.object_kind = 'report_version' AND e.action <> 'viewed' AND r.analysis_id = ? ORDER BY e.id DESC`, a.CaseID, a.ID)
	return slices.CompactFunc(events, func(a, b Event) bool { return a.Number == b.Number && a.Action == b.Action && a.By == b.By }), err
}
