package review

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
)

// caseTables has the columns that say something, of each table of a case's judgements on small variants.
var caseTables = map[string]string{
	"report_marks": "transcript_id, finding_type, pathogenicity", "case_evidence": "changes", "oncogenicity_evidence": "changes",
	"dismissals": "reason, remark", "evaluations": "method, evaluation, remark",
}

// CarryOver returns what makes a case's judgements follow the indels that one annotation places elsewhere than another did.
// All others stay under their hashes.
func (s *Service) CarryOver(ctx context.Context, before, after Lens) (func(*database.Tx) error, error) {
	var judgedHere []string
	for table := range caseTables {
		judgedHere = append(judgedHere, `SELECT variant_hash FROM `+table+` WHERE case_id = ?`)
	}
	var hashes []string
	err := s.DB.Select(ctx, &hashes, strings.Join(judgedHere, " UNION "), slices.Repeat([]any{before.a.CaseID}, len(judgedHere))...)
	if err != nil {
		return nil, err
	}
	notable, err := before.notable(ctx)
	if err != nil {
		return nil, err
	}
	was, err := before.Snapshots(ctx, hashes)
	if err != nil {
		return nil, err
	}
	maps.Copy(was, notable)
	is, err := after.Counterparts(ctx, was)
	if err != nil {
		return nil, err
	}
	for hash := range is {
		if is[hash] == nil { // an earlier release may have moved it here
			is[hash], err = s.earlierPlace(ctx, after, hash)
			if err != nil {
				return nil, err
			}
		}
	}
	return func(tx *database.Tx) (err error) {
		for _, hash := range slices.Sorted(maps.Keys(is)) {
			if moved := is[hash]; moved != nil && moved.Hash != hash && err == nil {
				err = move(ctx, tx, after.a, hash, moved)
			}
		}
		return err
	}, nil
}

func (s *Service) earlierPlace(ctx context.Context, l Lens, hash string) (*Snapshot, error) {
	var twins []string
	err := s.DB.Select(ctx, &twins, `SELECT twin FROM variant_twins WHERE hash = ? AND NOT lifted`, hash)
	if err != nil {
		return nil, err
	}
	found, err := l.Snapshots(ctx, twins)
	for _, twin := range twins {
		if found[twin] != nil {
			return found[twin], err
		}
	}
	return nil, err
}

// move repeats a case's judgements under a variant's new hash. The mark leaves the old one, which no report could find.
func move(ctx context.Context, tx *database.Tx, a *analysis.Analysis, hash string, to *Snapshot) error {
	allele := callOf(to.ID).Allele
	key := alleleKey{Assembly: a.Assembly, Chrom: allele.Contig.String(), Pos: allele.Position, Ref: allele.Ref, Alt: allele.Alt}
	err := errors.Join(holdVariant(ctx, tx, to.Hash, key), addTwins(ctx, tx, hash, to.Hash, false))
	for table, columns := range caseTables {
		columns += ", site_id, case_id, created_by, created_at"
		err = errors.Join(err, tx.Exec(ctx, `INSERT INTO `+table+` (variant_hash, `+columns+`)
			SELECT CAST(? AS TEXT), `+columns+` FROM `+table+` WHERE case_id = ? AND variant_hash = ? ORDER BY id`, to.Hash, a.CaseID, hash))
	}
	return errors.Join(err, tx.Exec(ctx, `
		INSERT INTO report_marks (variant_hash, transcript_id, finding_type, pathogenicity, site_id, case_id, created_by, created_at)
		SELECT variant_hash, transcript_id, '', '', site_id, case_id, created_by, created_at FROM report_marks
		WHERE case_id = ? AND variant_hash = ? ORDER BY id DESC LIMIT 1`, a.CaseID, hash))
}
