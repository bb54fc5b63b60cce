package privacy

import (
	"context"
	"errors"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
)

// subject is the ids of a person's rows, by the words that stand for them in a condition. Each list starts with a 0,
// because IN cannot be empty.
type subject map[string][]int64

// finders fill a subject, each from those before it.
var finders = [][2]string{
	{":cases", `SELECT case_id FROM analyses WHERE id IN (:analyses)`},
	{":sequences", `SELECT sequence_id FROM analyses WHERE id IN (:analyses)`},
	{":samples", `SELECT sample_id FROM analyses WHERE id IN (:analyses)`},
	{":people", `SELECT person_id FROM samples WHERE id IN (:samples)`},
	{":versions", `SELECT v.id FROM report_versions v JOIN reports r ON r.id = v.report_id WHERE r.analysis_id IN (:analyses)`},
	{":multisamples", `SELECT multisample_id FROM multisample_members WHERE analysis_id IN (:analyses)`},
	{":comparisons", `SELECT cnv_analysis_id FROM cnv_samples WHERE analysis_id IN (:analyses)`},
	{":tickets", `SELECT id FROM tickets WHERE analysis_id IN (:analyses)`},
	{":messages", `SELECT id FROM ticket_messages WHERE ticket_id IN (:tickets)`},
	{":uploads", `SELECT upload_id FROM sequences WHERE id IN (:sequences)`},
	// The uploaded files on which nobody else's analysis rests, and the rest.
	{":own", `SELECT f.storage_object_id FROM sequence_files f WHERE f.sequence_id IN (:sequences) AND NOT EXISTS (
		SELECT 1 FROM sequence_files g JOIN analyses a ON a.sequence_id = g.sequence_id
		WHERE g.storage_object_id = f.storage_object_id AND a.id NOT IN (:analyses))`},
	{":shared", `SELECT storage_object_id FROM sequence_files WHERE sequence_id IN (:sequences) AND kind <> 'hotspots' AND storage_object_id NOT IN (:own)`},
	// Samples of those files that never got an analysis.
	{":unanalysed", `SELECT id FROM sequences WHERE NOT claimed AND id IN (SELECT sequence_id FROM sequence_files WHERE storage_object_id IN (:own))`},
}

func findSubject(ctx context.Context, conn database.Conn, analyses []analysis.Analysis) (s subject, err error) {
	s = subject{":analyses": {0}}
	for _, a := range analyses {
		s[":analyses"] = append(s[":analyses"], a.ID)
	}
	for _, finder := range finders {
		var ids []int64
		err = errors.Join(err, s.query(ctx, conn, &ids, finder[1]))
		s[finder[0]] = append([]int64{0}, ids...)
	}
	return s, err
}

// bind turns each (:word) of a statement into a parameter.
func (s subject) bind(statement string) (string, []any) {
	var args []any
	parts := strings.Split(statement, "(:")
	for i, part := range parts[1:] {
		word, rest, _ := strings.Cut(part, ")")
		parts[i+1], args = rest, append(args, s[":"+word])
	}
	return strings.Join(parts, "(?)"), args
}

func (s subject) query(ctx context.Context, conn database.Conn, into any, statement string) error {
	statement, args := s.bind(statement)
	return conn.Select(ctx, into, statement, args...)
}

func (s subject) exec(ctx context.Context, conn database.Conn, statement string) error {
	statement, args := s.bind(statement)
	return conn.Exec(ctx, statement, args...)
}

// holding is the rows of one table that concern a person.
type holding struct {
	table, where string
	// unlink, if it is set, is the column that erasure empties in rows that stay.
	unlink string
	// internal rows are not exported: they hold keys, other people's data, or secondary findings that the person may have refused.
	internal bool
}

const (
	ofAnalyses = `analysis_id IN (:analyses)`
	ofCases    = `case_id IN (:cases)`
	madeIn     = `made_in_case_id IN (:cases)`

	ofSecondReviews = `review_id IN (SELECT id FROM second_reviews WHERE ` + ofAnalyses + `)`
)

