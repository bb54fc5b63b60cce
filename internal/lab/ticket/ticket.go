// Package ticket holds what users ask of support, and their feedback. Support staff and system administrators work on the
// tickets of every site. That shows them nothing else of a site: of an analysis that a ticket names they learn the id.
package ticket

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/mail"
)

// Service stores and serves tickets.
type Service struct {
	DB    *database.DB
	Blobs blob.Store
	Mail  *mail.Service
}

// Ticket is a request without its history.
type Ticket struct {
	ID         int64         `json:"id"`
	Type       string        `json:"type" enum:"analysis_request,bug_report,feature_request"`
	Status     string        `json:"status" enum:"open,received,in_progress,information_required,finished,closed"`
	Subject    string        `json:"subject"`
	Critical   bool          `json:"critical"`
	SiteName   string        `json:"site_name" db:"site_name"`
	AnalysisID *int64        `json:"analysis_id" db:"analysis_id"`
	CreatedBy  string        `json:"created_by" db:"created_by"`
	Created    database.Time `json:"creation_timestamp" db:"created_at"`
	Modified   database.Time `json:"lastmod_timestamp" db:"modified_at"`
	WorkTime   int           `json:"work_time" db:"work_time" doc:"Minutes, of all its messages"`
	Unread     bool          `json:"unread" doc:"The caller was told of an entry, and has not seen it"`

	SiteID int64 `json:"-" db:"site_id"`
}

// Message is an entry of a ticket's history: words, files, a change, or several of those.
type Message struct {
	ID          int64         `json:"id"`
	Message     string        `json:"message"`
	Status      string        `json:"status,omitempty" enum:"open,received,in_progress,information_required,finished,closed" doc:"Present if the entry changed it"`
	Critical    *bool         `json:"critical,omitempty" doc:"Present if the entry changed it"`
	FromStaff   bool          `json:"from_staff" db:"from_staff"`
	CreatedBy   string        `json:"created_by" db:"created_by" doc:"Empty for staff of another site, because a user's name is half of their sign-in"`
	Created     database.Time `json:"creation_timestamp" db:"created_at"`
	WorkTime    int           `json:"work_time" db:"work_time" doc:"Minutes"`
	Attachments []Attachment  `json:"attachments" db:"-"`
}

// Details is a ticket with all that belongs to it.
type Details struct {
	Ticket
	AnalysisHash string    `json:"analysis_hash,omitempty" doc:"Present if the caller can open that analysis"`
	Messages     []Message `json:"messages" doc:"Oldest first"`
	Watching     bool      `json:"watching"`
	Watchers     []Watcher `json:"watchers" doc:"Those whom the caller can choose, each with whether they watch"`
	Statuses     []string  `json:"next_statuses" enum:"open,received,in_progress,information_required,finished,closed" doc:"Those to which the caller can move it"`
}

func isStaff(caller identity.Caller) bool { return caller.Can(identity.WorkTickets) }

// visible is the condition on tickets, as t, that takes the arguments of seenBy.
const visible = `(t.site_id IN (?) OR ?)`

func seenBy(caller identity.Caller, more ...any) []any {
	return append([]any{caller.Sites(), isStaff(caller)}, more...)
}

const (
	selectTicket = `
		SELECT t.id, t.type, t.status, t.subject, t.critical, t.analysis_id, t.site_id, t.created_at, t.modified_at, s.name AS site_name,
			u.username AS created_by, n.user_id IS NOT NULL AS unread,
			(SELECT CAST(sum(work_time) AS BIGINT) FROM ticket_messages WHERE ticket_id = t.id) AS work_time`
	// fromTickets takes the caller's id, and then the arguments of seenBy.
	fromTickets = `
		FROM tickets t JOIN sites s ON s.id = t.site_id JOIN users u ON u.id = t.created_by
		LEFT JOIN ticket_notices n ON n.ticket_id = t.id AND n.user_id = ? WHERE ` + visible
)

func readBy(caller identity.Caller, more ...any) []any {
	return append([]any{caller.UserID}, seenBy(caller, more...)...)
}

func (s *Service) find(ctx context.Context, caller identity.Caller, id int64) (t Ticket, err error) {
	err = s.DB.Find(ctx, "ticket", &t, selectTicket+fromTickets+` AND t.id = ?`, readBy(caller, id)...)
	return t, err
}

