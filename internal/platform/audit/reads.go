package audit

import (
	"context"
	"maps"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// rereadAfter is how long one event stands for all of a user's reads of one object. A table makes many requests a minute.
const rereadAfter = 15 * time.Minute

type read struct {
	siteID, userID, impersonatorID int64
	Event
}

// Reads records who has looked at patients' data.
type Reads struct {
	db     *database.DB
	recent *lru.Cache[read, time.Time]
}

// NewReads returns the recorder of one server.
func NewReads(db *database.DB) *Reads {
	recent, _ := lru.New[read, time.Time](10_000)
	return &Reads{db, recent}
}

type notes struct {
	mutex sync.Mutex
	reads map[read]bool
}

type notesKey struct{}

// NoteRead says that a request shows something to a user. Outside a request it does nothing.
func NoteRead(ctx context.Context, caller identity.Caller, event Event) {
	if n, collected := ctx.Value(notesKey{}).(*notes); collected && caller.UserID != 0 {
		n.mutex.Lock()
		defer n.mutex.Unlock()
		n.reads[read{caller.SiteID, caller.UserID, caller.ImpersonatorID, event}] = true
	}
}

// Collect returns the context of a request, and the function that records its reads before the answer is sent.
func (r *Reads) Collect(ctx context.Context) (context.Context, func() error) {
	n := &notes{reads: map[read]bool{}}
	return context.WithValue(ctx, notesKey{}, n), func() error {
		n.mutex.Lock()
		defer n.mutex.Unlock()
		maps.DeleteFunc(n.reads, func(one read, _ bool) bool { return !r.claim(one) })
		if len(n.reads) == 0 {
			return nil
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
		defer cancel()
		err := r.db.InTx(ctx, func(tx *database.Tx) error {
			for one := range n.reads {
				caller := identity.Caller{SiteID: one.siteID, UserID: one.userID, ImpersonatorID: one.impersonatorID}
				if err := Record(ctx, tx, caller, one.Event); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			for one := range n.reads {
				r.recent.Remove(one)
			}
		}
		return err
	}
}

// claim reports whether a read needs an event, and tells that to only one of a page's simultaneous requests.
func (r *Reads) claim(one read) bool {
	last, seen, _ := r.recent.PeekOrAdd(one, time.Now())
	if seen && time.Since(last) >= rereadAfter {
		r.recent.Add(one, time.Now())
		return true
	}
	return !seen
}
