// Package reads runs the job that follows an analysis's read pipeline, from its FASTQ files to its stored outputs.
package reads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"syscall"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/engine/pipeline"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/outage"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Worker submits a pipeline's steps and records how they fare. The executor does the work, and the run's folder holds the
// state, so the job can be killed and run again at any point.
type Worker struct {
	river.WorkerDefaults[jobs.Pipeline]
	Analyses *analysis.Service
	Kits     *kit.Service
	Blobs    blob.Store
	Executor pipeline.Executor
	Dir      datadir.Dir
	Logger   *slog.Logger
	// Keep holds on to a job until its pipeline ends, where another process would take it up without its folder.
	Keep bool

	// following holds the hashes of the analyses that a job is at. A quick retry of a cancelled one makes a second job.
	following sync.Map
}

// turn is how long a job follows its pipeline before it makes way for others.
const turn = 30 * time.Second

var errFailed = problem.New(http.StatusInternalServerError, "analysis_failed_error", "The analysis failed on the server. Its log has the cause.")

// Timeout implements river.Worker. It is long for the sake of copying a genome's files from and to an object store.
func (w *Worker) Timeout(*river.Job[jobs.Pipeline]) time.Duration {
	if w.Keep {
		return -1
	}
	return 6 * time.Hour
}

// Work implements river.Worker.
func (w *Worker) Work(ctx context.Context, job *river.Job[jobs.Pipeline]) error {
	if _, taken := w.following.LoadOrStore(job.Args.AnalysisHash, true); taken {
		return river.JobSnooze(time.Second)
	}
	defer w.following.Delete(job.Args.AnalysisHash)
	f := &follower{Worker: w, args: job.Args}
	over, err := f.follow(ctx)
	for w.Keep && !over && (err == nil || isPassing(err)) && ctx.Err() == nil {
		if err != nil {
			w.Logger.Warn("a pipeline waits", "job", job.ID, "error", err)
			pipeline.Wait(ctx, nil)
		}
		over, err = f.follow(ctx)
	}
	switch {
	case err == nil && over:
		return nil
	case err == nil || errors.Is(ctx.Err(), context.Canceled):
		return river.JobSnooze(0)
	case isPassing(err):
		return jobs.AwaitOutage(job.JobRow, w.Logger, err)
	case f.analysis == nil:
		return err
	}
	reason, known := errors.AsType[*problem.Problem](err)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		reason = pipeline.ErrDiskFull
	} else if !known {
		w.Logger.Error("pipeline failed", "analysis", f.analysis.ID, "attempt", job.Attempt, "error", err)
		if reason = errFailed; job.Attempt < job.MaxAttempts {
			return err
		}
	}
	ctx = context.WithoutCancel(ctx)
	if err := f.stop(ctx); err != nil {
		w.Logger.Error("pipeline not stopped", "analysis", f.analysis.ID, "error", err)
	}
	if err := w.Analyses.Fail(ctx, f.analysis, reason); err != nil { // the database may be on the disk that is full
		w.Logger.Error("failure not recorded", "analysis", f.analysis.ID, "reason", reason, "error", err)
		return river.JobSnooze(time.Minute)
	}
	return nil
}

// isPassing leaves out a full disk, which a pipeline may well have filled itself.
func isPassing(err error) bool {
	cause := outage.Of(err)
	return cause != nil && cause != outage.DiskFull
}

// follower is one turn of a job.
type follower struct {
	*Worker
	args     jobs.Pipeline
	analysis *analysis.Analysis
	run      *pipeline.Run
	report   pipeline.Report
}

func (f *follower) dir() string { return filepath.Join(f.Dir.Pipelines(), f.args.AnalysisHash) }

func (f *follower) follow(ctx context.Context) (over bool, err error) {
	for start := time.Now(); time.Since(start) < turn && !over && err == nil; {
		changed := f.Executor.Changed()
		if over, err = f.look(ctx); !over && err == nil {
			pipeline.Wait(ctx, changed)
		}
	}
	return over, err
}

// look advances the pipeline once.
func (f *follower) look(ctx context.Context) (over bool, err error) {
	a, err := f.Analyses.Get(ctx, identity.System(f.args.SiteID), f.args.AnalysisHash)
	if err != nil {
		return false, err
	}
	f.analysis = a
	if awaits, err := analysis.AwaitsPipeline(ctx, f.Analyses.DB.Conn, a); err != nil || !awaits {
		return true, err
	}
	if f.run == nil {
		if err := f.open(ctx); err != nil {
			return false, err
		}
	}
	if a.State == analysis.StateFailed {
		return true, f.stop(ctx)
	}
	report, err := f.run.Advance(ctx, f.Executor)
	if err != nil {
		return false, err
	}
	if report.Failure != nil {
		f.report = report
		return true, report.Failure
	}
	if !reflect.DeepEqual(report, f.report) {
		if err := f.Analyses.SavePipeline(ctx, a, report); err != nil {
			return false, err
		}
	}
	if f.report = report; report.Done() {
		return true, f.store(ctx)
	}
	return false, nil
}

// open leaves the run nil for an analysis that was cancelled before it had one.
func (f *follower) open(ctx context.Context) (err error) {
	run, err := pipeline.Open(f.dir(), f.Analyses.Sites.Catalog)
	if errors.Is(err, fs.ErrNotExist) {
		if f.analysis.State == analysis.StateFailed {
			return nil
		}
		run, err = f.create(ctx)
	}
	if err != nil {
		return err
	}
	// Each site's first waiting sample goes before any site's second.
	ahead, err := analysis.Ahead(ctx, f.Analyses.DB.Conn, f.analysis)
	if err != nil {
		return err
	}
	f.run, run.Order = run, int64(ahead)<<40|f.analysis.ID
	if f.report, err = f.Analyses.Pipeline(ctx, f.analysis); err != nil {
		return err
	}
	if missing := f.Executor.Missing(run.Job.Tools()); missing != nil && f.analysis.State != analysis.StateFailed {
		return missing
	}
	return nil
}

func (f *follower) stop(ctx context.Context) error {
	if f.run == nil {
		return nil
	}
	f.report.MarkStopped()
	err := f.run.Stop(ctx, f.Executor)
	if err == nil && !f.run.Mapped() { // nothing is lost, and a retry takes the files afresh
		err = os.RemoveAll(f.dir())
	}
	return errors.Join(err, f.Analyses.SavePipeline(ctx, f.analysis, f.report))
}

func (f *follower) store(ctx context.Context) (err error) {
	var outputs []analysis.Output
	for _, made := range f.run.Outputs() {
		o := analysis.Output{
			FileType: made.Type, FileName: f.analysis.SampleName + made.Ending,
			BlobKey: fmt.Sprintf("outputs/%d/%s/sample%s", f.analysis.SiteID, f.analysis.Hash, made.Ending),
		}
		o.SHA256, err = f.Blobs.Put(ctx, o.BlobKey, func(out io.Writer) error {
			file, err := os.Open(made.Path)
			if err != nil {
				return err
			}
			o.Size, err = io.Copy(out, file)
			return errors.Join(err, file.Close())
		})
		if err != nil {
			return err
		}
		outputs = append(outputs, o)
	}
	if err := f.Analyses.FinishPipeline(ctx, f.analysis, outputs); err != nil {
		return err
	}
	if err := os.RemoveAll(f.dir()); err != nil { // Sweep tries again
		f.Logger.Warn("pipeline folder not removed", "analysis", f.analysis.ID, "error", err)
	}
	return nil
}
