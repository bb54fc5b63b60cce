package report

import (
	"context"
	"net/http"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

type versionPath struct {
	ID int64 `path:"report_version_id"`
}

type freezeRequest struct {
	ID          int64  `path:"report_version_id"`
	ContentHash string `query:"content_hash" doc:"That of the report data that was looked at. If it has changed since, nothing is frozen"`
}

type versionsQuery struct {
	analysis.Path
	Page     int `query:"page" minimum:"1" maximum:"10000000" default:"1"`
	PageSize int `query:"pagesize" minimum:"1" maximum:"500" default:"100"`
}

// VersionWithData is a version and what it shows.
type VersionWithData struct {
	Version
	Data *Data `json:"data"`
}

// Routes adds the routes of reports.
func (s *Service) Routes(a *api.API) {
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "getReportData", Pattern: "POST analyses/{hash}/report_data/", Needs: identity.Read, Summary: "What a report would show now"},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in *analysis.WithBody[Request]) (*Data, error) {
			return s.Collect(ctx, caller, found, in.Body)
		})
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "listReportVersions", Pattern: "GET analyses/{hash}/report_versions/", Needs: identity.Read, Summary: "The report's versions, newest first"},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in *versionsQuery) (api.List[Version], error) {
			return s.Versions(ctx, caller, found, api.Paging{Page: in.Page, PageSize: in.PageSize})
		})
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "draftReportVersion", Pattern: "POST analyses/{hash}/report_versions/", Needs: identity.Edit, Status: http.StatusCreated, Summary: "Start a draft, or return the one there is"},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in *analysis.WithBody[Request]) (*Version, error) {
			return s.Draft(ctx, caller, found, in.Body)
		})

	const version = "report_versions/{report_version_id}/"
	handleVersion(s, a, api.Route{ID: "getReportVersion", Pattern: "GET " + version, Needs: identity.Read, Summary: "A version and what it shows"},
		func(ctx context.Context, caller identity.Caller, v *Version) (*api.Body[VersionWithData], error) {
			data, err := s.Data(ctx, caller, v)
			return api.Reply(VersionWithData{*v, data}, err)
		})
	handleVersion(s, a, api.Route{ID: "downloadReport", Pattern: "GET " + version + "download/", Needs: identity.Read, Gives: "application/pdf", Summary: "A frozen version's PDF"},
		s.Download)
	api.Handle(a, api.Route{ID: "freezeReport", Pattern: "POST " + version + "download/", Needs: identity.Edit, Gives: "application/pdf", Summary: "Freeze a version and return its PDF"},
		func(ctx context.Context, caller identity.Caller, in *freezeRequest) (*api.Download, error) {
			v, err := s.Version(ctx, caller, in.ID)
			if err == nil {
				v, err = s.Freeze(ctx, caller, v, in.ContentHash)
			}
			if err != nil {
				return nil, err
			}
			return s.Download(ctx, caller, v)
		})
}

func handleVersion[Out any](s *Service, a *api.API, route api.Route, handler func(context.Context, identity.Caller, *Version) (*Out, error)) {
	api.Handle(a, route, func(ctx context.Context, caller identity.Caller, in *versionPath) (*Out, error) {
		v, err := s.Version(ctx, caller, in.ID)
		if err != nil {
			return nil, err
		}
		return handler(ctx, caller, v)
	})
}
