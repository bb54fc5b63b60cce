// Package jobs runs background work with River. Every job can be run again from its start.
package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/variantry/variantry/internal/platform/database"
)

// transfers is the queue of jobs that wait on the network, so that no analysis waits for them.
const transfers = "transfers"

// pipelines is the queue of jobs that only watch what an executor runs.
const pipelines = "pipelines"

// notices is the queue of mail, which waits for no transfer.
const notices = "notices"

// Queue takes jobs and, once started, runs them.
type Queue struct {
	// Workers takes the workers, which must be added before Start.
	Workers *river.Workers
	client  *river.Client[*sql.Tx]
	db      *database.DB
}

// Open brings the queue's tables up to date.
func Open(ctx context.Context, db *database.DB, logger *slog.Logger) (*Queue, error) {
	var driver riverdriver.Driver[*sql.Tx] = riversqlite.New(db.Pool())
	if db.IsPostgres() {
		driver = riverdatabasesql.New(db.Pool())
	}
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: logger})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the job tables: %w", err)
	}
	queue := &Queue{Workers: river.NewWorkers(), db: db}
	queue.client, err = river.NewClient(driver, &river.Config{
		Workers: queue.Workers,
		// Each job uses every core. A second worker keeps a small sample from waiting behind a genome.
		Queues:               map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2}, transfers: {MaxWorkers: 2}, pipelines: {MaxWorkers: 100}, notices: {MaxWorkers: 2}},
		FetchCooldown:        20 * time.Millisecond,
		FetchPollInterval:    250 * time.Millisecond,
		JobTimeout:           30 * time.Minute,
		RescueStuckJobsAfter: 35 * time.Minute,
		MaxAttempts:          3,
		Logger:               logger,
	})
	return queue, err
}

// Add queues a job, which runs only if the transaction commits.
func (q *Queue) Add(ctx context.Context, tx *database.Tx, args river.JobArgs) error {
	_, err := q.client.InsertTx(ctx, tx.SQL, args, nil)
	return err
}

// Every runs a job at an interval, from Start on.
func (q *Queue) Every(interval time.Duration, args river.JobArgs) {
	q.client.PeriodicJobs().Add(river.NewPeriodicJob(river.PeriodicInterval(interval), func() (river.JobArgs, *river.InsertOpts) { return args, nil }, nil))
}

// Start runs jobs until Stop. The caller must be the only process that runs this database's jobs: whatever is marked
// as running was left by a process that died, and starts again at once, where River would wait for its time-out.
func (q *Queue) Start(ctx context.Context) error {
	// An interruption does not use up an attempt.
	err := q.db.Exec(ctx, `
		UPDATE river_job
		SET state = 'available', scheduled_at = created_at, max_attempts = max_attempts + 1
		WHERE state IN ('running', 'retryable')`)
	if err == nil {
		err = q.db.Exec(ctx, `DELETE FROM river_leader`)
	}
	if err != nil {
		return fmt.Errorf("requeueing interrupted jobs: %w", err)
	}
	return q.client.Start(context.WithoutCancel(ctx))
}

// Stop interrupts the running jobs, which the next Start runs again.
func (q *Queue) Stop(ctx context.Context) error { return q.client.StopAndCancel(ctx) }
