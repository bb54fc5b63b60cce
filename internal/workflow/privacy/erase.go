package privacy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

var errBusy = problem.Conflict("erasure_busy_error", "An analysis that uses this person's data is under way. Erase them once it has ended.")

// selectBusy finds the work that could write a person's data again after it has gone.
const selectBusy = `
	SELECT id FROM analyses WHERE status NOT IN ('pipeline_completed', 'failed')
		AND (id IN (:analyses) OR sequence_id IN (SELECT sequence_id FROM sequence_files WHERE storage_object_id IN (:shared)))
	UNION SELECT id FROM reanalyses WHERE analysis_id IN (:analyses) AND status = 'queued'
	UNION SELECT revalidation_id FROM revalidation_cases WHERE analysis_id IN (:analyses) AND outcome IS NULL
	UNION SELECT id FROM multisamples WHERE id IN (:multisamples) AND deleted_at IS NULL AND findings IS NULL AND failure IS NULL
	UNION SELECT c.id FROM cnv_analyses c JOIN cnv_samples s ON s.cnv_analysis_id = c.id WHERE c.id IN (:comparisons) AND c.failure IS NULL AND s.outcome IS NULL`

// Erase removes a person's rows in one transaction, which leaves a tombstone for each case in the audit log, and then their files.
func (s *Service) Erase(ctx context.Context, caller identity.Caller, a *analysis.Analysis, erasure Erasure) error {
	if database.Fold(erasure.Confirmation) != database.Fold(a.CaseLabel) {
		return problem.Invalid("erasure_confirmation_error", "Type the case id to confirm the erasure.")
	}
	chosen, err := s.choose(ctx, caller, a, erasure.Choice)
	if err != nil {
		return err
	}
	before, err := findSubject(ctx, s.DB.Conn, chosen)
	if err != nil {
		return err
	}
	shared, err := before.sharedFiles(ctx, s.DB.Conn)
	for i := 0; i < len(shared) && err == nil; i++ {
		err = s.rewrite(ctx, &shared[i])
	}
	if err == nil {
		err = s.DB.InTx(ctx, func(tx *database.Tx) error {
			person, err := findSubject(ctx, tx.Conn, chosen)
			if err != nil {
				return err
			} else if len(person[":shared"]) != len(before[":shared"]) {
				return errBusy
			}
			return s.eraseRows(ctx, tx, caller, person, shared)
		})
	}
	if ctx = context.WithoutCancel(ctx); problem.CodeOf(err) != "" { // after any other error, the commit may have been made
		for _, file := range slices.DeleteFunc(shared, func(file sharedFile) bool { return file.newKey == "" }) {
			_ = s.Blobs.Delete(ctx, file.newKey)
		}
	}
	if err != nil {
		return err
	}
	s.Occurrences.Wake()
	_ = s.RemoveDoomed(ctx) // or else its job does
	return nil
}

func (s *Service) eraseRows(ctx context.Context, tx *database.Tx, caller identity.Caller, person subject, shared []sharedFile) error {
	var busy []int64
	var files []string
	pictures, err := person.pedigrees(ctx, tx.Conn)
	if err = errors.Join(err, person.query(ctx, tx.Conn, &busy, selectBusy), person.query(ctx, tx.Conn, &files, selectFiles)); err != nil {
		return err
	} else if len(busy) > 0 {
		return errBusy
	}
	for _, h := range holdings {
		statement := fmt.Sprintf(`DELETE FROM %s WHERE %s`, h.table, h.where)
		if h.unlink != "" {
			statement = fmt.Sprintf(`UPDATE %s SET %s = NULL WHERE %s`, h.table, h.unlink, h.where)
		}
		if err := person.exec(ctx, tx.Conn, statement); err != nil {
			return fmt.Errorf("erasing from %s: %w", h.table, err)
		}
	}
	for _, file := range shared {
		if files = append(files, file.BlobKey); err == nil {
			err = file.replace(ctx, tx)
		}
	}
	for _, caseID := range person[":cases"][1:] {
		err = errors.Join(err, audit.Record(ctx, tx, caller, audit.Event{Kind: "case", ID: caseID, Action: audit.Erased, CaseID: caseID}))
	}
	if err != nil {
		return err
	}
	return errors.Join(tx.Exec(ctx, `DELETE FROM report_images WHERE file_path IN (?)`, append(pictures, "")), s.Doom(ctx, tx, append(files, pictures...)))
}

// Doom has files removed from the store if the transaction commits.
func (s *Service) Doom(ctx context.Context, tx *database.Tx, keys []string) error {
	for _, key := range slices.DeleteFunc(keys, func(key string) bool { return key == "" }) {
		if err := tx.Exec(ctx, `INSERT INTO doomed_files (blob_key) VALUES (?) ON CONFLICT DO NOTHING`, key); err != nil {
			return err
		}
	}
	return s.Jobs.Add(ctx, tx, jobs.RemoveFiles{})
}

// RemoveDoomed removes the files whose rows have gone, and what the database's journal still holds of those rows.
func (s *Service) RemoveDoomed(ctx context.Context) error {
	var keys []string
	err := s.DB.Select(ctx, &keys, `SELECT blob_key FROM doomed_files`)
	for i := 0; i < len(keys) && err == nil; i++ {
		if err = s.Blobs.Delete(ctx, keys[i]); err == nil {
			err = s.DB.Exec(ctx, `DELETE FROM doomed_files WHERE blob_key = ?`, keys[i])
		}
	}
	return errors.Join(err, s.DB.EmptyJournal(ctx))
}

// DropCopiesOnNews empties this machine's copies of stored files if any machine has erased someone since the last call.
func (s *Service) DropCopiesOnNews(ctx context.Context) error {
	var newest int64
	err := s.DB.Get(ctx, &newest, `SELECT coalesce(max(id), 0) FROM audit_events WHERE object_kind = 'case' AND action = ?`, audit.Erased)
	if store, remote := s.Blobs.(*blob.S3); remote && err == nil && newest != s.lastErasure {
		s.lastErasure = newest
		store.DropCopies()
	}
	return err
}
