package ticket

import (
	"context"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

type idPath struct {
	ID int64 `path:"id"`
}

type idBody[T any] struct {
	ID   int64 `path:"id"`
	Body T
}

type idForm struct {
	ID int64 `path:"id"`
	Form
}

// Routes adds the routes of tickets and feedback. Every role can ask for help, so writing needs a session and no more.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "listTickets", Pattern: "GET tickets/", Needs: identity.Read, Summary: "The site's tickets or, for staff, every site's"},
		func(ctx context.Context, caller identity.Caller, in *Query) (*api.Body[api.List[Ticket]], error) {
			return api.Reply(s.List(ctx, caller, *in))
		})
	api.Handle(a, api.Route{ID: "getTicketInfo", Pattern: "GET ticket_info/", Needs: identity.Read, Summary: "Those tickets in figures, and the limits on attachments"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Info], error) {
			return api.Reply(s.Info(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "openTicket", Pattern: "POST tickets/", Needs: identity.Read, SessionOnly: true, Summary: "Open a ticket"},
		func(ctx context.Context, caller identity.Caller, in *Form) (*api.Body[*Details], error) {
			return api.Reply(s.Open(ctx, caller, *in))
		})
	api.Handle(a, api.Route{ID: "getTicket", Pattern: "GET tickets/{id}/", Needs: identity.Read, Summary: "A ticket with its history"},
		func(ctx context.Context, caller identity.Caller, in *idPath) (*api.Body[*Details], error) {
			return api.Reply(s.Get(ctx, caller, in.ID))
		})
	api.Handle(a, api.Route{ID: "editTicket", Pattern: "PUT tickets/{id}/", Needs: identity.Read, SessionOnly: true, Summary: "Change a ticket"},
		func(ctx context.Context, caller identity.Caller, in *idBody[Changes]) (*api.Body[*Details], error) {
			return api.Reply(s.Edit(ctx, caller, in.ID, in.Body))
		})
	api.Handle(a, api.Route{ID: "replyToTicket", Pattern: "POST tickets/{id}/reply/", Needs: identity.Read, SessionOnly: true, Summary: "Add a message to a ticket"},
		func(ctx context.Context, caller identity.Caller, in *idForm) (*api.Body[*Details], error) {
			return api.Reply(s.Reply(ctx, caller, in.ID, in.Form))
		})
	api.Handle(a, api.Route{ID: "markTicketRead", Pattern: "POST tickets/{id}/read/", Needs: identity.Read, SessionOnly: true, Summary: "Note that a ticket has been read"},
		func(ctx context.Context, caller identity.Caller, in *idBody[Reading]) (*api.None, error) {
			return nil, s.MarkRead(ctx, caller, in.ID, in.Body)
		})
	api.Handle(a, api.Route{ID: "setTicketWork", Pattern: "PUT ticket_messages/{id}/work/", Needs: identity.WorkTickets, Summary: "Record the time behind a message of support"},
		func(ctx context.Context, caller identity.Caller, in *idBody[Work]) (*api.Body[*Details], error) {
			return api.Reply(s.SetWork(ctx, caller, in.ID, in.Body))
		})
	api.Handle(a, api.Route{ID: "downloadAttachment", Pattern: "GET ticket_attachments/{id}/", Needs: identity.Read, Gives: "application/octet-stream", Summary: "Download an attachment"},
		func(ctx context.Context, caller identity.Caller, in *idPath) (*api.Stream, error) {
			return s.Download(ctx, caller, in.ID)
		})
	a.OpenAPI().Paths[api.Prefix+"tickets/"].Post.RequestBody = formBody(openingFields, "type", "subject")
	a.OpenAPI().Paths[api.Prefix+"tickets/{id}/reply/"].Post.RequestBody = formBody(replyFields)
	s.feedbackRoutes(a)
}
