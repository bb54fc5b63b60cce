package upload

import (
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/inspect"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Sequence is one sample of an upload, whose files have passed their checks.
type Sequence struct {
	ID              int64  `json:"id"`
	UploadID        int64  `json:"upload_id" db:"upload_id"`
	StorageObjectID int64  `json:"storage_object_id" db:"storage_object_id" doc:"The file of its small variants, or its first of reads"`
	SampleName      string `json:"sample_name" db:"sample_name"`
	Invented        bool   `json:"-"`
}

const selectSequence = `SELECT id, upload_id, storage_object_id, sample_name, invented FROM sequences`

// AddSequences checks a file that needs no other, and returns its samples. Asking again returns the same ones. A file
// that is refused is removed.
func (s *Service) AddSequences(ctx context.Context, caller identity.Caller, objectID int64) (sequences []Sequence, err error) {
	object, err := s.Check(ctx, caller, objectID)
	if err != nil {
		return nil, err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		sequences, err = enterAlone(ctx, tx, caller, object)
		return err
	})
	if reason, refused := errors.AsType[*problem.Problem](err); refused {
		return nil, s.refuse(ctx, caller, object, reason)
	}
	return sequences, err
}

func enterAlone(ctx context.Context, tx *database.Tx, caller identity.Caller, object *StorageObject) (known []Sequence, err error) {
	if err = touch(ctx, tx.Conn, object.UploadID); err == nil {
		err = tx.Select(ctx, &known, selectSequence+` WHERE id IN (SELECT sequence_id FROM sequence_files WHERE storage_object_id = ?) ORDER BY id`, object.ID)
	}
	if err != nil || len(known) > 0 {
		return known, err
	}
	if !slices.Contains([]inspect.Kind{inspect.Small, inspect.GVCF, KindReads}, object.Kind) {
		return nil, problem.Invalid("vcf_no_small_variants_error", "The file has no small variants: only structural or reference records.")
	}
	return enter(ctx, tx, caller, object.UploadID, []*StorageObject{object}, nil)
}

// CheckAll checks each of an upload's files that has not been checked.
func (s *Service) CheckAll(ctx context.Context, caller identity.Caller, upload Upload) error {
	objects, err := objectsWhere(ctx, s.DB.Conn, `upload_id = ? AND report IS NULL AND `+unused, upload.ID)
	for i := 0; i < len(objects) && err == nil; i++ {
		_, err = s.Check(ctx, caller, objects[i].ID)
	}
	return err
}

// Enter makes a sequence for each sample of those of an upload's files on which no analysis rests yet.
func Enter(ctx context.Context, tx *database.Tx, caller identity.Caller, upload Upload, assignments []Assignment) ([]Sequence, error) {
	if err := touch(ctx, tx.Conn, upload.ID); err != nil {
		return nil, err
	}
	var all []int64
	objects, err := objectsWhere(ctx, tx.Conn, `upload_id = ? AND `+unused, upload.ID)
	if err = errors.Join(err, tx.Select(ctx, &all, `SELECT id FROM storage_objects WHERE upload_id = ?`, upload.ID)); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(assignments, func(a Assignment) bool { return !slices.Contains(all, a.StorageObjectID) }) {
		return nil, problem.NotFound("file in this upload")
	}
	if len(objects) == 0 && len(all) > 0 {
		return nil, nil
	}
	if i := slices.IndexFunc(objects, func(o *StorageObject) bool { return o.Kind == "" }); i >= 0 {
		return nil, errIncomplete(objects[i])
	}
	if err := tx.Exec(ctx, `DELETE FROM sequences WHERE upload_id = ? AND NOT claimed`, upload.ID); err != nil {
		return nil, err
	}
	return enter(ctx, tx, caller, upload.ID, objects, assignments)
}

func enter(ctx context.Context, tx *database.Tx, caller identity.Caller, uploadID int64, objects []*StorageObject, assignments []Assignment) ([]Sequence, error) {
	upload, err := Get(ctx, tx.Conn, caller, uploadID)
	if err != nil {
		return nil, err
	}
	samples, err := sortFiles(upload.AnalysisType, objects, assignments)
	sequences := make([]Sequence, len(samples))
	for i := 0; i < len(samples) && err == nil; i++ {
		sequences[i], err = insertSequence(ctx, tx, upload, samples[i])
	}
	if err != nil {
		return nil, err
	}
	// These rules also span the sequences that the upload had before.
	var count int
	entered, err := objectsWhere(ctx, tx.Conn, `upload_id = ? AND id IN (SELECT storage_object_id FROM sequences WHERE upload_id = ?)`, uploadID, uploadID)
	if err = errors.Join(err, tx.Get(ctx, &count, `SELECT count(*) FROM sequences WHERE upload_id = ?`, uploadID)); err != nil {
		return nil, err
	}
	return sequences, errors.Join(checkCallers(entered), checkCount(upload.AnalysisType, count))
}

