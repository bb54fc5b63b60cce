// Package intake runs the job that takes an analysis from its uploaded calls to reviewable variants.
package intake

import (
	"context"
	"io"
	"log/slog"
	"net/http"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Worker annotates analyses. It writes nothing but the status until its last transaction, so it can be killed and run
// again at any point.
type Worker struct {
	river.WorkerDefaults[jobs.Annotate]
	Analyses *analysis.Service
	Uploads  *upload.Service
	Kits     *kit.Service
	Quality  *quality.Service
	Catalog  *reference.Catalog
	Blobs    blob.Store
	TempDir  string
	Logger   *slog.Logger
	// Finished, if it is set, is told of each analysis that has become reviewable.
	Finished func()
	// Prepare, if it is set, runs before each annotation.
	Prepare func(context.Context) error
}

var errFailed = problem.New(http.StatusInternalServerError, "analysis_failed_error", "The analysis failed on the server. Its log has the cause.")

// Work implements river.Worker.
func (w *Worker) Work(ctx context.Context, job *river.Job[jobs.Annotate]) error {
	a, err := w.Analyses.Get(ctx, identity.System(job.Args.SiteID), job.Args.AnalysisHash)
	if err != nil || a.State == analysis.StateDone || a.State == analysis.StateFailed {
		return err
	}
	return jobs.Attempt(ctx, job.JobRow, w.Logger, errFailed, func() error {
		err := w.run(ctx, a, job.Args.Tag)
		if err == nil && w.Finished != nil {
			w.Finished()
		}
		return err
	}, func(ctx context.Context, reason *problem.Problem) error { return w.Analyses.Fail(ctx, a, reason) })
}

func (w *Worker) run(ctx context.Context, a *analysis.Analysis, tag string) error {
	if !a.Type().FromReads() { // a pipeline has passed that step
		if err := w.Analyses.Advance(ctx, a, analysis.Initializing); err != nil {
			return err
		}
	}
	return w.annotate(ctx, a, tag, nil, func(result analysis.Result) error { return w.Analyses.Finish(ctx, a, result) })
}

// Again makes a further annotation of a finished analysis, unless it is made, and returns the analysis as it is with that one.
func (w *Worker) Again(ctx context.Context, a *analysis.Analysis, tag string) (*analysis.Analysis, error) {
	earlier, err := w.Analyses.VariantFiles(ctx, a, "")
	if err == nil {
		a, err = w.Analyses.At(ctx, a, tag)
	}
	if err != nil {
		return nil, err
	}
	if annotation, err := w.Analyses.Annotation(ctx, a, tag); err != nil || annotation.SmallVariantsKey != "" {
		return a, err
	}
	return a, w.annotate(ctx, a, tag, earlier, func(result analysis.Result) error {
		return w.Analyses.DB.InTx(ctx, func(tx *database.Tx) error { return result.Store(ctx, tx, a) })
	})
}

// annotate stores an annotation's files, and hands them to finish. Its steps do not show on a finished analysis.
func (w *Worker) annotate(ctx context.Context, a *analysis.Analysis, tag string, earlier []analysis.VariantFile, finish func(analysis.Result) error) error {
	if w.Prepare != nil {
		if err := w.Prepare(ctx); err != nil {
			return err
		}
	}
	release, err := w.Analyses.Release(ctx, a, tag)
	if err != nil {
		return err
	}
	annotation, err := w.Analyses.Annotation(ctx, a, tag)
	if err != nil {
		return err
	}
	s := &sample{Worker: w, analysis: a, reference: annotate.Against(w.Catalog, release)}
	s.reference.Somatic = a.Type().IsSomatic()
	s.result = analysis.Result{Tag: tag, FileSummaries: map[int64]analysis.FileSummary{}}
	if s.files, err = w.Analyses.SourceFiles(ctx, a); err != nil {
		return err
	}
	calls := ingest.NewCalls(w.TempDir)
	defer calls.Close()
	s.calls = calls
	if err := s.readCalls(ctx); err != nil {
		return err
	}
	if s.measuring, err = w.Quality.Begin(ctx, a, tag, annotation.Options.V); err != nil {
		return err
	}
	if err := s.storeOthers(ctx, earlier); err != nil {
		return err
	}
	markTarget, err := w.targets(ctx, a)
	if err != nil {
		return err
	}
	result, options := &s.result, annotation.Options.V
	options.Thresholds = options.Thresholds.For(ingest.Caller(calls.Summary.Caller))
	if err := w.Analyses.Advance(ctx, a, analysis.Annotating); err != nil {
		return err
	}
	result.BlobKey = s.key("small")
	result.SHA256, err = w.Blobs.Put(ctx, result.BlobKey, func(out io.Writer) error {
		writer, err := variantstore.NewWriter(out, w.TempDir)
		if err != nil {
			return err
		}
		defer writer.Close()
		if err := annotate.Run(ctx, release, options, calls, func(v *annotate.Variant) error {
			markTarget(v)
			s.measuring.Add(v)
			return writer.Add(v)
		}); err != nil {
			return err
		}
		if err := w.Analyses.Advance(ctx, a, analysis.Saving); err != nil {
			return err
		}
		return writer.Finish()
	})
	if err != nil {
		return err
	}
	if result.Quality, err = s.measuring.Finish(ctx, s.put); err != nil {
		return err
	}
	s.account()
	delete(result.FileSummaries, 0) // a pipeline's files are no storage objects
	return finish(*result)
}

// targets returns the function that notes whether a variant is in the analysis's kit.
func (w *Worker) targets(ctx context.Context, a *analysis.Analysis) (func(*annotate.Variant), error) {
	regions, err := w.Kits.RegionsOf(ctx, a.SiteID, a.Kit)
	if err != nil {
		return nil, err
	}
	if len(regions.Targets) == 0 {
		return func(*annotate.Variant) {}, nil
	}
	touches := kit.Touches(regions.Targets)
	return func(v *annotate.Variant) {
		v.OnTarget = opt.Of(touches(v.Contig, v.Position, v.End()))
		for i := range v.Parts {
			v.Parts[i].OnTarget = v.OnTarget
		}
	}, nil
}
