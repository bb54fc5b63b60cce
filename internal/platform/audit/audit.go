// Package audit records who did what. An event commits with the change that it describes.
package audit

import (
	"context"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Event holds ids only, never names or users' text, so that a person can be erased without touching the trail.
type Event struct {
	Kind   string // the kind of object, such as analysis
	ID     int64
	Action string // what happened to it, such as created
	CaseID int64  // 0 if it concerns no case
}

// Record appends an event.
func Record(ctx context.Context, tx *database.Tx, caller identity.Caller, event Event) error {
	return tx.Exec(ctx, `
		INSERT INTO audit_events (created_at, site_id, actor_id, action, object_kind, object_id, case_id)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		database.Now(), caller.SiteID, nullIfZero(caller.UserID), event.Action, event.Kind, event.ID, nullIfZero(event.CaseID))
}

func nullIfZero(id int64) any {
	if id == 0 {
		return nil
	}
	return id
}
