package revalidation

import (
	"context"
	"fmt"
	"net/http"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

type pdfQuery struct {
	ID   int64  `path:"id"`
	Lang string `query:"lang" enum:"en,tr,de,vi,it,es" default:"en"`
}

// Routes adds the routes of known cases and revalidations.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "listKnownCases", Pattern: "GET revalidation/known_cases/", Needs: identity.Read, Summary: "The site's known cases, with their expected findings"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]KnownCase], error) {
			return api.Reply(s.KnownCases(ctx, caller))
		})
	change := func(id, method, summary string, do func(context.Context, identity.Caller, *analysis.Analysis) error) {
		api.Handle(a, api.Route{ID: id, Pattern: method + " analyses/{hash}/revalidation/", Needs: identity.Edit, Status: http.StatusNoContent, Summary: summary},
			func(ctx context.Context, caller identity.Caller, in *analysis.Path) (*api.None, error) {
				found, err := s.Analyses.Get(ctx, caller, in.Hash)
				if err != nil {
					return nil, err
				}
				return nil, do(ctx, caller, found)
			})
	}
	change("keepKnownCase", "PUT", "Make a case a known one, or renew its expected findings", s.Keep)
	change("dropKnownCase", "DELETE", "Take a case off the known ones", s.Drop)
	api.Handle(a, api.Route{ID: "listRevalidations", Pattern: "GET revalidation/", Needs: identity.Read, Summary: "The site's revalidations, with their results"},
		func(ctx context.Context, caller identity.Caller, in *api.Paging) (*api.Body[api.List[Revalidation]], error) {
			return api.Reply(s.List(ctx, caller, *in))
		})
	api.Handle(a, api.Route{ID: "revalidate", Pattern: "POST revalidation/", Needs: identity.Edit, Status: http.StatusAccepted, Summary: "Rerun every known case"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[*Revalidation], error) {
			return api.Reply(s.Start(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "downloadRevalidation", Pattern: "GET revalidation/{id}/pdf/", Needs: identity.Read, Gives: "application/pdf", Summary: "A finished revalidation's record"},
		func(ctx context.Context, caller identity.Caller, in *pdfQuery) (*api.Download, error) {
			return s.Download(ctx, caller, in.ID, in.Lang)
		})
}

// Download returns a finished revalidation as a PDF.
func (s *Service) Download(ctx context.Context, caller identity.Caller, id int64, lang string) (*api.Download, error) {
	r, err := s.Get(ctx, caller, id)
	if err != nil {
		return nil, err
	} else if r.Waiting > 0 {
		return nil, errRunning
	}
	file, err := r.file(lang)
	if err != nil {
		return nil, err
	}
	return api.NewDownload(fmt.Sprintf("revalidation-%d.pdf", id), "application/pdf", file), s.DB.InTx(ctx, func(tx *database.Tx) error {
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "revalidation", ID: id, Action: "downloaded"})
	})
}
