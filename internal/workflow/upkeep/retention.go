package upkeep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/settings"
)

// Retention is how many days things are kept. 0 is for ever. Variant files, results and reports always are.
type Retention struct {
	ReadsDays      int `json:"reads_days" minimum:"0" maximum:"36500" doc:"FASTQ files are deleted so long after their analysis has finished"`
	AlignmentsDays int `json:"alignments_days" minimum:"0" maximum:"36500" doc:"Alignments are archived so long after they were made or restored"`
	BackupDays     int `json:"upgrade_backup_days" minimum:"0" maximum:"36500" doc:"The copies of the records from before an upgrade are deleted"`
}

// Retention returns the rules.
func (s *Service) Retention(ctx context.Context) (Retention, error) {
	rules := Retention{BackupDays: 30}
	err := settings.Load(ctx, s.DB.Conn, installation, &rules)
	return rules, err
}

// SetRetention changes the rules, which are applied within an hour.
func (s *Service) SetRetention(ctx context.Context, caller identity.Caller, rules Retention) (Retention, error) {
	return rules, s.DB.InTx(ctx, func(tx *database.Tx) error {
		return errors.Join(settings.Save(ctx, tx, installation, rules), audit.Record(ctx, tx, caller, audit.Event{Kind: "installation", Action: "retention_changed"}))
	})
}

// cutOff is in milliseconds, and before everything for 0 days.
func cutOff(days int) int64 {
	if days == 0 {
		return 0
	}
	return time.Now().AddDate(0, 0, -days).UnixMilli()
}

type aged struct {
	ID, Site, Case int64
	Key            string
}

// Retain applies the rules on reads and alignments.
func (s *Service) Retain(ctx context.Context) error {
	const finishedBefore = ` JOIN analysis_steps t ON t.analysis_id = a.id AND t.status = 'pipeline_completed' AND t.started_at < ?`
	rules, err := s.Retention(ctx)
	if err != nil {
		return err
	}
	var reads, alignments []aged
	err = errors.Join(
		s.DB.Select(ctx, &reads, `
			SELECT o.id, a.site_id AS site, a.case_id AS "case", o.blob_key AS key FROM analyses a`+finishedBefore+`
			JOIN sequence_files f ON f.sequence_id = a.sequence_id AND f.kind = 'fastq'
			JOIN storage_objects o ON o.id = f.storage_object_id AND o.purged_at IS NULL`, cutOff(rules.ReadsDays)),
		s.DB.Select(ctx, &alignments, `
			SELECT a.id, a.site_id AS site, a.hash AS key FROM analyses a`+finishedBefore+`
			JOIN analysis_outputs o ON o.analysis_id = a.id AND o.file_type = 'bam' AND NOT o.archived
			WHERE NOT EXISTS (
				SELECT 1 FROM audit_events e WHERE e.object_kind = 'analysis' AND e.action = 'alignments_restored' AND e.object_id = a.id AND e.created_at >= ?)`,
			cutOff(rules.AlignmentsDays), cutOff(rules.AlignmentsDays)),
	)
	for _, file := range reads {
		err = errors.Join(err, s.DB.InTx(ctx, func(tx *database.Tx) error {
			return errors.Join(
				tx.Exec(ctx, `UPDATE storage_objects SET purged_at = ? WHERE id = ?`, database.Now(), file.ID),
				s.Privacy.Doom(ctx, tx, []string{file.Key}),
				audit.Record(ctx, tx, identity.System(file.Site), audit.Event{Kind: "storage_object", ID: file.ID, Action: "expired", CaseID: file.Case}),
			)
		}))
	}
	for i := 0; i < len(alignments) && err == nil; i++ {
		var a *analysis.Analysis
		if a, err = s.Analyses.Get(ctx, identity.System(alignments[i].Site), alignments[i].Key); err == nil {
			_, err = s.Analyses.SetArchived(ctx, identity.System(a.SiteID), a, true)
		}
	}
	return err
}

// ExpireBackups applies the rule on this machine's copies of the records, which still hold whoever was erased since.
func (s *Service) ExpireBackups(ctx context.Context) error {
	rules, err := s.Retention(ctx)
	copies, _ := filepath.Glob(filepath.Join(s.Dir.Backups(), "format-*.db"))
	for i := 0; i < len(copies) && err == nil; i++ {
		if info, missing := os.Stat(copies[i]); missing == nil && info.ModTime().UnixMilli() < cutOff(rules.BackupDays) {
			err = os.Remove(copies[i])
		}
	}
	return err
}
