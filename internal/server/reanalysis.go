package server

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/workflow/intake"
	"github.com/variantry/variantry/internal/workflow/privacy"
	"github.com/variantry/variantry/internal/workflow/reanalysis"
	"github.com/variantry/variantry/internal/workflow/revalidation"
	"github.com/variantry/variantry/internal/workflow/secondreview"
)

// living is the parts that keep results true as knowledge changes.
type living struct {
	reanalyses    reanalysis.Service
	revalidations revalidation.Service
}

// wireLiving comes after the reports' other listeners are set.
func (a *App) wireLiving(reports *report.Service) {
	db, reviews, l := reports.DB, reports.Review, &a.living
	l.reanalyses = reanalysis.Service{DB: db, Jobs: a.queue, Analyses: a.analyses, Review: reviews, Reports: reports, Occurrences: &a.occurrences, Logger: a.logger}
	l.revalidations = revalidation.Service{DB: db, Jobs: a.queue, Analyses: a.analyses, Review: reviews, Reports: reports, Logger: a.logger}
	doom := (&privacy.Service{Jobs: a.queue}).Doom
	l.reanalyses.Doom, l.revalidations.Doom = doom, doom
	a.features = append(a.features, &l.reanalyses, &l.revalidations, &secondreview.Service{DB: db, Analyses: a.analyses, Review: reviews})

	reviews.VerdictsAdded = func(ctx context.Context, tx *database.Tx, first, last int64) error {
		return a.queue.Add(ctx, tx, jobs.FollowVerdicts{First: first, Last: last})
	}
	announce := reports.Approved
	reports.Approved = func(ctx context.Context, tx *database.Tx, v *report.Version, action string) error {
		if err := announce(ctx, tx, v, action); err != nil || action != "frozen" {
			return err
		}
		return l.reanalyses.Frozen(ctx, tx, v)
	}
}

func (a *App) addLivingWorkers(annotator *intake.Worker) {
	l := &a.living
	l.reanalyses.Intake, l.revalidations.Intake, annotator.Prepare = annotator, annotator, a.Reviews.FindTwins
	l.reanalyses.AddWorkers(a.queue.Workers)
	river.AddWorker(a.queue.Workers, river.WorkFunc(l.revalidations.Rerun))
	river.AddWorker(a.queue.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[jobs.FindTwins]) error { return a.Reviews.FindTwins(ctx) }))
	a.queue.Every(10*time.Minute, jobs.FindTwins{})
}
