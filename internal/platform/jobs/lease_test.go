package jobs_test

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/testenv"
)

func open(t *testing.T, db *database.DB, options jobs.Options, work func(context.Context, jobs.Annotate) error) *jobs.Queue {
	queue, err := options.Open(t.Context(), db, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	river.AddWorker(queue.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[jobs.Annotate]) error { return work(ctx, job.Args) }))
	t.Cleanup(func() { _ = queue.Stop(context.Background()) })
	return queue
}

func TestADeadProcessLosesItsJobAndALiveOneKeepsIt(t *testing.T) {
	db, err := database.OpenPostgres(t.Context(), testenv.Postgres(t), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	const lease = 2 * time.Second
	var slow, orphan atomic.Int32
	work := func(ctx context.Context, args jobs.Annotate) error {
		if args.Tag == "orphan" {
			orphan.Add(1)
			return nil
		}
		slow.Add(1)
		<-ctx.Done()
		return ctx.Err()
	}
	queues := []*jobs.Queue{open(t, db, jobs.Options{Shared: true, Lease: lease}, work), open(t, db, jobs.Options{Shared: true, Lease: lease}, work)}
	require.NoError(t, db.InTx(t.Context(), func(tx *database.Tx) error {
		require.NoError(t, queues[0].Add(t.Context(), tx, jobs.Annotate{Tag: "orphan"}))
		require.NoError(t, tx.Exec(t.Context(), `UPDATE river_job SET state = 'running', attempted_at = now()`))
		return queues[0].Add(t.Context(), tx, jobs.Annotate{Tag: "slow"})
	}))
	started := time.Now()
	for _, queue := range queues {
		require.NoError(t, queue.Start(t.Context()))
	}
	require.Eventually(t, func() bool { return orphan.Load() > 0 }, time.Minute, 20*time.Millisecond)
	assert.Greater(t, time.Since(started), lease)
	time.Sleep(lease / 2)
	assert.Equal(t, []int32{1, 1}, []int32{orphan.Load(), slow.Load()})
}

func TestOneSitesBatchLetsAnothersSampleGoFirst(t *testing.T) {
	testenv.EachDatabase(t, func(t *testing.T, db *database.DB) {
		sites := make(chan int64, 41)
		queue := open(t, db, jobs.Options{Slots: 1}, func(_ context.Context, args jobs.Annotate) error { sites <- args.SiteID; return nil })
		require.NoError(t, db.InTx(t.Context(), func(tx *database.Tx) error {
			for waiting := range 40 {
				require.NoError(t, queue.AddBehind(t.Context(), tx, jobs.Annotate{SiteID: 1}, waiting))
			}
			return queue.AddBehind(t.Context(), tx, jobs.Annotate{SiteID: 2}, 0)
		}))
		waiting, err := queue.Unfinished(t.Context())
		require.NoError(t, err)
		assert.Len(t, waiting, 41)
		require.NoError(t, queue.Start(t.Context()))
		assert.Equal(t, []int64{1, 1, 2, 1}, []int64{<-sites, <-sites, <-sites, <-sites})
	})
}
