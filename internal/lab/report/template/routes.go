package template

import (
	"context"
	"net/http"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

type listQuery struct {
	SiteSlug string `query:"site_slug" doc:"A sub-site, whose reports are made with its own templates"`
	Page     int    `query:"page" minimum:"1" maximum:"10000000" default:"1"`
	PageSize int    `query:"pagesize" minimum:"1" maximum:"500" default:"50"`
}

type templatePath struct {
	ID int64 `path:"id"`
}

type updateInput struct {
	ID   int64 `path:"id"`
	Body Form
}

type optionsQuery struct {
	Lang string `query:"lang" enum:"en,tr,de,vi,it,es" default:"en"`
	Type string `query:"type" enum:"germline,somatic" default:"germline"`
}

// Options is what a template can be made of, in one language.
type Options struct {
	Defaults   Design            `json:"defaults"`
	Components []content.Section `json:"components" doc:"All 18"`
	Columns    []content.Column  `json:"variant_columns"`
}

func optionsOf(family, lang string) Options {
	var selectable []string
	for _, component := range content.Components {
		if component.Name != content.Header && component.Name != content.Closing {
			selectable = append(selectable, component.Name)
		}
	}
	w := words.In(lang)
	return Options{Defaults(family, lang), content.Outline(w, content.SectionsOf(selectable...), family), content.Columns(w, content.ColumnKeys)}
}

// Routes adds the routes of templates.
func (s *Service) Routes(a *api.API) {
	const one = "report_templates/{id}/"
	api.Handle(a, api.Route{ID: "listReportTemplates", Pattern: "GET report_templates/", Needs: identity.Read, Summary: "The site's report templates"},
		func(ctx context.Context, caller identity.Caller, in *listQuery) (*api.Body[api.List[Template]], error) {
			return api.Reply(s.List(ctx, caller, in.SiteSlug, api.Paging{Page: in.Page, PageSize: in.PageSize}))
		})
	api.Handle(a, api.Route{ID: "createReportTemplate", Pattern: "POST report_templates/", Needs: identity.Edit, Status: http.StatusCreated, Summary: "Add a report template"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Form]) (*api.Body[Template], error) {
			return api.Reply(s.Create(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "getReportTemplate", Pattern: "GET " + one, Needs: identity.Read, Summary: "A report template"},
		func(ctx context.Context, caller identity.Caller, in *templatePath) (*api.Body[Template], error) {
			return api.Reply(s.Get(ctx, caller, in.ID))
		})
	api.Handle(a, api.Route{ID: "updateReportTemplate", Pattern: "PATCH " + one, Needs: identity.Edit, Summary: "Change a report template"},
		func(ctx context.Context, caller identity.Caller, in *updateInput) (*api.Body[Template], error) {
			return api.Reply(s.Update(ctx, caller, in.ID, in.Body))
		})
	api.Handle(a, api.Route{ID: "deleteReportTemplate", Pattern: "DELETE " + one, Needs: identity.Edit, Summary: "Delete an unused template of one's own"},
		func(ctx context.Context, caller identity.Caller, in *templatePath) (*api.None, error) {
			return nil, s.Delete(ctx, caller, in.ID)
		})
	api.Handle(a, api.Route{ID: "getReportOptions", Pattern: "GET report_options/", Needs: identity.Read, Summary: "The sections, the columns and a new template's defaults"},
		func(_ context.Context, _ identity.Caller, in *optionsQuery) (*api.Body[Options], error) {
			return api.Reply(optionsOf(in.Type, in.Lang), nil)
		})
	api.Handle(a, api.Route{ID: "listReportThemes", Pattern: "GET report_themes/", Needs: identity.Read, Summary: "The themes of reports"},
		func(context.Context, identity.Caller, *api.None) (*api.Body[[]content.Theme], error) {
			return api.Reply(content.Themes, nil)
		})
}
