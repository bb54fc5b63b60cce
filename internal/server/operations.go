package server

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/engine/pipeline"
	"github.com/variantry/variantry/internal/platform/admission"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/secret"
	"github.com/variantry/variantry/internal/platform/settings"
	"github.com/variantry/variantry/internal/workflow/privacy"
	"github.com/variantry/variantry/internal/workflow/releases"
	"github.com/variantry/variantry/internal/workflow/setup"
	"github.com/variantry/variantry/internal/workflow/trail"
	"github.com/variantry/variantry/internal/workflow/upkeep"
)

// Role is what a process does for an installation.
type Role int

// The roles.
const (
	Everything Role = iota
	RequestsOnly
	JobsOnly
)

// Sizing fits a process to its machine.
type Sizing struct {
	Role Role
	// Memory is the bytes that it should stay under, if not 4 GiB. DiskReserve is the free bytes below which uploads are refused.
	Memory, DiskReserve int64
	// Slots and Lease are those of jobs.Options.
	Slots int
	Lease time.Duration
}

func (s Sizing) memory() int64 { return cmp.Or(s.Memory, 4<<30) }

// operations is what keeps a process in order, apart from its features.
type operations struct {
	Setup  *setup.Service
	Upkeep *upkeep.Service

	role Role

	reads            *audit.Reads
	queries, exports *admission.Gate
	metrics          metrics
	// fetched is set once this machine has all the shared releases.
	fetched atomic.Bool
	chores  []chore
	stop    func()
}

// chore is what each process does for its own disk, at start and then at an interval.
type chore struct {
	name     string
	interval time.Duration
	do       func(context.Context) error
}

func (a *App) jobOptions(c Config) jobs.Options {
	options := jobs.Options{Shared: a.Catalog.Shared, Slots: c.Slots, Lease: c.Lease, Observe: func(kind string, took time.Duration) {
		a.metrics.jobs.WithLabelValues(kind).Observe(took.Seconds())
	}}
	if _, onCluster := c.Executor.(*pipeline.Slurm); options.Shared && !onCluster { // the rest are left to other workers
		options.Pipelines = cmp.Or(c.Slots, 2)
	}
	return options
}

func (a *App) wireOperations(db *database.DB, blobs blob.Store) {
	people := &privacy.Service{DB: db, Blobs: blobs, Jobs: a.queue, Analyses: a.analyses, Occurrences: &a.occurrences}
	a.Upkeep = &upkeep.Service{Installation: upkeep.Installation{DB: db, Blobs: blobs}, Jobs: a.queue, Analyses: a.analyses, Privacy: people}
	a.Setup, a.reads = &setup.Service{DB: db, Accounts: a.Accounts}, audit.NewReads(db)
	a.features = append(a.features, &trail.Service{DB: db, Analyses: a.analyses}, people, a.Upkeep, a.Setup)
}

func (a *App) openOperations(ctx context.Context, c Config, dir datadir.Dir) error {
	a.role, a.Upkeep.Dir, a.Upkeep.Reserve, a.Uploads.Room = c.Role, dir, c.DiskReserve, a.Upkeep.Room
	a.queries, a.exports = admission.NewGate(c.memory()>>31), admission.NewGate(c.memory()>>32)
	river.AddWorker(a.queue.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[jobs.RemoveFiles]) error {
		return a.Upkeep.Privacy.RemoveDoomed(ctx)
	}))
	river.AddWorker(a.queue.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[jobs.Retain]) error { return a.Upkeep.Retain(ctx) }))
	a.queue.Every(time.Hour, jobs.Retain{})
	a.chores = append(a.chores, chore{"expiring backups", time.Hour, a.Upkeep.ExpireBackups})
	if a.Catalog.Shared {
		const often = 2 * time.Second
		mirror := &releases.Mirror{DB: a.Upkeep.DB, Blobs: a.Upkeep.Blobs, Catalog: a.Catalog}
		a.releases.Mirror = mirror
		a.chores = append(a.chores, chore{"publishing releases", often, mirror.Publish}, chore{"fetching releases", often, func(ctx context.Context) error {
			err := mirror.Fetch(ctx)
			a.fetched.CompareAndSwap(false, err == nil)
			return err
		}}, chore{"watching for analyses", often, a.occurrences.WakeOnNews}, chore{"watching for erasures", often, a.Upkeep.Privacy.DropCopiesOnNews})
	}
	return a.checkKey(ctx)
}

// checkKey keeps a machine from joining the others with a key that would lock users out of their second factor.
func (a *App) checkKey(ctx context.Context) error {
	const purpose = "key check"
	var stored struct {
		Sealed string `json:"key_check"`
	}
	db, owner := a.Upkeep.DB, settings.Owner{Kind: "installation"}
	if err := settings.Load(ctx, db.Conn, owner, &stored); err != nil {
		return err
	} else if _, err := a.secrets.Open(purpose, stored.Sealed); err == nil {
		return nil
	} else if stored.Sealed != "" && a.Catalog.Shared {
		return errors.New(secret.Variable + " is not this installation's key. After a move or a restore, that is in the data folder's " + secret.FileName)
	}
	stored.Sealed = a.secrets.Seal(purpose, "")
	return db.InTx(ctx, func(tx *database.Tx) error { return settings.Save(ctx, tx, owner, stored) })
}

func (a *App) startChores(ctx context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	a.stop = func() { cancel(); running.Wait() }
	for _, each := range a.chores {
		running.Go(func() {
			for failing := false; ctx.Err() == nil; {
				err := each.do(ctx)
				if err != nil && !failing && ctx.Err() == nil {
					a.logger.Error(each.name+" failed, and will be tried again", "error", err)
				}
				select {
				case <-ctx.Done():
				case <-time.After(each.interval):
					failing = err != nil
				}
			}
		})
	}
}
