package ticket

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/lab/credit"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/ratelimit"
)

// entries bounds the mail and the files that one user can cause.
var entries = ratelimit.Limit{Name: "ticket entries", Most: 200, Per: time.Hour}

var errEmpty = problem.Invalid("ticket_empty_error", "Write a message, or attach a file.")

// entry is what is to be added to a ticket's history.
type entry struct {
	message, status string
	critical        *bool
	workTime        int
	files           []Attachment
	first           bool
}

func (e entry) replies() bool { return e.message != "" || len(e.files) > 0 }

// Open makes a ticket of a form's fields.
func (s *Service) Open(ctx context.Context, caller identity.Caller, form Form) (*Details, error) {
	var id int64
	err := s.withForm(ctx, caller, form, openingFields, func(tx *database.Tx, f fields, e entry) (err error) {
		t := Ticket{SiteID: caller.SiteID, Type: f["type"], Status: open}
		if t.Subject, err = checkSubject(f["subject"]); err != nil {
			return err
		} else if !slices.Contains(types, t.Type) {
			return invalid("type: expected one of " + strings.Join(types, ", "))
		}
		if hash := f["analysis_hash"]; hash != "" {
			if err := tx.Find(ctx, "analysis", &t.AnalysisID, `SELECT id FROM analyses WHERE hash = ? AND site_id IN (?)`, hash, caller.Sites()); err != nil {
				return err
			}
		}
		now := database.Now()
		id, err = tx.Insert(ctx, `
			INSERT INTO tickets (site_id, type, status, subject, subject_key, critical, analysis_id, created_by, created_at, modified_at)
			VALUES (?, ?, ?, ?, ?, FALSE, ?, ?, ?, ?)`, t.SiteID, t.Type, t.Status, t.Subject, database.Fold(t.Subject), t.AnalysisID, caller.UserID, now, now)
		if err != nil {
			return err
		}
		t.ID, e.first = id, true
		return errors.Join(watch(ctx, tx, id, caller.UserID, true), s.append(ctx, tx, caller, t, e), record(ctx, tx, caller, id, "created"))
	})
	return s.after(ctx, caller, id, err)
}

// Reply adds a form's message to a ticket, whose watcher the caller becomes.
func (s *Service) Reply(ctx context.Context, caller identity.Caller, id int64, form Form) (*Details, error) {
	if _, err := s.find(ctx, caller, id); err != nil {
		return nil, err
	}
	return s.after(ctx, caller, id, s.withForm(ctx, caller, form, replyFields, func(tx *database.Tx, _ fields, e entry) error {
		t, err := hold(ctx, tx, caller, id)
		if err != nil {
			return err
		}
		return errors.Join(watch(ctx, tx, id, caller.UserID, true), s.append(ctx, tx, caller, t, e), record(ctx, tx, caller, id, "replied"))
	}))
}

// Changes holds what to change in a ticket. What it omits stays as it is.
type Changes struct {
	Subject  *string `json:"subject,omitempty"`
	Type     *string `json:"type,omitempty" enum:"analysis_request,bug_report,feature_request"`
	Status   string  `json:"status,omitempty" enum:"open,received,in_progress,information_required,finished,closed"`
	Critical *bool   `json:"critical,omitempty"`
	Watch    []int64 `json:"add_watchers,omitempty" maxItems:"1000" doc:"Ids from the ticket's watchers"`
	Unwatch  []int64 `json:"remove_watchers,omitempty" maxItems:"1000"`
}

// Edit makes all of some changes, or none.
func (s *Service) Edit(ctx context.Context, caller identity.Caller, id int64, c Changes) (*Details, error) {
	return s.after(ctx, caller, id, s.DB.InTx(ctx, func(tx *database.Tx) error {
		t, err := hold(ctx, tx, caller, id)
		if err == nil && c.Subject != nil {
			t.Subject, err = checkSubject(*c.Subject)
		}
		if err == nil {
			err = entries.Take(ctx, tx.Conn, caller.UserID)
		}
		if err == nil {
			err = changeWatchers(ctx, tx, caller, t, c)
		}
		if err != nil {
			return err
		}
		return errors.Join(
			tx.Exec(ctx, `UPDATE tickets SET subject = ?, subject_key = ?, type = coalesce(?, type) WHERE id = ?`, t.Subject, database.Fold(t.Subject), c.Type, id),
			s.append(ctx, tx, caller, t, entry{status: c.Status, critical: c.Critical}), record(ctx, tx, caller, id, "changed"),
		)
	}))
}

