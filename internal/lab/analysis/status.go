package analysis

import (
	"context"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Status is the step that an analysis has reached.
type Status string

// The statuses, in order. Only reads are mapped, trimmed and called. An analysis can fail at any step.
const (
	Queued       Status = "queued"
	Initializing Status = "initializing"
	Mapping      Status = "mapping"
	Trimming     Status = "trimming"
	Calling      Status = "calling_variants"
	Annotating   Status = "annotating_variants"
	Saving       Status = "saving"
	Completed    Status = "pipeline_completed"
	Failed       Status = "failed"
)

// State groups the statuses.
type State int

// The states.
const (
	StateQueued State = iota
	StateRunning
	StateDone
	StateFailed
)

// StatusText is a status for scripts that show it. The panel translates the status itself.
type StatusText struct {
	S       State  `json:"s"`
	Exp     Status `json:"exp"`
	Verbose string `json:"verbose" doc:"In English, such as Analysis Done"`
}

var statuses = map[Status]StatusText{
	Queued:       {StateQueued, Queued, "Queued"},
	Initializing: {StateRunning, Initializing, "Initializing"},
	Mapping:      {StateRunning, Mapping, "Mapping"},
	Trimming:     {StateRunning, Trimming, "Trimming"},
	Calling:      {StateRunning, Calling, "Calling variants"},
	Annotating:   {StateRunning, Annotating, "Annotating variants"},
	Saving:       {StateRunning, Saving, "Saving"},
	Completed:    {StateDone, Completed, "Analysis Done"},
	Failed:       {StateFailed, Failed, "Failed"},
}

func (s Status) state() State     { return statuses[s].S }
func (s Status) text() StatusText { return statuses[s] }

// Step is a status and when the analysis reached it.
type Step struct {
	Status  Status        `json:"status"`
	Started database.Time `json:"timestamp" db:"started_at"`
}

// setStatus reports false, and changes nothing, if the analysis has already ended.
func setStatus(ctx context.Context, tx *database.Tx, analysisID int64, status Status) (bool, error) {
	changed, err := tx.Change(ctx, `UPDATE analyses SET status = ? WHERE id = ? AND status NOT IN (?, ?)`, status, analysisID, Completed, Failed)
	if err != nil || !changed {
		return false, err
	}
	return true, tx.Exec(ctx, `
		INSERT INTO analysis_steps (analysis_id, status, started_at) VALUES (?, ?, ?)
		ON CONFLICT (analysis_id, status) DO UPDATE SET started_at = excluded.started_at`, analysisID, status, database.Now())
}

// Advance moves an analysis to a step that is not its last.
func (s *Service) Advance(ctx context.Context, a *Analysis, status Status) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		_, err := setStatus(ctx, tx, a.ID, status)
		return err
	})
}

// Fail ends an analysis with the reason.
func (s *Service) Fail(ctx context.Context, a *Analysis, reason *problem.Problem) error {
	return s.end(ctx, a, Failed, recordFailure(ctx, a, reason))
}

func recordFailure(ctx context.Context, a *Analysis, reason *problem.Problem) func(*database.Tx) error {
	return func(tx *database.Tx) error {
		return tx.Exec(ctx, `UPDATE analyses SET failure = ? WHERE id = ?`, database.AsJSON(reason), a.ID)
	}
}

func (s *Service) end(ctx context.Context, a *Analysis, status Status, record func(*database.Tx) error) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error { return s.endInTx(ctx, tx, a, status, record) })
}

func (s *Service) endInTx(ctx context.Context, tx *database.Tx, a *Analysis, status Status, record func(*database.Tx) error) error {
	if changed, err := setStatus(ctx, tx, a.ID, status); err != nil || !changed {
		return err
	}
	if err := record(tx); err != nil {
		return err
	}
	if err := s.Ended(ctx, tx, a, status); err != nil {
		return err
	}
	return audit.Record(ctx, tx, identity.System(a.SiteID), audit.Event{Kind: "analysis", ID: a.ID, Action: string(status), CaseID: a.CaseID})
}
