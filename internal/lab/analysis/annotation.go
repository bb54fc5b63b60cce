package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

const smallVariants = "small"

// newTag names all that decides an annotation's content. Clients treat it as opaque.
func newTag(release *reference.Manifest, options annotate.Options) string {
	return strings.TrimSuffix(fmt.Sprintf("%s-a%d-%s", release.ID, annotate.Version, options.Digest()), "-")
}

// Annotation is an analysis's calls joined with one release. It never changes once it has a summary.
type Annotation struct {
	Tag              string
	ReleaseID        string `db:"release_id"`
	AnnotatorVersion int    `db:"annotator_version"`
	Options          database.JSON[annotate.Options]
	Summary          database.JSON[*ingest.Summary]
	// SmallVariantsKey is the variant file's key in the file store, and empty until the annotation is done.
	SmallVariantsKey string `db:"blob_key"`
	// Measured is false in one from before quality was measured.
	Measured bool
}

// Outdated reports whether a finished annotation was made by an earlier version of the analysis.
func (n *Annotation) Outdated() bool { return n.AnnotatorVersion < annotate.Version || !n.Measured }

// ErrNotDone refuses to show the variants of an analysis that has none yet.
var ErrNotDone = problem.Conflict("analysis_not_done_error", "The analysis has not finished.")

// Annotation returns one of an analysis's annotations, or its current one if tag is empty.
func (s *Service) Annotation(ctx context.Context, a *Analysis, tag string) (*Annotation, error) {
	annotation := &Annotation{}
	return annotation, s.DB.Find(ctx, "annotation tag", annotation, `
		SELECT n.tag, n.release_id, n.annotator_version, n.options, n.summary, n.quality IS NOT NULL AS measured, coalesce(f.blob_key, '') AS blob_key
		FROM annotations n
		LEFT JOIN variant_files f ON f.analysis_id = n.analysis_id AND f.tag = n.tag AND f.variant_type = ?
		WHERE n.analysis_id = ? AND n.tag = ?`, smallVariants, a.ID, cmp.Or(tag, a.AnnotationTag))
}

