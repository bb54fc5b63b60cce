package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/variantry/variantry/internal/platform/outage"
	"github.com/variantry/variantry/internal/platform/problem"
)

// mostStarts keeps a job that itself kills the process from doing so at every start.
const mostStarts = 50

// Attempt does a job's work. A problem ends it for good, through fail. Any other error is logged and tried again, and
// after the last attempt fail is given the reason unexpected. A server that stops costs no attempt, nor does an outage.
func Attempt(
	ctx context.Context, job *rivertype.JobRow, logger *slog.Logger, unexpected *problem.Problem, work func() error, fail func(context.Context, *problem.Problem) error,
) error {
	if job.Attempt > mostStarts {
		return fail(ctx, unexpected)
	}
	err := work()
	if err == nil {
		return nil
	} else if errors.Is(ctx.Err(), context.Canceled) {
		return river.JobSnooze(0)
	} else if wait := AwaitOutage(job, logger, err); wait != nil {
		return wait
	}
	reason, refused := errors.AsType[*problem.Problem](err)
	if !refused {
		logger.Error("job failed", "kind", job.Kind, "arguments", string(job.EncodedArgs), "attempt", job.Attempt, "error", err)
		if reason = unexpected; job.Attempt < job.MaxAttempts {
			return err
		}
	}
	return fail(context.WithoutCancel(ctx), reason)
}

// AwaitOutage returns what makes a job wait, if its error is an outage, and otherwise nil.
func AwaitOutage(job *rivertype.JobRow, logger *slog.Logger, err error) error {
	cause, wait := outage.Of(err), afterOutage
	switch cause {
	case nil:
		return nil
	case outage.ReleaseAwaited:
		wait = time.Second
	}
	logger.Warn("a job waits", "job", job.ID, "kind", job.Kind, "error", err)
	return river.JobSnooze(wait)
}
