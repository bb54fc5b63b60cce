package secondreview

import (
	"context"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Settlement ends a review whose disagreements have been talked through.
type Settlement struct {
	Remark string `json:"remark" maxLength:"4000" pattern:"^[^\\x00]*[^\\x00\\s][^\\x00]*$"`
}

// Routes adds the routes of second reviews.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "listSecondReviews", Pattern: "GET second_reviews/", Needs: identity.Read, Summary: "The second reviews that are open, or have disagreements to settle"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]SecondReview], error) {
			return api.Reply(s.read(ctx, caller, `x.status IN ('open', 'compared')`))
		})
	analysis.Handle(s.Analyses, a, api.Route{ID: "getSecondReview", Pattern: "GET analyses/{hash}/second_review/", Needs: identity.Read, Summary: "A case's second reviews"},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, _ *analysis.Path) (State, error) {
			return s.State(ctx, caller, found)
		})
	step(s, a, "askForSecondReview", "", "Ask a colleague for a blind review", s.Start)
	step(s, a, "submitSecondReview", "submission/", "Hand in one's blind review, and see the disagreements",
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, _ struct{}) error {
			return s.Submit(ctx, caller, found)
		})
	step(s, a, "cancelSecondReview", "cancellation/", "End an open review without a comparison",
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, _ struct{}) error {
			return s.move(ctx, caller, found, "open", "cancelled", "cancelled", "remark", "")
		})
	step(s, a, "settleSecondReview", "settlement/", "Record how the disagreements were settled",
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in Settlement) error {
			return s.move(ctx, caller, found, "compared", "settled", "closed", "remark", strings.TrimSpace(in.Remark))
		})
}

// step adds a route that changes a review, and answers with the state that it leaves.
func step[In any](s *Service, a *api.API, id, path, summary string, do func(context.Context, identity.Caller, *analysis.Analysis, In) error) {
	analysis.Handle(s.Analyses, a, api.Route{ID: id, Pattern: "POST analyses/{hash}/second_review/" + path, Needs: identity.Edit, Summary: summary},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in *analysis.WithBody[In]) (State, error) {
			if err := do(ctx, caller, found, in.Body); err != nil {
				return State{}, err
			}
			found, err := s.Analyses.Get(ctx, caller, found.Hash)
			if err != nil {
				return State{}, err
			}
			return s.State(ctx, caller, found)
		})
}
