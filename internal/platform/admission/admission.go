// Package admission makes requests on large samples take turns, which bounds a server's memory.
package admission

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// Large is the number of variants from which a sample's requests take turns. An exome has a tenth of it.
const Large = 500_000

// Gate lets some requests in at a time, in the order of their coming.
type Gate struct {
	places  *semaphore.Weighted
	waiting atomic.Int64
}

// NewGate returns a gate with at least one place.
func NewGate(places int64) *Gate { return &Gate{places: semaphore.NewWeighted(max(places, 1))} }

// Waiting returns the length of the queue.
func (g *Gate) Waiting() int64 { return g.waiting.Load() }

type ticket struct {
	*Gate
	once    sync.Once
	entered bool
	err     error
}

type ticketKey struct{}

// Expect returns the context of a request that may turn out to be large, and the function that ends its turn.
func (g *Gate) Expect(ctx context.Context) (context.Context, func()) {
	t := &ticket{Gate: g}
	return context.WithValue(ctx, ticketKey{}, t), func() {
		if t.once.Do(func() {}); t.entered {
			g.places.Release(1)
		}
	}
}

// Enter waits for an expected request's turn, or until it is cancelled. A request takes one place, however often it asks.
func Enter(ctx context.Context, variants int) error {
	t, expected := ctx.Value(ticketKey{}).(*ticket)
	if !expected || variants < Large {
		return nil
	}
	t.once.Do(func() {
		t.waiting.Add(1)
		defer t.waiting.Add(-1)
		t.err = t.places.Acquire(ctx, 1)
		t.entered = t.err == nil
	})
	return t.err
}