// holdings is in an order in which the rows can be deleted. Verdicts and labels are what the site knows of a variant, and stay.
// Notes and tickets are free text that was written with the patient in view, and go.
var holdings = []holding{
	{table: "verdicts", where: madeIn, unlink: "made_in_case_id"},
	{table: "variant_labels", where: madeIn, unlink: "made_in_case_id"},
	{table: "variant_notes", where: madeIn},
	{table: "credit_transactions", where: ofAnalyses, unlink: "analysis_id", internal: true},
	{table: "ticket_attachments", where: `message_id IN (:messages)`},
	{table: "ticket_messages", where: `id IN (:messages)`},
	{table: "ticket_watchers", where: `ticket_id IN (:tickets)`, internal: true},
	{table: "ticket_notices", where: `ticket_id IN (:tickets)`, internal: true},
	{table: "tickets", where: `id IN (:tickets)`},
	{table: "report_marks", where: ofCases},
	{table: "case_evidence", where: ofCases},
	{table: "dosage_evidence", where: ofCases},
	{table: "oncogenicity_evidence", where: ofCases},
	{table: "dismissals", where: ofCases},
	{table: "evaluations", where: ofCases},
	{table: "case_phenotypes", where: ofCases},
	{table: "case_diseases", where: ofCases},
	{table: "case_tags", where: ofCases},
	{table: "inspection_steps", where: ofCases},
	{table: "second_verdicts", where: ofSecondReviews},
	{table: "second_marks", where: ofSecondReviews},
	{table: "second_reviews", where: ofAnalyses},
	{table: "review_tasks", where: ofAnalyses},
	{table: "known_cases", where: ofAnalyses},
	{table: "revalidation_cases", where: ofAnalyses, internal: true},
	{table: "preview_items", where: ofAnalyses, internal: true},
	{table: "reanalyses", where: ofAnalyses, internal: true},
	{table: "report_releases", where: `version_id IN (:versions)`},
	{table: "report_authors", where: `version_id IN (:versions)`},
	{table: "report_versions", where: `id IN (:versions)`},
	{table: "reports", where: ofAnalyses},
	{table: "reported_filtersets", where: ofAnalyses},
	{table: "identity_overrides", where: ofAnalyses},
	{table: "multisample_members", where: ofAnalyses},
	{table: "multisample_members", where: `multisample_id IN (:multisamples)`, internal: true},
	{table: "multisamples", where: `id IN (:multisamples)`, internal: true},
	{table: "called_cnv_files", where: ofAnalyses},
	{table: "cnv_samples", where: ofAnalyses},
	{table: "cnv_analyses", where: `id IN (:comparisons) AND id NOT IN (SELECT cnv_analysis_id FROM cnv_samples)`, internal: true},
	{table: "viewer_links", where: ofAnalyses, internal: true},
	{table: "pipeline_runs", where: ofAnalyses},
	{table: "analysis_outputs", where: ofAnalyses},
	{table: "file_summaries", where: ofAnalyses},
	{table: "variant_files", where: ofAnalyses},
	{table: "annotations", where: ofAnalyses},
	{table: "analysis_steps", where: ofAnalyses},
	{table: "analyses", where: `id IN (:analyses)`},
	{table: "sequence_files", where: `sequence_id IN (:sequences)`},
	{table: "sequences", where: `id IN (:sequences) OR id IN (:unanalysed)`, internal: true},
	{table: "storage_objects", where: `id IN (:own)`, internal: true},
	{table: "runs", where: `upload_id IN (:uploads) AND NOT EXISTS (SELECT 1 FROM analyses WHERE run_id = runs.id)`, internal: true},
	{table: "uploads", internal: true, where: `id IN (:uploads) AND NOT EXISTS (SELECT 1 FROM storage_objects WHERE upload_id = uploads.id)`},
	{table: "case_members", where: ofCases},
	{table: "cases", where: `id IN (:cases)`},
	{table: "samples", where: `id IN (:samples)`},
	{table: "people", where: `id IN (:people)`},
}

// Tables names the tables that an erasure looks at.
func Tables() (names []string) {
	for _, h := range holdings {
		names = append(names, h.table)
	}
	return names
}

// selectFiles finds the keys of a person's files, but for the pictures in their reports.
const selectFiles = `
	SELECT blob_key FROM storage_objects WHERE id IN (:own)
	UNION SELECT blob_key FROM variant_files WHERE ` + ofAnalyses + `
	UNION SELECT blob_key FROM analysis_outputs WHERE ` + ofAnalyses + `
	UNION SELECT blob_key FROM called_cnv_files WHERE ` + ofAnalyses + `
	UNION SELECT blob_key FROM cnv_samples WHERE ` + ofAnalyses + `
	UNION SELECT blob_key FROM ticket_attachments WHERE message_id IN (:messages)
	UNION SELECT blob_key FROM multisamples WHERE id IN (:multisamples)
	UNION SELECT coalesce(pdf_key, '') FROM report_versions WHERE id IN (:versions)
	UNION SELECT coalesce(pdf_key || '.pages.json', '') FROM report_versions WHERE id IN (:versions)`

// pedigrees returns the keys of the pictures that were put into a person's reports, and into nobody else's.
func (s subject) pedigrees(ctx context.Context, conn database.Conn) (keys []string, err error) {
	const shows = `SELECT 1 FROM report_versions v WHERE v.site_id = i.site_id AND v.edits LIKE '%' || i.file_path || '%' AND v.id`
	err = s.query(ctx, conn, &keys, `SELECT file_path FROM report_images i WHERE EXISTS (`+shows+` IN (:versions)) AND NOT EXISTS (`+shows+` NOT IN (:versions))`)
	return keys, err
}
