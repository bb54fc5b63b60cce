package reanalysis

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// AllRequest asks for the reanalysis of every finished case that it would change.
type AllRequest struct {
	Release     string       `json:"release,omitempty" maxLength:"100" doc:"If it is left out, the one that the site uses for each assembly, or a case's own if that is newer"`
	Rules       acmg.RuleSet `json:"rules,omitempty" enum:"standard,clingen" doc:"The site's, if it is left out"`
	Undiagnosed bool         `json:"only_undiagnosed,omitempty"`
	DryRun      bool         `json:"dry_run,omitempty" doc:"Count the cases, and queue none"`
}

// Tally accounts for every finished case.
type Tally struct {
	Queued   int `json:"queued"`
	UpToDate int `json:"up_to_date"`
	Busy     int `json:"busy" doc:"Those being reanalysed or reviewed blind, and those whose report is in review or signed but not frozen"`
	Unsuited int `json:"unsuited" doc:"Those that the release cannot annotate"`
}

// StartAll queues the reanalyses behind all other work. Each case keeps its gene set, at the newest version.
func (s *Service) StartAll(ctx context.Context, caller identity.Caller, request AllRequest) (tally Tally, err error) {
	if request.Release != "" {
		if _, err := s.Analyses.Sites.Catalog.Get(request.Release); err != nil {
			return tally, err
		}
	}
	var rows []struct {
		Hash string
		Busy bool
	}
	err = s.DB.Select(ctx, &rows, `
		SELECT a.hash, EXISTS (SELECT 1 FROM reanalyses WHERE analysis_id = a.id AND status = 'queued')
			OR EXISTS (SELECT 1 FROM second_reviews WHERE analysis_id = a.id AND status = 'open')
			OR EXISTS (SELECT 1`+report.FromApproved+`) AS busy
		FROM analyses a JOIN cases c ON c.id = a.case_id
		WHERE a.site_id IN (?) AND a.status = ? AND (c.inspection_state = 'undiagnosed' OR NOT ?) ORDER BY a.id`, caller.Sites(), analysis.Completed, request.Undiagnosed)
	var hashes []string
	for _, row := range rows {
		if row.Busy {
			tally.Busy++
		} else {
			hashes = append(hashes, row.Hash)
		}
	}
	planner := s.Analyses.Planner(analysis.Recipe{Release: request.Release, Rules: request.Rules})
	for batch := range slices.Chunk(hashes, 200) {
		if err == nil {
			err = s.startSome(ctx, caller, planner, batch, request.DryRun, &tally)
		}
	}
	return tally, err
}

func (s *Service) startSome(ctx context.Context, caller identity.Caller, planner *analysis.Planner, hashes []string, dry bool, tally *Tally) error {
	analyses, err := s.Analyses.ByIdentifiers(ctx, caller, hashes)
	if err != nil {
		return err
	}
	plans := map[int]analysis.Plan{}
	for i := range analyses {
		switch plan, err := planner.Plan(ctx, &analyses[i]); {
		case problem.CodeOf(err) != "":
			tally.Unsuited++
		case err != nil:
			return err
		case len(plan.Differs) == 0:
			tally.UpToDate++
		default:
			plans[i] = plan
		}
	}
	if tally.Queued += len(plans); dry {
		return nil
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		for _, i := range slices.Sorted(maps.Keys(plans)) {
			if err := s.queue(ctx, tx, caller, &analyses[i], plans[i], jobs.Bulk); errors.Is(err, errQueued) {
				tally.Queued, tally.Busy = tally.Queued-1, tally.Busy+1
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

// Overview counts a site's unfinished work.
type Overview struct {
	Queued int `json:"queued" doc:"The reanalyses that have not ended"`
	Tasks  int `json:"open_tasks"`
}

// Overview returns that of the caller's sites.
func (s *Service) Overview(ctx context.Context, caller identity.Caller) (o Overview, err error) {
	count := func(into *int, table, condition string) error {
		return s.DB.Get(ctx, into, `SELECT count(*) FROM `+table+` x`+analysis.JoinBrief+whereVisible+` AND `+condition, caller.Sites(), caller.UserID)
	}
	err = errors.Join(count(&o.Queued, "reanalyses", `x.status = 'queued'`), count(&o.Tasks, "review_tasks", `x.status = 'open' AND`+hasChanges))
	return o, err
}
