package admission

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLargeRequestsTakeTurnsAndCanLeaveTheQueue(t *testing.T) {
	gate := NewGate(1)
	first, leave := gate.Expect(t.Context())
	require.NoError(t, Enter(first, Large))
	require.NoError(t, Enter(first, Large), "it has its place already")
	small, _ := gate.Expect(t.Context())
	require.NoError(t, Enter(small, Large-1))

	ctx, cancel := context.WithCancel(t.Context())
	cancelled, leaveCancelled := gate.Expect(ctx)
	patient, _ := gate.Expect(t.Context())
	entered := make(chan error)
	go func() { entered <- Enter(cancelled, Large) }()
	go func() { entered <- Enter(patient, Large) }()
	require.Eventually(t, func() bool { return gate.Waiting() == 2 }, time.Minute, time.Millisecond)
	cancel()
	assert.ErrorIs(t, <-entered, context.Canceled)
	leaveCancelled()
	assert.EqualValues(t, 1, gate.Waiting())
	leave()
	assert.NoError(t, <-entered)
}
