package audit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/variantry/variantry/internal/platform/database"
)

// Link is a stored event. An id that it lacks is 0.
type Link struct {
	ID             int64         `json:"id"`
	Created        database.Time `json:"timestamp" db:"created_at"`
	SiteID         int64         `json:"site_id" db:"site_id"`
	ActorID        int64         `json:"user_id" db:"actor_id" doc:"0 for the program itself"`
	ImpersonatorID int64         `json:"impersonator_id" db:"impersonator_id"`
	Action         string        `json:"action"`
	Kind           string        `json:"object_kind" db:"object_kind"`
	ObjectID       int64         `json:"object_id" db:"object_id"`
	CaseID         int64         `json:"case_number" db:"case_id"`
	Hash           string        `json:"hash"`
}

// Columns selects a Link from audit_events e.
const Columns = `e.id, e.created_at, e.site_id, coalesce(e.actor_id, 0) AS actor_id, coalesce(e.impersonator_id, 0) AS impersonator_id,
	e.action, e.object_kind, e.object_id, coalesce(e.case_id, 0) AS case_id, e.hash`

// after returns the hash that the link has behind another. Stored chains depend on this exact form.
func (l Link) after(previous string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s\t%d\t%d\t%d\t%d\t%s\t%s\t%d\t%d",
		previous, l.Created.UnixMilli(), l.SiteID, l.ActorID, l.ImpersonatorID, l.Action, l.Kind, l.ObjectID, l.CaseID)))
}

func appendTo(ctx context.Context, tx *database.Tx, l Link) error {
	var head string
	err := tx.Get(ctx, &head, `UPDATE audit_head SET hash = hash RETURNING hash`)
	if err == nil && head == "" {
		err = walk(ctx, tx.Conn, func(early Link) error {
			head = early.after(head)
			return tx.Exec(ctx, `UPDATE audit_events SET hash = ? WHERE id = ? AND hash = ''`, head, early.ID)
		})
	}
	if err != nil {
		return err
	}
	l.Created = database.Now()
	head = l.after(head)
	return errors.Join(
		tx.Exec(ctx, `
			INSERT INTO audit_events (created_at, site_id, actor_id, impersonator_id, action, object_kind, object_id, case_id, hash)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			l.Created, l.SiteID, nullIfZero(l.ActorID), nullIfZero(l.ImpersonatorID), l.Action, l.Kind, l.ObjectID, nullIfZero(l.CaseID), head),
		tx.Exec(ctx, `UPDATE audit_head SET hash = ?`, head),
	)
}

func nullIfZero(id int64) any {
	if id == 0 {
		return nil
	}
	return id
}

// walk visits every event, the oldest first.
func walk(ctx context.Context, conn database.Conn, visit func(Link) error) error {
	for last := int64(0); ; {
		var page []Link
		if err := conn.Select(ctx, &page, `SELECT `+Columns+` FROM audit_events e WHERE e.id > ? ORDER BY e.id LIMIT 5000`, last); err != nil || len(page) == 0 {
			return err
		}
		for _, l := range page {
			if err := visit(l); err != nil {
				return err
			}
			last = l.ID
		}
	}
}

// Verify follows the whole chain, also while it grows. It returns the newest event, and a sentence for each break.
func Verify(ctx context.Context, conn database.Conn) (newest Link, breaks []string, err error) {
	var head string
	if err := conn.Get(ctx, &head, `SELECT hash FROM audit_head`); err != nil {
		return newest, nil, err
	}
	reached := head == ""
	err = walk(ctx, conn, func(l Link) error {
		if unchained := head == "" && l.Hash == ""; !unchained && l.after(newest.Hash) != l.Hash {
			breaks = append(breaks, fmt.Sprintf("audit event %d was changed, or events before it were removed", l.ID))
		}
		newest, reached = l, reached || l.Hash == head
		return nil
	})
	if err == nil && !reached {
		breaks = append(breaks, fmt.Sprintf("the audit events after %d are missing", newest.ID))
	}
	return newest, breaks, err
}
