package ticket

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// A user is first asked once they have an opinion. Closing the question puts it off briefly, and answering or dismissing it for long.
const (
	firstAskedAfter = 14 * 24 * time.Hour
	closedDays      = 7
	deferredMonths  = 3
)

// Prompt says when a user is asked for feedback.
type Prompt struct {
	Due      bool          `json:"due" db:"-"`
	AskAfter database.Time `json:"ask_after" db:"ask_after"`
}

// Prompt returns the caller's.
func (s *Service) Prompt(ctx context.Context, caller identity.Caller) (p Prompt, err error) {
	err = s.DB.Get(ctx, &p, `
		SELECT coalesce(d.ask_after, u.created_at + ?) AS ask_after FROM users u LEFT JOIN feedback_deferrals d ON d.user_id = u.id WHERE u.id = ?`,
		firstAskedAfter.Milliseconds(), caller.UserID)
	p.Due = caller.ImpersonatorID == 0 && p.AskAfter.Before(time.Now())
	return p, err
}

// putOff never brings the question forward.
func putOff(ctx context.Context, conn database.Conn, caller identity.Caller, months, days int) error {
	return conn.Exec(ctx, `
		INSERT INTO feedback_deferrals (user_id, ask_after) VALUES (?, ?)
		ON CONFLICT (user_id) DO UPDATE SET ask_after = excluded.ask_after WHERE excluded.ask_after > feedback_deferrals.ask_after`,
		caller.UserID, database.Time{Time: database.Now().AddDate(0, months, days)})
}

// Opinion is what a user thinks of the product.
type Opinion struct {
	Rating  int    `json:"rating" minimum:"1" maximum:"5"`
	Message string `json:"message,omitempty" maxLength:"20000" pattern:"^[^\\x00]*$"`
}

// GiveFeedback stores an opinion.
func (s *Service) GiveFeedback(ctx context.Context, caller identity.Caller, opinion Opinion) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := entries.Take(ctx, tx.Conn, caller.UserID); err != nil {
			return err
		}
		id, err := tx.Insert(ctx, `INSERT INTO feedback (site_id, rating, message, created_by, created_at) VALUES (?, ?, ?, ?, ?)`,
			caller.SiteID, opinion.Rating, strings.TrimSpace(opinion.Message), caller.UserID, database.Now())
		return errors.Join(err, putOff(ctx, tx.Conn, caller, deferredMonths, 0), audit.Record(ctx, tx, caller, audit.Event{Kind: "feedback", ID: id, Action: "created"}))
	})
}

// Feedback is an opinion with its author.
type Feedback struct {
	Opinion
	ID        int64         `json:"id"`
	SiteName  string        `json:"site_name" db:"site_name"`
	CreatedBy string        `json:"created_by" db:"created_by"`
	Created   database.Time `json:"creation_timestamp" db:"created_at"`
}

// AllFeedback returns a page of every site's feedback, newest first.
func (s *Service) AllFeedback(ctx context.Context, paging api.Paging) (api.List[Feedback], error) {
	list := api.List[Feedback]{Results: []Feedback{}}
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*) FROM feedback`),
		s.DB.Select(ctx, &list.Results, `
			SELECT f.id, f.rating, f.message, f.created_at, s.name AS site_name, u.username AS created_by
			FROM feedback f JOIN sites s ON s.id = f.site_id JOIN users u ON u.id = f.created_by ORDER BY f.id DESC LIMIT ? OFFSET ?`, paging.PageSize, paging.Offset()),
	)
	return list, err
}

func (s *Service) feedbackRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "getFeedbackPrompt", Pattern: "GET user_feedback/", Needs: identity.Read, SessionOnly: true, Summary: "Whether the user is to be asked for feedback"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Prompt], error) {
			return api.Reply(s.Prompt(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "giveFeedback", Pattern: "POST user_feedback/", Needs: identity.Read, Credentials: true, Summary: "Send feedback, and be asked again in 3 months"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Opinion]) (*api.None, error) {
			return nil, s.GiveFeedback(ctx, caller, in.Body)
		})
	api.Handle(a, api.Route{ID: "closeFeedback", Pattern: "POST user_feedback/close/", Needs: identity.Read, Credentials: true, Summary: "Be asked again in a week"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.None, error) {
			return nil, putOff(ctx, s.DB.Conn, caller, 0, closedDays)
		})
	api.Handle(a, api.Route{ID: "dismissFeedback", Pattern: "POST user_feedback/dismiss/", Needs: identity.Read, Credentials: true, Summary: "Be asked again in 3 months"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.None, error) {
			return nil, putOff(ctx, s.DB.Conn, caller, deferredMonths, 0)
		})
	api.Handle(a, api.Route{ID: "listFeedback", Pattern: "GET feedback/", Needs: identity.WorkTickets, Summary: "Every site's feedback"},
		func(ctx context.Context, _ identity.Caller, in *api.Paging) (*api.Body[api.List[Feedback]], error) {
			return api.Reply(s.AllFeedback(ctx, *in))
		})
}
