package jobs

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/outage"
)

// requeue starts interrupted jobs again. An interruption does not use up an attempt.
const requeue = `UPDATE river_job SET state = 'available', scheduled_at = created_at, max_attempts = max_attempts + 1 WHERE `

// afterOutage is how long a job waits before it looks whether a service is back.
const afterOutage = 5 * time.Second

// leases rescues jobs in seconds, where River would wait for their time-out. A process renews attempted_at of the jobs that it
// runs, and requeues any other that it has watched stay the same for a whole lease. No clocks are compared. A process that
// cannot renew stops its jobs before anyone else may take them.
type leases struct {
	Options
	db     *database.DB
	logger *slog.Logger
	stop   func()

	mutex sync.Mutex
	held  map[int64]*holding
}

type holding struct {
	cancel context.CancelFunc
	// expiry cancels the job. It is nil where no other process could take it.
	expiry *time.Timer
}

func (l *leases) grace() time.Duration { return l.Lease * 2 / 3 }

// work is River's middleware around every job.
func (l *leases) work(ctx context.Context, job *rivertype.JobRow, inner func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	h, start := &holding{cancel: cancel}, time.Now()
	if l.Shared {
		h.expiry = time.AfterFunc(l.grace(), cancel)
		defer h.expiry.Stop()
	}
	l.mutex.Lock()
	l.held[job.ID] = h
	l.mutex.Unlock()
	defer func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.held[job.ID] == h {
			delete(l.held, job.ID)
		}
	}()
	err := inner(ctx)
	if l.Observe != nil {
		l.Observe(job.Kind, time.Since(start))
	}
	switch {
	case err != nil && ctx.Err() == context.Canceled:
		return river.JobSnooze(0)
	case outage.OfDatabase(err):
		return river.JobSnooze(afterOutage)
	}
	return err
}

func (l *leases) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	l.stop = func() { cancel(); running.Wait() }
	running.Go(func() {
		var watched map[sighting]time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(l.Lease / 10):
			}
			ctx, cancel := context.WithTimeout(ctx, l.Lease/3)
			err := l.renew(ctx)
			if err == nil {
				watched, err = l.rescue(ctx, watched)
			}
			if cancel(); err != nil { // the others could not renew either, so the watch starts again
				watched = nil
			}
		}
	})
}

func (l *leases) close() {
	if l.stop != nil {
		l.stop()
	}
}

func (l *leases) holdings() map[int64]*holding {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return maps.Clone(l.held)
}

func (l *leases) renew(ctx context.Context) error {
	held, asked := l.holdings(), time.Now()
	if !l.Shared || len(held) == 0 {
		return nil
	}
	var renewed []int64
	err := l.db.Select(ctx, &renewed, `UPDATE river_job SET attempted_at = now() WHERE id IN (?) AND state = 'running' RETURNING id`, slices.Collect(maps.Keys(held)))
	if err != nil {
		return err
	}
	for id, h := range held {
		if slices.Contains(renewed, id) {
			h.expiry.Reset(l.grace() - time.Since(asked))
		} else {
			h.cancel()
		}
	}
	return nil
}

type sighting struct {
	ID      int64
	Renewed string
}

// rescue returns since when each running job of another process, or of none, has looked as it does.
func (l *leases) rescue(ctx context.Context, before map[sighting]time.Time) (map[sighting]time.Time, error) {
	const renewed = `coalesce(CAST(attempted_at AS TEXT), '')`
	var running []sighting
	err := l.db.Select(ctx, &running, `SELECT id, `+renewed+` AS renewed FROM river_job WHERE state = 'running'`)
	watched, held := map[sighting]time.Time{}, l.holdings()
	for i := 0; i < len(running) && err == nil; i++ {
		job := running[i]
		switch since, seen := before[job]; {
		case held[job.ID] != nil:
		case !seen:
			watched[job] = time.Now()
		case time.Since(since) < l.Lease:
			watched[job] = since
		default:
			l.logger.Warn("a job's process has gone silent, so it is run again", "job", job.ID)
			err = l.db.Exec(ctx, requeue+`id = ? AND state = 'running' AND `+renewed+` = ?`, job.ID, job.Renewed)
		}
	}
	return watched, err
}