// Release opens the reference release behind one of an analysis's annotations.
func (s *Service) Release(ctx context.Context, a *Analysis, tag string) (*reference.Release, error) {
	annotation, err := s.Annotation(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	manifest, err := s.Sites.Catalog.Used(annotation.ReleaseID)
	if err != nil {
		return nil, err
	}
	return s.Sites.Catalog.Open(manifest, a.Assembly)
}

// VariantFile is a stored file of one type of variant, such as structural.
type VariantFile struct {
	VariantType string `db:"variant_type"`
	BlobKey     string `db:"blob_key"`
	SHA256      string
}

// VariantFiles returns the files of one of an analysis's annotations, or of its current one if tag is empty.
func (s *Service) VariantFiles(ctx context.Context, a *Analysis, tag string) (files []VariantFile, err error) {
	err = s.DB.Select(ctx, &files, `SELECT variant_type, blob_key, sha256 FROM variant_files WHERE analysis_id = ? AND tag = ? ORDER BY variant_type`,
		a.ID, cmp.Or(tag, a.AnnotationTag))
	return files, err
}

// Result is a finished annotation. Its files must be in the store already.
type Result struct {
	Tag string
	// Summary, BlobKey and SHA256 are those of the small variants.
	Summary         ingest.Summary
	BlobKey, SHA256 string
	// Others holds at most one file for each further type of variant.
	Others []VariantFile
	// FileSummaries says what reading each uploaded file gave, by its storage object.
	FileSummaries map[int64]FileSummary
	// Quality is what was measured of the sample. It is stored as JSON.
	Quality any
}

// FileSummary accounts for one sample of one uploaded file.
type FileSummary struct {
	ingest.Summary
	Coverage *coverage.Counts `json:"coverage,omitempty" doc:"Of a gVCF"`
}

// Finish ends an analysis with its result. Only the first result counts.
func (s *Service) Finish(ctx context.Context, a *Analysis, result Result) error {
	return s.end(ctx, a, Completed, func(tx *database.Tx) error { return result.Store(ctx, tx, a) })
}

// Store completes the annotation that the result is of.
func (result Result) Store(ctx context.Context, tx *database.Tx, a *Analysis) error {
	err := tx.Exec(ctx, `UPDATE annotations SET summary = ?, quality = ?, annotator_version = ? WHERE analysis_id = ? AND tag = ?`,
		database.AsJSON(result.Summary), database.AsJSON(result.Quality), annotate.Version, a.ID, result.Tag)
	for _, file := range append([]VariantFile{{smallVariants, result.BlobKey, result.SHA256}}, result.Others...) {
		err = errors.Join(err, tx.Exec(ctx, `INSERT INTO variant_files (analysis_id, tag, variant_type, blob_key, sha256) VALUES (?, ?, ?, ?, ?)`,
			a.ID, result.Tag, file.VariantType, file.BlobKey, file.SHA256))
	}
	for objectID, summary := range result.FileSummaries {
		err = errors.Join(err, tx.Exec(ctx, `INSERT INTO file_summaries (analysis_id, tag, storage_object_id, summary) VALUES (?, ?, ?, ?)`,
			a.ID, result.Tag, objectID, database.AsJSON(summary)))
	}
	return err
}

// File is one of an analysis's uploaded files.
type File struct {
	upload.File
	Summary *FileSummary `json:"summary,omitempty" doc:"Present once the analysis has read the file"`
}

func (s *Service) files(ctx context.Context, a *Analysis, tag string) ([]File, error) {
	var summaries []struct {
		ObjectID int64 `db:"storage_object_id"`
		Summary  database.JSON[*FileSummary]
	}
	uploaded, err := upload.SequenceFiles(ctx, s.DB.Conn, a.SequenceID)
	err = errors.Join(err, s.DB.Select(ctx, &summaries, `SELECT storage_object_id, summary FROM file_summaries WHERE analysis_id = ? AND tag = ?`, a.ID, tag))
	files := make([]File, len(uploaded))
	for i, file := range uploaded {
		files[i].File = file
		for _, row := range summaries {
			if row.ObjectID == file.StorageObjectID {
				files[i].Summary = row.Summary.V
			}
		}
	}
	return files, err
}

// Metadata says where an analysis's variants come from.
type Metadata struct {
	FileName      string          `json:"file_name" db:"file_name"`
	FileSize      int64           `json:"file_size" db:"size"`
	FileSHA256    string          `json:"file_sha256" db:"sha256"`
	Steps         []Step          `json:"steps"`
	ImportSummary *ingest.Summary `json:"import_summary,omitempty" doc:"Present once the analysis is done"`
	AnnotationTag string          `json:"annotation_tag"`
	Release       string          `json:"release"`
	Sources       []site.Source   `json:"sources"`
	Files         []File          `json:"files" doc:"Every file of the sample. The first is the one that file_name names"`
}

// Metadata returns the origin of one of an analysis's annotations.
func (s *Service) Metadata(ctx context.Context, caller identity.Caller, a *Analysis, tag string) (*Metadata, error) {
	annotation, err := s.Annotation(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	release, err := s.Sites.Catalog.Used(annotation.ReleaseID)
	if err != nil {
		return nil, err
	}
	m := &Metadata{ImportSummary: annotation.Summary.V, AnnotationTag: annotation.Tag, Release: release.ID, Sources: site.SourcesOf(release, a.Assembly)}
	m.Files, err = s.files(ctx, a, annotation.Tag)
	return m, errors.Join(err,
		s.DB.Get(ctx, m, `
			SELECT o.file_name, o.size, o.sha256 FROM sequences q JOIN storage_objects o ON o.id = q.storage_object_id
			WHERE q.id = ? AND q.site_id IN (?)`, a.SequenceID, caller.Sites()),
		s.DB.Select(ctx, &m.Steps, `SELECT status, started_at FROM analysis_steps WHERE analysis_id = ? ORDER BY started_at`, a.ID),
	)
}
