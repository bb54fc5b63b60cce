package ratelimit_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/ratelimit"
	"github.com/variantry/variantry/internal/platform/testenv"
)

func TestALimitHoldsAgainstAttemptsMadeAtOnce(t *testing.T) {
	testenv.EachDatabase(t, func(t *testing.T, db *database.DB) {
		ctx, limit := t.Context(), ratelimit.Limit{Name: "test", Most: 3, Per: time.Hour}
		var allowed atomic.Int32
		var attempts sync.WaitGroup
		for range 8 {
			attempts.Go(func() {
				if err := limit.Take(ctx, db.Conn, "ada"); err == nil {
					allowed.Add(1)
				} else {
					assert.Equal(t, ratelimit.Code, problem.CodeOf(err))
				}
			})
		}
		attempts.Wait()
		assert.EqualValues(t, 3, allowed.Load())
		for range 5 {
			require.NoError(t, limit.Take(ctx, db.Conn, "bo"))
			require.NoError(t, limit.Refund(ctx, db.Conn, "bo"))
		}
		require.NoError(t, ratelimit.Sweep(ctx, db.Conn))
		require.EqualError(t, limit.Take(ctx, db.Conn, "ada"), "Too many attempts. Try again in 60 min.")
		require.NoError(t, db.Exec(ctx, `UPDATE rate_limits SET ends_at = ?`, database.Now()))
		assert.NoError(t, limit.Take(ctx, db.Conn, "ada"))
	})
}