// Get returns a ticket with its history.
func (s *Service) Get(ctx context.Context, caller identity.Caller, id int64) (*Details, error) {
	t, err := s.find(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	d := &Details{Ticket: t, Statuses: nextStatuses(t.Status, isStaff(caller))}
	var files []Attachment
	d.Watchers, err = watchers(ctx, s.DB.Conn, caller, t)
	d.Watching = slices.ContainsFunc(d.Watchers, func(w Watcher) bool { return w.ID == caller.UserID && w.Watching })
	err = errors.Join(err,
		s.DB.Get(ctx, &d.AnalysisHash, `SELECT coalesce(max(hash), '') FROM analyses WHERE id = (SELECT analysis_id FROM tickets WHERE id = ?) AND site_id IN (?)`, id, caller.Sites()),
		s.DB.Select(ctx, &d.Messages, `
			SELECT m.id, m.message, m.status, m.critical, m.from_staff, m.work_time, m.created_at,
				CASE WHEN u.site_id IN (?) OR ? OR NOT m.from_staff THEN u.username ELSE '' END AS created_by
			FROM ticket_messages m JOIN users u ON u.id = m.created_by WHERE m.ticket_id = ? ORDER BY m.id`, seenBy(caller, id)...),
		s.DB.Select(ctx, &files, selectAttachment+` WHERE m.ticket_id = ? ORDER BY f.id`, id),
	)
	for i, m := range d.Messages {
		d.Messages[i].Attachments = slices.DeleteFunc(append([]Attachment{}, files...), func(f Attachment) bool { return f.MessageID != m.ID })
	}
	return d, err
}

// Query chooses a page of tickets.
type Query struct {
	api.Paging
	Status   string `query:"status" enum:"active,open,received,in_progress,information_required,finished,closed" doc:"active is all but finished and closed"`
	Type     string `query:"type" enum:"analysis_request,bug_report,feature_request"`
	Only     string `query:"only" enum:"critical,watched,unread"`
	Search   string `query:"search" maxLength:"200" doc:"Part of the subject, or the id"`
	Analysis int64  `query:"analysis_id"`
}

// List returns the tickets that are critical and active first, and otherwise the one that changed last.
func (s *Service) List(ctx context.Context, caller identity.Caller, q Query) (api.List[Ticket], error) {
	const active = `t.status NOT IN ('finished', 'closed')`
	where, args := "", readBy(caller)
	and := func(applies bool, condition string, values ...any) {
		if applies {
			where, args = where+` AND (`+condition+`)`, append(args, values...)
		}
	}
	id, _ := strconv.ParseInt(strings.Trim(q.Search, "# "), 10, 64)
	and(q.Status == "active", active)
	and(q.Status != "active" && q.Status != "", `t.status = ?`, q.Status)
	and(q.Type != "", `t.type = ?`, q.Type)
	and(q.Only == "critical", `t.critical`)
	and(q.Only == "unread", `n.user_id IS NOT NULL`)
	and(q.Only == "watched", `EXISTS (SELECT 1 FROM ticket_watchers WHERE ticket_id = t.id AND user_id = ?)`, caller.UserID)
	and(q.Search != "", `t.subject_key LIKE ? ESCAPE '\' OR t.id = ?`, database.Containing(q.Search), id)
	and(q.Analysis != 0, `t.analysis_id = ?`, q.Analysis)
	list := api.List[Ticket]{Results: []Ticket{}}
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*)`+fromTickets+where, args...),
		s.DB.Select(ctx, &list.Results, selectTicket+fromTickets+where+` ORDER BY (t.critical AND `+active+`) DESC, t.modified_at DESC, t.id DESC LIMIT ? OFFSET ?`,
			append(args, q.PageSize, q.Offset())...),
	)
	return list, err
}

// Info is the caller's tickets in figures, and the limits on a message.
type Info struct {
	Counts        map[string]int `json:"counts" doc:"By status"`
	Unread        int            `json:"unread"`
	MaxAttachment int64          `json:"attachment_limit" doc:"An attachment has fewer bytes than this"`
	MaxFiles      int            `json:"max_attachments" doc:"On one message"`
}

// Info counts the tickets that the caller sees.
func (s *Service) Info(ctx context.Context, caller identity.Caller) (Info, error) {
	var rows []struct {
		Status        string
		Total, Unread int
	}
	err := s.DB.Select(ctx, &rows, `SELECT t.status, count(*) AS total, count(n.user_id) AS unread`+fromTickets+` GROUP BY t.status`, readBy(caller)...)
	info := Info{map[string]int{}, 0, AttachmentLimit, mostAttachments}
	for _, row := range rows {
		info.Counts[row.Status], info.Unread = row.Total, info.Unread+row.Unread
	}
	return info, err
}
