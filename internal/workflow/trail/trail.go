// Package trail shows the audit log: searched, exported, and as the timeline of a case.
package trail

import (
	"context"
	"errors"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Service reads the log.
type Service struct {
	DB       *database.DB
	Analyses *analysis.Service
}

// Entry is an event with today's names for its ids.
type Entry struct {
	audit.Link
	Site         string `json:"site_slug"`
	Username     string `json:"username"`
	Impersonator string `json:"impersonator" doc:"The system administrator who acted as the user"`
	ObjectName   string `json:"object_name" db:"object_name" doc:"The username, if the object is a user"`
	CaseLabel    string `json:"case_id" db:"case_label" doc:"Empty if the event concerns no case, or one that was erased"`
}

// Search narrows the log.
type Search struct {
	Username string    `query:"username" maxLength:"200" doc:"A part of the name of the user, the impersonator, or the account that the event concerns"`
	Case     string    `query:"case_id" maxLength:"200" doc:"A part of the case id"`
	Kind     string    `query:"object_kind" maxLength:"100"`
	Action   string    `query:"action" maxLength:"100"`
	From     time.Time `query:"from"`
	Before   time.Time `query:"before"`
}

const (
	selectEntries = `SELECT ` + audit.Columns + `, coalesce(s.slug, '') AS site, coalesce(u.username, '') AS username,
		coalesce(i.username, '') AS impersonator, coalesce(o.username, '') AS object_name, coalesce(c.label, '') AS case_label`
	fromEvents = `
		FROM audit_events e
		LEFT JOIN sites s ON s.id = e.site_id
		LEFT JOIN users u ON u.id = e.actor_id
		LEFT JOIN users i ON i.id = e.impersonator_id
		LEFT JOIN users o ON o.id = e.object_id AND e.object_kind = 'user'
		LEFT JOIN cases c ON c.id = e.case_id AND c.site_id IN (?)
		WHERE `
)

// selection is a condition on fromEvents, with all the arguments of both.
type selection struct {
	sql  string
	args []any
}

func (s *selection) and(wanted bool, condition string, args ...any) {
	if wanted {
		s.sql, s.args = s.sql+" AND "+condition, append(s.args, args...)
	}
}

// visibleTo gives a system administrator every site's events, but only their own sites' case ids. Others also see what a
// user of the site above did with their cases.
func visibleTo(caller identity.Caller) *selection {
	s := &selection{"1 = 1", []any{caller.Sites()}}
	s.and(!caller.Can(identity.ManageInstallation), `(e.site_id IN (?) OR c.id IS NOT NULL)`, caller.Sites())
	return s
}

func (q Search) within(caller identity.Caller) *selection {
	s, name := visibleTo(caller), database.Containing(q.Username)
	s.and(q.Username != "", `(u.username_key LIKE ? ESCAPE '\' OR i.username_key LIKE ? ESCAPE '\' OR o.username_key LIKE ? ESCAPE '\')`, name, name, name)
	s.and(q.Case != "", `c.label_key LIKE ? ESCAPE '\'`, database.Containing(q.Case))
	s.and(q.Kind != "", `e.object_kind = ?`, q.Kind)
	s.and(q.Action != "", `e.action = ?`, q.Action)
	s.and(!q.From.IsZero(), `e.created_at >= ?`, q.From.UnixMilli())
	s.and(!q.Before.IsZero(), `e.created_at < ?`, q.Before.UnixMilli())
	return s
}

func (s *Service) page(ctx context.Context, of *selection, paging api.Paging) (api.List[Entry], error) {
	list := api.List[Entry]{Results: []Entry{}}
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*)`+fromEvents+of.sql, of.args...),
		s.DB.Select(ctx, &list.Results, selectEntries+fromEvents+of.sql+` ORDER BY e.id DESC LIMIT ? OFFSET ?`, append(of.args, paging.PageSize, paging.Offset())...),
	)
	return list, err
}

// Happening is a kind of event that the log holds.
type Happening struct {
	Kind   string `json:"object_kind" db:"object_kind"`
	Action string `json:"action"`
}

type listQuery struct {
	Search
	api.Paging
}

type timelineQuery struct {
	analysis.Path
	api.Paging
}

// Routes adds the routes of the log.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "listAuditEvents", Pattern: "GET audit_events/", Needs: identity.ManageSite, Summary: "The audit log, the newest event first"},
		func(ctx context.Context, caller identity.Caller, in *listQuery) (*api.Body[api.List[Entry]], error) {
			return api.Reply(s.page(ctx, in.within(caller), in.Paging))
		})
	api.Handle(a, api.Route{ID: "listAuditKinds", Pattern: "GET audit_events/kinds/", Needs: identity.ManageSite, Summary: "The kinds of event in the log"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Happening], error) {
			of, found := visibleTo(caller), []Happening{}
			err := s.DB.Select(ctx, &found, `SELECT DISTINCT e.object_kind, e.action`+fromEvents+of.sql+` ORDER BY 1, 2`, of.args...)
			return api.Reply(found, err)
		})
	api.Handle(a, api.Route{ID: "exportAuditEvents", Pattern: "GET audit_events/export/", Needs: identity.ManageSite, Gives: mediaType, Summary: "The audit log as a table, the oldest event first"},
		func(ctx context.Context, caller identity.Caller, in *Search) (*api.Stream, error) {
			return s.export(ctx, a, caller, *in)
		})
	analysis.Handle(s.Analyses, a, api.Route{ID: "getCaseTimeline", Pattern: "GET analyses/{hash}/timeline/", Needs: identity.Read, Summary: "The audit events of an analysis's case, the newest first"},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in *timelineQuery) (api.List[Entry], error) {
			of := &selection{`e.case_id = ?`, []any{caller.Sites(), found.CaseID}}
			of.and(found.Blind != 0, `e.actor_id = ?`, caller.UserID)
			return s.page(ctx, of, in.Paging)
		})
}
