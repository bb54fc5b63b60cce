// Package occurrence says how many people carry a variant: in a run, at a site, and at the sites that share their counts.
package occurrence

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/variantry/variantry/internal/engine/cohort"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
)

// Service counts people, and keeps the index in step with the analyses.
type Service struct {
	DB       *database.DB
	Blobs    blob.Store
	Variants *variantstore.Store
	Analyses *analysis.Service
	Logger   *slog.Logger
	// Dir is the index's folder.
	Dir string

	opening sync.Once
	opened  *cohort.Index
	failure error
	// changes counts what has been done to the index.
	changes atomic.Int64
	// news is the last audit event that woke it.
	news atomic.Int64
	// unreadable holds, by file, when adding it last failed.
	unreadable sync.Map
	rosters    rosters
	kept       variantstore.KeptShares
	wake       chan struct{}
	stop       func()
}

func (s *Service) index() (*cohort.Index, error) {
	s.opening.Do(func() { s.opened, s.failure = cohort.Open(s.Dir) })
	return s.opened, s.failure
}

// Start adds the analyses that the index lacks, now and until Close. It is no job, because what is left to do follows from
// the records and the index alone.
func (s *Service) Start(ctx context.Context) {
	const settle, interval = 300 * time.Millisecond, time.Minute
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	s.wake, s.stop = make(chan struct{}, 1), func() { cancel(); running.Wait() }
	running.Go(func() {
		for ctx.Err() == nil {
			if err := s.catchUp(ctx); err != nil && ctx.Err() == nil {
				s.Logger.Error("updating the occurrence index failed", "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(interval):
			case <-s.wake:
				sleep(ctx, settle) // the new analysis's first page goes first
			}
		}
	})
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// Wake says that an analysis has finished.
func (s *Service) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// WakeOnNews is Wake for analyses that other processes finish or erase.
func (s *Service) WakeOnNews(ctx context.Context) error {
	var newest int64
	err := s.DB.Get(ctx, &newest, `
		SELECT coalesce(max(id), 0) FROM audit_events WHERE id > ? AND action IN (?, ?)`, s.news.Load(), analysis.Completed, audit.Erased)
	if newest > 0 {
		s.news.Store(newest)
		s.Wake()
	}
	return err
}

// Close stops the upkeep and frees the index.
func (s *Service) Close() {
	if s.stop != nil {
		s.stop()
	}
	if s.opening.Do(func() { s.failure = context.Canceled }); s.opened != nil {
		s.opened.Close()
	}
}

func (s *Service) catchUp(ctx context.Context) error {
	const retryAfter = time.Hour
	index, err := s.index()
	if err != nil {
		return err
	}
	var files []string
	if err := s.DB.Select(ctx, &files, `SELECT f.blob_key`+fromFinished+` ORDER BY a.id DESC`); err != nil {
		return err
	}
	current, held := map[string]bool{}, index.Members()
	for _, file := range files {
		current[file] = true
	}
	tidy := func() error { return index.Tidy(ctx, func(file string) bool { return current[file] }) }
	patience := time.Now().Add(30 * time.Second)
	for _, file := range files {
		if failed, found := s.unreadable.Load(file); held[file] || found && time.Since(failed.(time.Time)) < retryAfter {
			continue
		}
		s.giveWay(ctx, patience)
		if err := s.add(ctx, index, file); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			s.Logger.Error("adding to the occurrence index failed", "file", file, "error", err)
			s.unreadable.Store(file, time.Now())
		}
		s.changes.Add(1)
		if err := tidy(); err != nil {
			return err
		}
	}
	return tidy()
}

// giveWay waits, up to a moment, while analyses are running.
func (s *Service) giveWay(ctx context.Context, until time.Time) {
	for ctx.Err() == nil && time.Now().Before(until) {
		var busy bool
		if s.DB.Get(ctx, &busy, `SELECT EXISTS (SELECT 1 FROM analyses WHERE status NOT IN (?, ?))`, analysis.Completed, analysis.Failed) != nil || !busy {
			return
		}
		sleep(ctx, 300*time.Millisecond)
	}
}

func (s *Service) add(ctx context.Context, index *cohort.Index, file string) error {
	path, release, err := s.Blobs.LocalPath(ctx, file)
	if err != nil {
		return err
	}
	defer release()
	table, err := s.Variants.Table(path, nil)
	if err != nil {
		return err
	}
	entries, err := table.Entries(ctx)
	if err != nil {
		return err
	}
	return index.Add(file, entries)
}
