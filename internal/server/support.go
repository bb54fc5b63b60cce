package server

import (
	"context"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/credit"
	"github.com/variantry/variantry/internal/lab/dashboard"
	"github.com/variantry/variantry/internal/lab/policy"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/ticket"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/workflow/webhook"
)

// support is the parts that serve a laboratory as a business.
type support struct {
	tickets  ticket.Service
	policies policy.Service
	webhooks webhook.Service
}

func (a *App) wireSupport(reports *report.Service) {
	db, s := reports.DB, &a.support
	s.tickets = ticket.Service{DB: db, Blobs: reports.Blobs, Mail: &a.mail}
	a.features = append(a.features, &s.tickets, &s.policies, &credit.Service{DB: db}, &dashboard.Service{DB: db, Analyses: a.analyses})
	a.analyses.Ended = func(ctx context.Context, tx *database.Tx, ended *analysis.Analysis, status analysis.Status) error {
		if status == analysis.Failed {
			return s.webhooks.Announce(ctx, tx, "analysis.failed", ended.Hash, 0)
		}
		if err := credit.ChargeAnalysis(ctx, tx, ended.ID); err != nil {
			return err
		}
		return s.webhooks.Announce(ctx, tx, "analysis.completed", ended.Hash, 0)
	}
	reports.Approved = func(ctx context.Context, tx *database.Tx, v *report.Version, action string) error {
		return s.webhooks.Announce(ctx, tx, "report."+action, v.AnalysisHash, v.ID)
	}
}

func (a *App) configureSupport(c Config) {
	s := &a.support
	s.policies = policy.Service{Config: c.Policies, Logger: a.logger}
	s.webhooks = webhook.Service{Config: c.Webhooks, Jobs: a.queue, Logger: a.logger}
	s.tickets.ComposeLetters()
	river.AddWorker(a.queue.Workers, s.webhooks.Worker())
}
