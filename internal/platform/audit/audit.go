// Package audit records who did what, in a chain of hashes. An event commits with the change that it describes.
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

// Erased is the action of a case's tombstone.
const Erased = "erased"

// Record appends an event as the transaction commits. The chain's lock is thus the last that it takes, and is held briefly.
func Record(ctx context.Context, tx *database.Tx, caller identity.Caller, event Event) error {
	tx.BeforeCommit(func() error {
		return appendTo(ctx, tx, Link{
			SiteID: caller.SiteID, ActorID: caller.UserID, ImpersonatorID: caller.ImpersonatorID,
			Action: event.Action, Kind: event.Kind, ObjectID: event.ID, CaseID: event.CaseID,
		})
	})
	return nil
}