// Work is the time that a message took.
type Work struct {
	WorkTime int `json:"work_time" minimum:"0" maximum:"60000" doc:"Minutes. It replaces the message's, and the difference is charged or refunded"`
}

// SetWork records the time behind one of the staff's messages.
func (s *Service) SetWork(ctx context.Context, caller identity.Caller, messageID int64, work Work) (*Details, error) {
	var id int64
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := tx.Find(ctx, "message of support", &id, `SELECT ticket_id FROM ticket_messages WHERE id = ? AND from_staff`, messageID); err != nil {
			return err
		}
		t, err := hold(ctx, tx, caller, id)
		if err != nil {
			return err
		}
		return errors.Join(charge(ctx, tx, t, messageID, work.WorkTime), record(ctx, tx, caller, id, "work_recorded"))
	})
	return s.after(ctx, caller, id, err)
}

// charge keeps to the price at which a message was first charged, so that a correction refunds what was paid.
func charge(ctx context.Context, tx *database.Tx, t Ticket, messageID int64, minutes int) error {
	work := credit.Work{SiteID: t.SiteID, TicketID: t.ID, After: minutes}
	today, err := credit.HourlyPrice(ctx, tx.Conn)
	err = errors.Join(err, tx.Get(ctx, &work, `SELECT work_time AS "before", coalesce(hourly_price, ?) AS hourlyprice FROM ticket_messages WHERE id = ?`, today, messageID))
	if err != nil || work.Before == minutes {
		return err
	}
	return errors.Join(
		tx.Exec(ctx, `UPDATE ticket_messages SET work_time = ?, hourly_price = ? WHERE id = ?`, minutes, work.HourlyPrice, messageID),
		credit.ChargeWork(ctx, tx, work),
	)
}

// hold returns a ticket, and makes other changes to it wait for this transaction.
func hold(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64) (t Ticket, err error) {
	err = tx.Find(ctx, "ticket", &t, `UPDATE tickets AS t SET status = status WHERE `+visible+` AND t.id = ? RETURNING id, site_id, status, subject, critical`, seenBy(caller, id)...)
	return t, err
}

// append applies an entry to a held ticket, and tells those whom it concerns. One that changes nothing is dropped.
func (s *Service) append(ctx context.Context, tx *database.Tx, caller identity.Caller, t Ticket, e entry) error {
	staff := isStaff(caller)
	status, err := statusAfter(t.Status, e.status, e.replies(), staff)
	if err != nil {
		return err
	} else if e.workTime > 0 && !staff {
		return api.ErrForbidden
	}
	if e.status = ""; status != t.Status {
		e.status = status
	}
	if e.critical != nil && *e.critical == t.Critical {
		e.critical = nil
	}
	if !e.replies() && e.status == "" && e.critical == nil {
		return nil
	}
	now := database.Now()
	messageID, err := tx.Insert(ctx, `INSERT INTO ticket_messages (ticket_id, message, status, critical, from_staff, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		t.ID, e.message, e.status, e.critical, staff, caller.UserID, now)
	for _, f := range e.files {
		err = errors.Join(err, tx.Exec(ctx, `INSERT INTO ticket_attachments (message_id, file_name, size, blob_key, sha256) VALUES (?, ?, ?, ?, ?)`,
			messageID, f.Name, f.Size, f.BlobKey, f.SHA256))
	}
	return errors.Join(err,
		tx.Exec(ctx, `UPDATE tickets SET status = ?, critical = coalesce(?, critical), modified_at = ? WHERE id = ?`, status, e.critical, now, t.ID),
		charge(ctx, tx, t, messageID, e.workTime), s.notify(ctx, tx, caller, t, messageID, e),
	)
}

func (s *Service) after(ctx context.Context, caller identity.Caller, id int64, err error) (*Details, error) {
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, caller, id)
}

func record(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, action string) error {
	return audit.Record(ctx, tx, caller, audit.Event{Kind: "ticket", ID: id, Action: action})
}
