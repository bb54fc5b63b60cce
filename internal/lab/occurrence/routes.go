package occurrence

import (
	"context"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

type listQuery struct {
	Query
	SiteSlug string `query:"site_slug" maxLength:"50" doc:"Only those of the caller's site, or of one of its sub-sites. No other site's are ever listed"`
	api.Paging
}

type frequencyQuery struct {
	Query
	Scopes
}

type frequenciesRequest struct {
	Identifiers
	Among
	Scopes
}

// Routes adds the routes of occurrences. None is below variants/, because none is public.
func (s *Service) Routes(a *api.API) {
	read := func(id, pattern, summary string) api.Route {
		return api.Route{ID: id, Pattern: pattern, Needs: identity.Read, Summary: summary}
	}
	api.Handle(a, read("listOccurrences", "GET variant_occurrences/", "The site's analyses that have a variant"),
		func(ctx context.Context, caller identity.Caller, in *listQuery) (*api.Body[api.List[Occurrence]], error) {
			return api.Reply(s.Occurrences(ctx, caller, in.Query, in.SiteSlug, in.Paging))
		})
	api.Handle(a, read("listOccurrenceSites", "GET occurrence_sites/", "The sites that have a carrier of a variant, with their counts"),
		func(ctx context.Context, caller identity.Caller, in *frequencyQuery) (*api.Body[[]AtSite], error) {
			return api.Reply(s.Sites(ctx, caller, in.Query, in.Scopes))
		})
	api.Handle(a, read("getFrequency", "GET variant_frequency/", "How many people carry a variant, at the site and in the community"),
		func(ctx context.Context, caller identity.Caller, in *frequencyQuery) (*api.Body[Spread], error) {
			spreads, err := s.Spreads(ctx, caller, []string{in.VariantHash}, in.Among, in.Scopes)
			if err != nil {
				return nil, err
			}
			return api.Reply(spreads[0], nil)
		})
	api.Handle(a, read("listFrequencies", "POST variant_frequencies/", "The same for several variants"),
		func(ctx context.Context, caller identity.Caller, in *api.Body[frequenciesRequest]) (*api.Body[[]Spread], error) {
			return api.Reply(s.Spreads(ctx, caller, texts(in.Body.Identifiers.Identifiers), in.Body.Among, in.Body.Scopes))
		})
	analysis.Handle(s.Analyses, a, read("getSampleOccurrence", "POST analyses/{hash}/sma_occurrence/", "How many other people of the run, the site and the community carry some variants"),
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, in *analysis.WithBody[Identifiers]) (*InSample, error) {
			return s.Around(ctx, found, in.Body)
		})
	analysis.Handle(s.Analyses, a, read("getFrequencyStatus", "GET analyses/{hash}/global_freq_status/", "Whether the analysis and those that it is compared with are counted"),
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, _ *analysis.Path) (Status, error) {
			return s.Status(ctx, found)
		})

	api.Handle(a, read("getSharing", "GET site/community/", "The site's part in the community"),
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Access], error) {
			return api.Reply(s.Access(ctx, caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "updateSharing", Pattern: "PATCH site/community/", Needs: identity.ManageSite, Summary: "Opt the site in to the community, or out"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Sharing]) (*api.Body[Access], error) {
			return api.Reply(s.Share(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "getCommunity", Pattern: "GET community_access/", Needs: identity.ManageInstallation, Summary: "Which sites share and see counts, and the sort limit"},
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Community], error) {
			return api.Reply(s.Community(ctx))
		})
	api.Handle(a, api.Route{ID: "updateCommunity", Pattern: "PATCH community_access/", Needs: identity.ManageInstallation, Summary: "Choose the sites that see the community's counts, or set the sort limit"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[CommunityChanges]) (*api.Body[Community], error) {
			return api.Reply(s.ChangeCommunity(ctx, caller, in.Body))
		})
}
