// Package upload takes in a run's files. An upload holds storage objects, each a file that arrives in parts and is then
// checked to its end. Checked files are sorted into sequences, one for each sample, and only a sequence can become an
// analysis.
package upload

import (
	"context"
	"errors"
	"fmt"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service takes uploads.
type Service struct {
	DB      *database.DB
	Blobs   blob.Store
	Sites   *site.Service
	TempDir string
	// RunExists reports whether a site has a run with a name.
	RunExists func(ctx context.Context, siteID int64, name string) (bool, error)
	// GeneSets returns the site's own gene sets, each at its newest version.
	GeneSets func(ctx context.Context, siteID int64) ([]GeneSet, error)
	// MissingTools returns what to install before reads can be analysed, or nil.
	MissingTools func() *problem.Problem
	// Room, if it is set, refuses a file of some size for which the disk is too full.
	Room func(size int64) error

	tasks tasks
}

// Choices are what was chosen for all of an upload's samples.
type Choices struct {
	Kit        *kit.Name  `json:"kit,omitempty" doc:"Reads of a whole genome have none"`
	GeneSet    string     `json:"geneset"`
	Machine    string     `json:"machine"`
	Provider   string     `json:"provider" doc:"The commercial provider's name"`
	Parameters Parameters `json:"analysis_parameters"`

	GeneSetID      int64 `json:"geneset_id,omitempty" doc:"Set unless the gene set is built in"`
	GeneSetVersion int   `json:"geneset_version,omitempty"`
}

// GeneSetLabel names the gene set with its version.
func (c Choices) GeneSetLabel() string {
	if c.GeneSetID == 0 {
		return c.GeneSet
	}
	return fmt.Sprintf("%s (v%d)", c.GeneSet, c.GeneSetVersion)
}

// SelectChoices and JoinChoices complete a query on uploads up, so that it fills a ChoicesRow.
const (
	SelectChoices = `, up.analysis_type AS choices_type, up.geneset AS choices_geneset, up.machine AS choices_machine,
		coalesce(up.geneset_id, 0) AS choices_geneset_id, up.geneset_version AS choices_geneset_version,
		up.parameters AS choices_parameters, coalesce(k.slug, '') AS kit_slug, coalesce(k.name, '') AS kit_name, p.name AS provider_name`
	JoinChoices = ` LEFT JOIN kits k ON k.id = up.kit_id JOIN providers p ON p.id = up.provider_id`
)

// ChoicesRow is Choices as they are stored.
type ChoicesRow struct {
	StoredType       Type                      `db:"choices_type"`
	StoredGeneSet    string                    `db:"choices_geneset"`
	StoredSetID      int64                     `db:"choices_geneset_id"`
	StoredSetVersion int                       `db:"choices_geneset_version"`
	StoredMachine    string                    `db:"choices_machine"`
	StoredParameters database.JSON[Parameters] `db:"choices_parameters"`
	KitSlug          string                    `db:"kit_slug"`
	KitName          string                    `db:"kit_name"`
	ProviderName     string                    `db:"provider_name"`
}

// Read returns the choices.
func (r ChoicesRow) Read() Choices {
	chosen := Choices{nil, r.StoredGeneSet, r.StoredMachine, r.ProviderName, r.StoredParameters.V, r.StoredSetID, r.StoredSetVersion}
	if r.KitSlug != "" {
		chosen.Kit = &kit.Name{Slug: r.KitSlug, Name: r.KitName}
	} else if !r.StoredType.FromReads() {
		chosen.Kit = new(kit.VCF.Name)
	}
	return chosen
}

// Upload is the files of one run on their way in.
type Upload struct {
	ID           int64           `json:"id"`
	RunName      string          `json:"run_name" db:"run_name"`
	AnalysisType Type            `json:"analysis_type" db:"analysis_type" enum:"germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf"`
	Assembly     genome.Assembly `json:"assembly"`
	Choices      `db:"-"`
	Warnings     []problem.Problem `json:"warnings" db:"-"`
	Created      database.Time     `json:"creation_timestamp" db:"created_at"`
	RunHash      string            `json:"run_hash,omitempty" db:"run_hash" doc:"Set once it has an analysis"`

	ImportState   ImportState      `json:"import_state,omitempty" db:"import_state" enum:"queued,running,done,failed" doc:"Set if the files come from a bucket"`
	ImportFailure *problem.Problem `json:"import_failure,omitempty" db:"-"`

	SiteID       int64  `json:"-" db:"site_id"`
	ProviderSlug string `json:"-" db:"provider_slug"`
}

// Get returns an upload.
func Get(ctx context.Context, conn database.Conn, caller identity.Caller, id int64) (Upload, error) {
	var row struct {
		Upload
		ChoicesRow
		Failure database.JSON[*problem.Problem] `db:"import_failure"`
	}
	err := conn.Find(ctx, "upload", &row, `
		SELECT up.id, up.site_id, up.run_name, up.analysis_type, up.assembly, up.created_at, up.import_state, up.import_failure,
			p.slug AS provider_slug, coalesce((SELECT hash FROM runs WHERE upload_id = up.id), '') AS run_hash`+SelectChoices+`
		FROM uploads up`+JoinChoices+` WHERE up.id = ? AND up.site_id IN (?)`, id, caller.Sites())
	row.Choices, row.Warnings, row.ImportFailure = row.Read(), row.AnalysisType.Warnings(), row.Failure.V
	return row.Upload, err
}

// touch marks an upload as in use. In a transaction it also makes other changes to the upload wait.
func touch(ctx context.Context, conn database.Conn, id int64) error {
	return conn.Find(ctx, "upload", &id, `UPDATE uploads SET touched_at = ? WHERE id = ? RETURNING id`, database.Now(), id)
}

// ImportState is how far an import from a bucket has come.
type ImportState string

// The states of an import.
const (
	ImportQueued  ImportState = "queued"
	ImportRunning ImportState = "running"
	ImportDone    ImportState = "done"
	ImportFailed  ImportState = "failed"
)

// SetImport records the state of an upload's import and, if it failed, why.
func SetImport(ctx context.Context, conn database.Conn, id int64, state ImportState, failure *problem.Problem) error {
	return conn.Exec(ctx, `UPDATE uploads SET import_state = ?, import_failure = ?, touched_at = ? WHERE id = ?`,
		state, database.AsJSON(failure), database.Now(), id)
}

// Refusal is a file that was removed because it failed its check.
type Refusal struct {
	FileName string          `json:"file_name"`
	Reason   problem.Problem `json:"reason"`
}

// Progress is an upload with what has arrived of it.
type Progress struct {
	Upload
	Files   []*StorageObject `json:"files"`
	Refused []Refusal        `json:"refused" doc:"Files that were refused, and not sent again since"`
}

// Progress returns all that a client needs to go on with an upload.
func (s *Service) Progress(ctx context.Context, caller identity.Caller, id int64) (p Progress, err error) {
	if p.Upload, err = Get(ctx, s.DB.Conn, caller, id); err != nil {
		return p, err
	}
	p.Files, err = objectsWhere(ctx, s.DB.Conn, `upload_id = ?`, id)
	for i := 0; i < len(p.Files) && err == nil; i++ {
		err = s.listParts(ctx, p.Files[i])
	}
	var rows []struct {
		FileName string `db:"file_name"`
		Reason   database.JSON[problem.Problem]
	}
	err = errors.Join(err, s.DB.Select(ctx, &rows, `SELECT file_name, reason FROM refused_files WHERE upload_id = ? ORDER BY storage_object_id`, id))
	p.Refused = make([]Refusal, len(rows))
	for i, row := range rows {
		p.Refused[i] = Refusal{row.FileName, row.Reason.V}
	}
	return p, err
}

// unused is the condition on storage_objects that no analysis rests on the file.
const unused = `NOT EXISTS (
	SELECT 1 FROM sequence_files f JOIN sequences q ON q.id = f.sequence_id WHERE f.storage_object_id = storage_objects.id AND q.claimed)`

// Unfinished returns the caller's latest uploads that have a file without an analysis, or an import that is not done.
func (s *Service) Unfinished(ctx context.Context, caller identity.Caller) ([]Progress, error) {
	var ids []int64
	err := s.DB.Select(ctx, &ids, `
		SELECT id FROM uploads
		WHERE created_by = ? AND site_id IN (?)
			AND (import_state NOT IN ('', ?) OR EXISTS (SELECT 1 FROM storage_objects WHERE upload_id = uploads.id AND `+unused+`))
		ORDER BY id DESC LIMIT 50`, caller.UserID, caller.Sites(), ImportDone)
	uploads := make([]Progress, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		uploads[i], err = s.Progress(ctx, caller, ids[i])
	}
	return uploads, err
}
