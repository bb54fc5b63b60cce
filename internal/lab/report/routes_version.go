package report

import (
	"context"
	"net/http"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// VersionPath is the input of a route below report_versions/{report_version_id}/.
type VersionPath struct {
	ID int64 `path:"report_version_id"`
}

func (p VersionPath) id() int64 { return p.ID }

type withBody[T any] struct {
	VersionPath
	Body T
}

type downloadQuery struct {
	VersionPath
	Draft bool `query:"draft" doc:"Of a version that is not frozen, give a PDF that is marked as a draft"`
}

type exportQuery struct {
	VersionPath
	Format string `query:"format" enum:"json,fhir,pdf" default:"json"`
}

type lastEdits struct {
	Unsaved *api.Patch[content.Edits] `json:"unsaved_data,omitempty" doc:"Saved first, over the draft's edits"`
}

type freezeRequest struct {
	VersionPath
	ContentHash string `query:"content_hash" doc:"That of the report data that was looked at. If it has changed since, nothing is frozen"`
	Body        *lastEdits
}

// VersionWithData is a version and what it shows.
type VersionWithData struct {
	Version
	Data *Data `json:"data"`
}

const versionPath = "report_versions/{report_version_id}/"

func (s *Service) versionRoutes(a *api.API) {
	read(s, a, "getReportVersion", "", "A version and what it shows", func(ctx context.Context, caller identity.Caller, v *Version) (VersionWithData, error) {
		data, err := s.Data(ctx, caller, v)
		return VersionWithData{*v, data}, err
	})
	read(s, a, "previewReportVersion", "preview/", "A version's data and the pages of its PDF", s.Preview)
	read(s, a, "listReportChanges", "changes/", "How the case now differs from a frozen version", s.ChangesSince)
	read(s, a, "listReportAmendments", "amendments/", "The versions that amend one", func(ctx context.Context, caller identity.Caller, v *Version) ([]Version, error) {
		return s.versionsWhere(ctx, caller, `v.amends_id = ?`, v.ID)
	})

	act(s, a, api.Route{ID: "updateReportVersion", Pattern: "PATCH " + versionPath, MaxBody: maxDraftBody, Summary: "Save changes to a draft"}, s.Update)
	act(s, a, api.Route{ID: "submitReport", Pattern: "POST " + versionPath + "submission/", Summary: "Ask for a review"}, s.Submit)
	act(s, a, api.Route{ID: "returnReport", Pattern: "POST " + versionPath + "rejection/", SessionOnly: true, Summary: "Return a draft to its authors. For reviewers"}, s.Return)
	act(s, a, api.Route{ID: "signReport", Pattern: "POST " + versionPath + "signature/", SessionOnly: true, Summary: "Sign a draft. For reviewers who did not work on it"}, s.Sign)
	act(s, a, api.Route{ID: "amendReport", Pattern: "POST " + versionPath + "amendments/", Status: http.StatusCreated, Summary: "Start the correction of a frozen version"}, s.Amend)
	act(s, a, api.Route{ID: "releaseReport", Pattern: "POST " + versionPath + "release/", Summary: "Release a signed version to a customer, or take it back"}, s.Release)
	handle(s, a, api.Route{ID: "deleteReportVersion", Pattern: "DELETE " + versionPath, Needs: identity.Edit, Summary: "Delete a draft"},
		func(ctx context.Context, caller identity.Caller, v *Version, _ *VersionPath) (*api.None, error) {
			return nil, s.Delete(ctx, caller, v)
		})

	handle(s, a, api.Route{ID: "downloadReport", Pattern: "GET " + versionPath + "download/", Needs: identity.Read, Gives: "application/pdf", Summary: "A version's PDF. It freezes nothing"},
		func(ctx context.Context, caller identity.Caller, v *Version, in *downloadQuery) (*api.Download, error) {
			return s.Download(ctx, caller, v, in.Draft)
		})
	handle(s, a, api.Route{ID: "freezeReport", Pattern: "POST " + versionPath + "download/", Needs: identity.Edit, MaxBody: maxDraftBody, Gives: "application/pdf", Summary: "Freeze a version, unless it awaits its signature, and return its PDF"},
		func(ctx context.Context, caller identity.Caller, v *Version, in *freezeRequest) (*api.Download, error) {
			if in.Body == nil {
				in.Body = &lastEdits{}
			}
			return s.FreezeAndDownload(ctx, caller, v, in.ContentHash, in.Body.Unsaved)
		})
	handle(s, a, api.Route{ID: "exportReport", Pattern: "GET " + versionPath + "export/", Needs: identity.Read, Gives: "application/json", Summary: "A frozen version as JSON, or as an HL7 FHIR R4 bundle"},
		func(ctx context.Context, caller identity.Caller, v *Version, in *exportQuery) (*api.Download, error) {
			return s.Export(ctx, caller, v, in.Format)
		})
}

// handle adds a route whose handler runs only for a version that the caller may see.
func handle[In interface{ id() int64 }, Out any](s *Service, a *api.API, route api.Route, handler func(context.Context, identity.Caller, *Version, *In) (*Out, error)) {
	api.Handle(a, route, func(ctx context.Context, caller identity.Caller, in *In) (*Out, error) {
		v, err := s.Version(ctx, caller, (*in).id())
		if err != nil {
			return nil, err
		}
		return handler(ctx, caller, v, in)
	})
}

func read[Out any](s *Service, a *api.API, id, path, summary string, answer func(context.Context, identity.Caller, *Version) (Out, error)) {
	handle(s, a, api.Route{ID: id, Pattern: "GET " + versionPath + path, Needs: identity.Read, Summary: summary},
		func(ctx context.Context, caller identity.Caller, v *Version, _ *VersionPath) (*api.Body[Out], error) {
			return api.Reply(answer(ctx, caller, v))
		})
}

func act[In any](s *Service, a *api.API, route api.Route, do func(context.Context, identity.Caller, *Version, In) (*Version, error)) {
	route.Needs = identity.Edit
	handle(s, a, route, func(ctx context.Context, caller identity.Caller, v *Version, in *withBody[In]) (*api.Body[*Version], error) {
		return api.Reply(do(ctx, caller, v, in.Body))
	})
}
