package review

import (
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/database"
)

// ledger is the rows of one kind of judgement that hold for an analysis.
type ledger struct {
	table, column string
	owner         string // the condition on the row's owner, whose values are args
	args          []any
}

// contextFor keeps judgements on tumours apart from germline ones, and those on invented samples away from the real
// ones whose coordinates they borrow.
func contextFor(synthetic, somatic bool) string {
	switch {
	case synthetic:
		return "synthetic"
	case somatic:
		return "somatic"
	}
	return "germline"
}

func contextOf(a *analysis.Analysis) string { return contextFor(a.Synthetic, a.Type().IsSomatic()) }

const (
	ofSite = `j.site_id = ? AND j.context = ?`
	ofCase = `j.site_id = ? AND j.case_id = ?`
	// holdsAt is for verdicts, which a sub-site also takes from its parent. Of the two sites' verdicts the newer stands.
	holdsAt = `j.site_id IN (` + site.VerdictSources + `)`
	holdsIn = holdsAt + ` AND j.context = ?`
)

func notesOf(a *analysis.Analysis) ledger {
	return ledger{"variant_notes", "note", ofSite, []any{judgedAt(a), contextOf(a)}}
}

func verdictsOf(a *analysis.Analysis) ledger {
	if a.Blind != 0 {
		return secondLedger(a, "second_verdicts", "pathogenicity")
	}
	return ledger{"verdicts", "pathogenicity", holdsIn, []any{judgedAt(a), contextOf(a)}}
}

func marksOf(a *analysis.Analysis) ledger {
	if a.Blind != 0 {
		return secondLedger(a, "second_marks", "finding_type")
	}
	return ledger{"report_marks", "finding_type", ofCase, []any{judgedAt(a), a.CaseID}}
}

func labelsOf(a *analysis.Analysis) ledger {
	return ledger{"variant_labels", "label", ofSite, []any{judgedAt(a), contextOf(a)}}
}

func dismissalsOf(a *analysis.Analysis) ledger {
	return ledger{"dismissals", "reason", ofCase, []any{judgedAt(a), a.CaseID}}
}

// inForce returns the clauses that choose the newest row of each of some variants, or of all if hashes is nil. A row
// with an empty value has withdrawn the earlier ones, and is left out with them.
func (l ledger) inForce(hashes []string) (string, []any) {
	owner, args := l.owner, l.args
	if hashes != nil {
		owner, args = owner+` AND j.variant_hash IN (?)`, append(slices.Clip(args), hashes)
	}
	return ` FROM ` + l.table + ` WHERE ` + l.column + ` <> '' AND id IN (
		SELECT max(j.id) FROM ` + l.table + ` j WHERE ` + owner + ` GROUP BY j.variant_hash)`, args
}

// values returns the values in force, by variant hash.
func (l ledger) values(ctx context.Context, conn database.Conn, hashes []string) (map[string]string, error) {
	var rows []struct{ Hash, Value string }
	source, args := l.inForce(hashes)
	err := conn.Select(ctx, &rows, `SELECT variant_hash AS hash, `+l.column+` AS value`+source, args...)
	if l.twins() != "" && err == nil {
		var followed []struct{ Hash, Value string }
		owner := l.owner
		if hashes != nil {
			owner += ` AND t.twin IN (?)`
		}
		// These are the twins' rows that are newer than a variant's own.
		err = conn.Select(ctx, &followed, `
			SELECT t.twin AS hash, j.`+l.column+` AS value FROM `+l.table+` j`+l.twins()+` WHERE `+owner+` AND j.id > coalesce(
				(SELECT max(j.id) FROM `+l.table+` j WHERE j.variant_hash = t.twin AND `+l.owner+`), 0) ORDER BY j.id`, slices.Concat(args, l.args)...)
		rows = append(rows, followed...)
	}
	values := make(map[string]string, len(rows))
	for _, row := range rows {
		if values[row.Hash] = row.Value; row.Value == "" {
			delete(values, row.Hash)
		}
	}
	return values, err
}

// revision changes with every row that is added. It counts them, because ids need not commit in their order.
func (l ledger) revision(ctx context.Context, conn database.Conn) (rows int64, err error) {
	err = conn.Get(ctx, &rows, `SELECT count(*) FROM `+l.table+` j WHERE `+l.owner, l.args...)
	if l.twins() == "" || err != nil {
		return rows, err
	}
	var followed int64
	err = conn.Get(ctx, &followed, `SELECT count(*) FROM `+l.table+` j`+l.twins()+` WHERE `+l.owner, l.args...)
	return rows + followed, err
}

// history reads every row of a variant, newest first, with any further columns.
func (l ledger) history(ctx context.Context, conn database.Conn, into any, hash string, more ...string) error {
	return conn.Select(ctx, into, `
		SELECT j.id, j.`+strings.Join(append(more, l.column), ", j.")+`, j.created_at, u.username AS created_by
		FROM `+l.table+` j JOIN users u ON u.id = j.created_by
		WHERE `+l.owner+` AND j.variant_hash = ? ORDER BY j.id DESC`, append(slices.Clip(l.args), hash)...)
}

func (s *Service) overlay(a *analysis.Analysis) variantstore.Overlay {
	ledgers := map[string]ledger{
		field.MyVerdict: verdictsOf(a), field.ReportType: marksOf(a), field.LatestNote: notesOf(a), field.Label: labelsOf(a), field.Dismissal: dismissalsOf(a),
	}
	return func(ctx context.Context, name string, hashes []string) (map[string]string, error) {
		if name == field.Evaluation {
			return s.evaluated(ctx, a, hashes)
		}
		return ledgers[name].values(ctx, s.DB.Conn, hashes)
	}
}
