// Package releases lets an administrator install and activate reference releases from the panel.
package releases

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service runs at most one install at a time. An install takes hours, which no job may, and needs no queue: what it has
// downloaded and compiled stays, so one that a restart interrupts goes on when it is started again.
type Service struct {
	DB      *database.DB
	Catalog *reference.Catalog
	Logger  *slog.Logger
	// Mirror is nil on one machine.
	Mirror *Mirror

	mutex      sync.Mutex
	install    Install
	assemblies map[genome.Assembly]reference.Status
	cancel     context.CancelFunc
	running    sync.WaitGroup
}

// Install is the running install, or else the last one since the server started.
type Install struct {
	State    string             `json:"state" enum:"idle,running,done,failed,cancelled"`
	Progress []reference.Status `json:"progress" doc:"One for each assembly"`
	Log      []string           `json:"log" doc:"A line for each compiled file and each warning"`
	Error    string             `json:"error,omitempty"`
	Release  string             `json:"release,omitempty" doc:"The release that was built"`
}

const (
	running   = "running"
	keptLines = 500
)

// Current returns the state of installing.
func (s *Service) Current() Install {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	install := s.install
	if install.State == "" {
		install.State = "idle"
	}
	install.Log = append([]string{}, install.Log...)
	install.Progress = slices.AppendSeq([]reference.Status{}, maps.Values(s.assemblies))
	slices.SortFunc(install.Progress, func(a, b reference.Status) int { return strings.Compare(string(a.Assembly), string(b.Assembly)) })
	return install
}

// Start begins an install, and returns at once.
func (s *Service) Start(ctx context.Context, caller identity.Caller, options reference.InstallOptions) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.install.State == running {
		return problem.Conflict("install_running_error", "A reference install is running already.")
	}
	if err := s.record(ctx, caller, "install_started", nil); err != nil {
		return err
	}
	s.install, s.assemblies = Install{State: running}, map[genome.Assembly]reference.Status{}
	options.Progress = func(line string) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.install.Log = append(s.install.Log[max(0, len(s.install.Log)+1-keptLines):], line)
	}
	options.Status = func(status reference.Status) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.assemblies[status.Assembly] = status
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s.cancel = cancel
	s.running.Go(func() {
		defer cancel()
		s.run(ctx, caller, options)
	})
	return nil
}

func (s *Service) run(ctx context.Context, caller identity.Caller, options reference.InstallOptions) {
	manifest, err := s.Catalog.Install(ctx, options)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	action := ""
	switch {
	case err == nil:
		s.install.State, s.install.Release, action = "done", manifest.ID, "installed "+manifest.ID
	case ctx.Err() != nil:
		s.install.State = "cancelled"
		return
	default:
		s.install.State, s.install.Error, action = "failed", err.Error(), "install_failed"
		s.Logger.Warn("reference install failed", "error", err)
	}
	if err := s.record(context.WithoutCancel(ctx), caller, action, nil); err != nil {
		s.Logger.Error("the end of a reference install was not audited", "error", err)
	}
}

// Cancel interrupts the running install, if there is one.
func (s *Service) Cancel(ctx context.Context, caller identity.Caller) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.install.State != running {
		return nil
	}
	return s.record(ctx, caller, "install_cancelled", func() error { s.cancel(); return nil })
}

// Activate makes a release the installation's.
func (s *Service) Activate(ctx context.Context, caller identity.Caller, id string) error {
	manifest, err := s.Catalog.Get(id)
	if err != nil {
		return err
	}
	if manifest.Synthetic {
		return problem.Invalid("activate_synthetic_error", "The synthetic release annotates invented samples only.")
	}
	if err := s.record(ctx, caller, "activated "+manifest.ID, func() error { return s.Catalog.Activate(manifest.ID) }); err != nil || s.Mirror == nil {
		return err
	}
	return s.Mirror.AgreeOnActive(ctx)
}

// record audits a change, unless that fails. A release has no row, so its id is in the action.
func (s *Service) record(ctx context.Context, caller identity.Caller, action string, change func() error) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := audit.Record(ctx, tx, caller, audit.Event{Kind: "reference_release", Action: action}); err != nil || change == nil {
			return err
		}
		return change()
	})
}

// Close interrupts a running install, and waits for it.
func (s *Service) Close() {
	s.mutex.Lock()
	if s.cancel != nil {
		s.cancel()
	}
	s.mutex.Unlock()
	s.running.Wait()
}
