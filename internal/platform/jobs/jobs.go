// Package jobs runs background work with River. Every job can be run again from its start.
package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/bits"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/variantry/variantry/internal/platform/database"
)

// transfers is the queue of jobs that wait on the network, so that no analysis waits for them.
const transfers = "transfers"

// pipelines is the queue of jobs that only watch what an executor runs.
const pipelines = "pipelines"

// notices is the queue of mail and webhooks, so that none waits behind a long copy.
const notices = "notices"

// Options says how a process runs jobs. The zero Options suits the one process of an installation.
type Options struct {
	// Shared means that other processes run this database's jobs too.
	Shared bool
	// Slots is how many analyses are annotated at a time, if not 2: each uses every core, and the second keeps a small sample
	// from waiting behind a genome. Pipelines is how many read pipelines are followed, if not 100.
	Slots, Pipelines int
	// Lease is how long a job stays with a process that has gone silent, if not 30 seconds.
	Lease time.Duration
	// Observe, if it is set, is told of each job that ends or gives way.
	Observe func(kind string, took time.Duration)
}

// Queue takes jobs and, once started, runs them.
type Queue struct {
	// Workers takes the workers, which must be added before Start.
	Workers *river.Workers
	client  *river.Client[*sql.Tx]
	leases  *leases
}

// Open brings the queue's tables up to date.
func (o Options) Open(ctx context.Context, db *database.DB, logger *slog.Logger) (*Queue, error) {
	var driver riverdriver.Driver[*sql.Tx] = riversqlite.New(db.Pool())
	if db.IsPostgres() {
		driver = riverdatabasesql.New(db.Pool())
	}
	riverLog := slog.New(warnings{logger.Handler()})
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: riverLog})
	if err == nil {
		err = db.Exclusively(ctx, func() error {
			_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the job tables: %w", err)
	}
	o.Lease = cmp.Or(o.Lease, 30*time.Second)
	queue := &Queue{Workers: river.NewWorkers(), leases: &leases{Options: o, db: db, logger: logger, held: map[int64]*holding{}}}
	queue.client, err = river.NewClient(driver, &river.Config{
		Workers:    queue.Workers,
		Middleware: []rivertype.Middleware{river.WorkerMiddlewareFunc(queue.leases.work)},
		Queues: map[string]river.QueueConfig{
			river.QueueDefault: {MaxWorkers: cmp.Or(o.Slots, 2)}, transfers: {MaxWorkers: 2}, notices: {MaxWorkers: 2}, rework: {MaxWorkers: 1},
			pipelines: {MaxWorkers: cmp.Or(o.Pipelines, 100)},
		},
		FetchCooldown:        20 * time.Millisecond,
		FetchPollInterval:    250 * time.Millisecond,
		JobTimeout:           30 * time.Minute,
		RescueStuckJobsAfter: 35 * time.Minute,
		MaxAttempts:          3,
		Logger:               riverLog,
	})
	return queue, err
}

// warnings keeps River's running commentary out of the log.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}

// Add queues a job, which runs only if the transaction commits.
func (q *Queue) Add(ctx context.Context, tx *database.Tx, args river.JobArgs) error {
	return q.AddBehind(ctx, tx, args, 0)
}

// AddBehind queues a job of a site that has others waiting. The more those are, the more it lets other sites' go first: River's
// four priorities begin at 0, 2, 8 and 32 of them.
func (q *Queue) AddBehind(ctx context.Context, tx *database.Tx, args river.JobArgs, waiting int) error {
	_, err := q.client.InsertTx(ctx, tx.SQL, args, &river.InsertOpts{Priority: min(1+bits.Len(uint(waiting))/2, 4)})
	return err
}

// Every runs a job at an interval, from Start on, in one of the processes that run jobs.
func (q *Queue) Every(interval time.Duration, args river.JobArgs) {
	q.client.PeriodicJobs().Add(river.NewPeriodicJob(river.PeriodicInterval(interval), func() (river.JobArgs, *river.InsertOpts) { return args, nil }, nil))
}

// Start runs jobs until Stop. Unless the queue is shared, whatever is marked as running was left by a process that died, and
// starts again at once.
func (q *Queue) Start(ctx context.Context) error {
	db := q.leases.db
	err := db.InTx(ctx, func(tx *database.Tx) error { return q.takeUpCarried(ctx, tx) })
	if err == nil && !q.leases.Shared {
		err = errors.Join(db.Exec(ctx, requeue+`state IN ('running', 'retryable')`), db.Exec(ctx, `DELETE FROM river_leader`))
	}
	if err != nil {
		return fmt.Errorf("requeueing interrupted jobs: %w", err)
	}
	q.leases.start(ctx)
	return q.client.Start(context.WithoutCancel(ctx))
}

// Stop interrupts the running jobs, which are then run again.
func (q *Queue) Stop(ctx context.Context) error {
	defer q.leases.close()
	return q.client.StopAndCancel(ctx)
}

// carried is a job from the other engine's queue.
type carried struct {
	ID                     int64
	Name, Arguments, Queue string
	Priority, Attempts     int
}

func (c carried) Kind() string                 { return c.Name }
func (c carried) MarshalJSON() ([]byte, error) { return json.RawMessage(c.Arguments), nil }

func (q *Queue) takeUpCarried(ctx context.Context, tx *database.Tx) error {
	var found []carried
	err := tx.Select(ctx, &found, `DELETE FROM carried_jobs RETURNING id, kind AS name, arguments, queue, priority, max_attempts AS attempts`)
	for i := 0; i < len(found) && err == nil; i++ {
		_, err = q.client.InsertTx(ctx, tx.SQL, found[i], &river.InsertOpts{Queue: found[i].Queue, Priority: found[i].Priority, MaxAttempts: found[i].Attempts})
	}
	return err
}
