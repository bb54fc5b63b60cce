package server

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/engine/pipeline"
	"github.com/variantry/variantry/internal/engine/pipeline/process"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/workflow/reads"
)

func (a *App) wirePipelines(c Config, dir datadir.Dir) {
	if a.executor = c.Executor; a.executor == nil {
		a.executor = pipeline.NewLocal(0)
	}
	db, blobs := a.Uploads.DB, a.Uploads.Blobs
	if c.Role != RequestsOnly {
		a.Uploads.MissingTools = func() *problem.Problem { return a.executor.Missing(process.Tools) }
	}
	river.AddWorker(a.queue.Workers, &reads.Worker{
		Analyses: a.analyses, Kits: &kit.Service{DB: db, Blobs: blobs}, Blobs: blobs, Executor: a.executor, Dir: dir, Logger: a.logger, Keep: a.Catalog.Shared,
	})
	sweeper := &reads.Sweeper{DB: db, Dir: dir}
	river.AddWorker(a.queue.Workers, sweeper) // for such a job that an earlier version queued
	a.chores = append(a.chores, chore{"sweeping pipelines", time.Hour, func(ctx context.Context) error { return sweeper.Work(ctx, nil) }})
}