func insertSequence(ctx context.Context, tx *database.Tx, upload Upload, s *sample) (sequence Sequence, err error) {
	first := s.files[0]
	sequence = Sequence{UploadID: upload.ID, StorageObjectID: first.ID, SampleName: s.name, Invented: first.Report.V.Invented}
	sequence.ID, err = tx.Insert(ctx, `INSERT INTO sequences (site_id, upload_id, storage_object_id, sample_name, invented) VALUES (?, ?, ?, ?, ?)`,
		upload.SiteID, upload.ID, first.ID, s.name, sequence.Invented)
	if database.IsDuplicate(err) {
		return sequence, errSameSample(s.name)
	}
	for i := 0; i < len(s.files) && err == nil; i++ {
		file := s.files[i]
		err = tx.Exec(ctx, `INSERT INTO sequence_files (sequence_id, storage_object_id, kind, name_in_file, lane, mate) VALUES (?, ?, ?, ?, ?, ?)`,
			sequence.ID, file.ID, file.Kind, file.nameInFile, file.lane, file.mate)
	}
	return sequence, err
}

// GetSequence returns a sequence.
func GetSequence(ctx context.Context, conn database.Conn, caller identity.Caller, id int64) (sequence Sequence, err error) {
	err = conn.Find(ctx, "sequence", &sequence, selectSequence+` WHERE id = ? AND site_id IN (?)`, id, caller.Sites())
	return sequence, err
}

// Claim reserves a sequence for an analysis, after which its files are kept. It reports false if one has it already.
func Claim(ctx context.Context, tx *database.Tx, sequence Sequence) (bool, error) {
	return tx.Change(ctx, `UPDATE sequences SET claimed = TRUE WHERE id = ? AND NOT claimed`, sequence.ID)
}

// File is one of a sample's files.
type File struct {
	StorageObjectID int64             `json:"storage_object_id" db:"storage_object_id"`
	SampleName      string            `json:"sample_name" db:"sample_name"`
	FileName        string            `json:"file_name" db:"file_name"`
	Size            int64             `json:"size"`
	SHA256          string            `json:"sha256"`
	Kind            inspect.Kind      `json:"kind" doc:"small, gvcf, sv, cnv, repeat, fusion, fastq or hotspots"`
	Caller          string            `json:"caller" db:"-"`
	Records         int               `json:"records" db:"-" doc:"The whole file's data lines, or reads"`
	Warnings        []problem.Problem `json:"warnings" db:"-"`
	NameInFile      string            `json:"name_in_file" db:"name_in_file" doc:"Empty for a file that names no sample"`
	Lane            string            `json:"lane,omitempty"`
	Mate            int               `json:"mate,omitempty"`
	Purged          bool              `json:"purged,omitempty" doc:"A retention rule has deleted it"`

	BlobKey string      `json:"-" db:"blob_key"`
	Part    ingest.Part `json:"-" db:"-"`
}

// CallFiles returns those of a sequence's files that give its small variants: one VCF or a caller's two, or else its gVCF.
func CallFiles(files []File) []File {
	return append(files[:1:1], slices.DeleteFunc(slices.Clone(files[1:]), func(f File) bool { return f.Kind != inspect.Small })...)
}

// SequenceFiles returns the files of a sequence that the caller has been allowed to see. The first is that of its
// small variants, which is its gVCF if it has no other. Reads are in the order of lane and mate.
func SequenceFiles(ctx context.Context, conn database.Conn, sequenceID int64) ([]File, error) {
	return filesWhere(ctx, conn, `q.id = ?`, sequenceID)
}

// Files returns the files of each analysed sample of an upload that the caller has been allowed to see.
func Files(ctx context.Context, conn database.Conn, uploadID int64) ([]File, error) {
	return filesWhere(ctx, conn, `q.claimed AND q.upload_id = ?`, uploadID)
}

func filesWhere(ctx context.Context, conn database.Conn, condition string, id int64) ([]File, error) {
	var rows []struct {
		File
		Report database.JSON[report]
	}
	err := conn.Select(ctx, &rows, `
		SELECT f.storage_object_id, q.sample_name, o.file_name, o.size, o.sha256, o.blob_key, o.report, f.kind, f.name_in_file, f.lane, f.mate,
			o.purged_at IS NOT NULL AS purged
		FROM sequences q JOIN sequence_files f ON f.sequence_id = q.id JOIN storage_objects o ON o.id = f.storage_object_id
		WHERE `+condition+` ORDER BY q.id, o.id <> q.storage_object_id, f.mate = 0, f.lane, f.mate, o.id`, id)
	files := make([]File, len(rows))
	for i, row := range rows {
		row.Caller, row.Records, row.Warnings = row.Report.V.Caller, row.Report.V.Records, append([]problem.Problem{}, row.Report.V.Warnings...)
		row.Part = row.Report.V.Part
		files[i] = row.File
	}
	return files, err
}
