// Package dashboard sums up a site's work. A summary gathers facts, each of which belongs to one case. Its figures and the
// lists of cases behind them are made from the same facts, so the two cannot differ.
package dashboard

import (
	"context"
	"slices"
	"strconv"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service serves the summaries.
type Service struct {
	DB       *database.DB
	Analyses *analysis.Service
}

type summary struct {
	name, routeID, about string
	gather               func(context.Context, *scope) ([]*tally, error)
}

var summaries = []summary{
	{"team_performance", "getTeamPerformance", "Cases, verdicts and reports by user", teamPerformance},
	{"sample_status", "getSampleStatus", "Uploaded samples by their analysis and their review", sampleStatus},
	{"resolution_times", "getResolutionTimes", "Days from upload to a finished case", resolutionTimes},
	{"panel_performance", "getPanelPerformance", "Outcomes and diagnostic yield by kit and gene set", panelPerformance},
	{"overridden_pathogenicity", "getOverriddenPathogenicity", "The site's classes against the computed ones", overriddenPathogenicity},
	{"notes", "getNoteCounts", "Variant notes by time and author", notes},
	{"phenotype_counts", "getPhenotypeCounts", "Cases by phenotype and disease", phenotypeCounts},
	{"biomarker_stats", "getBiomarkerStats", "Tumours by type and by the biomarkers of their cases", biomarkerStats},
}

// Summary is some charts of a period.
type Summary struct {
	From     string  `json:"from" doc:"The period's first day"`
	To       string  `json:"to" doc:"Its last day"`
	Interval string  `json:"interval" enum:"day,week,month,year" doc:"What one row of a timeline spans"`
	Charts   []Chart `json:"charts"`
}

func (s *Service) gather(ctx context.Context, caller identity.Caller, of summary, period Period) (*scope, []*tally, error) {
	within, err := period.scope(ctx, s.DB.Conn, caller)
	if err != nil {
		return nil, nil, err
	}
	tallies, err := of.gather(ctx, within)
	return within, tallies, err
}

func (s *Service) summarise(ctx context.Context, caller identity.Caller, of summary, period Period) (*Summary, error) {
	within, tallies, err := s.gather(ctx, caller, of, period)
	if err != nil {
		return nil, err
	}
	result := &Summary{From: dayOf(within.first), To: dayOf(within.last), Interval: within.interval}
	for _, t := range tallies {
		result.Charts = append(result.Charts, t.chart())
	}
	return result, nil
}

// Figure names a figure of a summary.
type Figure struct {
	Period
	api.Paging
	Summary string `query:"summary" required:"true" enum:"team_performance,sample_status,resolution_times,panel_performance,overridden_pathogenicity,notes,phenotype_counts,biomarker_stats"`
	Chart   string `query:"chart" required:"true" maxLength:"50"`
	Row     string `query:"row" maxLength:"1000" doc:"A row's key. Left out, the whole chart"`
	Part    string `query:"part" maxLength:"50" doc:"A part's key. Left out, every part"`
}

// Cases returns a page of the cases behind a figure, each as its analysis, newest first.
func (s *Service) Cases(ctx context.Context, caller identity.Caller, figure Figure) (list api.List[analysis.Analysis], err error) {
	of := summaries[slices.IndexFunc(summaries, func(s summary) bool { return s.name == figure.Summary })]
	_, tallies, err := s.gather(ctx, caller, of, figure.Period)
	if err != nil {
		return list, err
	}
	i := slices.IndexFunc(tallies, func(t *tally) bool { return t.name == figure.Chart })
	if i < 0 {
		return list, problem.NotFound("chart")
	}
	ids := analysesOf(slices.DeleteFunc(tallies[i].facts, func(f fact) bool {
		return figure.Row != "" && f.row.key != figure.Row || figure.Part != "" && f.part != figure.Part
	}))
	slices.Reverse(ids)
	var page []string
	for _, id := range ids[min(figure.Offset(), len(ids)):min(figure.Offset()+figure.PageSize, len(ids))] {
		page = append(page, strconv.FormatInt(id, 10))
	}
	list.Count = len(ids)
	list.Results, err = s.Analyses.ByIdentifiers(ctx, caller, page)
	slices.Reverse(list.Results)
	return list, err
}

// Routes adds a route for each summary, and one for the cases behind their figures.
func (s *Service) Routes(a *api.API) {
	for _, of := range summaries {
		api.Handle(a, api.Route{ID: of.routeID, Pattern: "GET dashboard/" + of.name + "/", Needs: identity.Read, Summary: of.about},
			func(ctx context.Context, caller identity.Caller, in *Period) (*api.Body[*Summary], error) {
				return api.Reply(s.summarise(ctx, caller, of, *in))
			})
	}
	api.Handle(a, api.Route{ID: "listDashboardCases", Pattern: "GET dashboard/cases/", Needs: identity.Read, Summary: "The cases behind a figure of a summary"},
		func(ctx context.Context, caller identity.Caller, in *Figure) (*api.Body[api.List[analysis.Analysis]], error) {
			return api.Reply(s.Cases(ctx, caller, *in))
		})
}
