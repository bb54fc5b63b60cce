package upload

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// PartSize is the size of every part but a file's last, unless the file would then pass the 10,000 parts that S3 allows.
// MaxFileSize is the highest limit on a file of calls.
const (
	PartSize     = 8 << 20
	MaxFileSize  = site.MaxVCFSize
	maxParts     = 10000
	maxFASTQSize = 512 << 30
	maxFiles     = 10000
)

// Role is what a file is sent as.
type Role string

// The roles. The first two follow from a file's name.
const (
	RoleCalls    Role = "calls"
	RoleReads    Role = "reads"
	RoleHotspots Role = "hotspots"
	RoleCNVTable Role = "cnv_table"
)

// StorageObject is one uploaded file.
type StorageObject struct {
	ID            int64   `json:"id"`
	UploadID      int64   `json:"upload_id" db:"upload_id"`
	FileName      string  `json:"file_name" db:"file_name"`
	Role          Role    `json:"role" enum:"calls,reads,hotspots,cnv_table"`
	Size          int64   `json:"size"`
	PartSize      int64   `json:"part_size" db:"part_size" doc:"The size of every part but the last"`
	PartCount     int     `json:"part_count" db:"-"`
	ReceivedParts []int   `json:"received_parts" db:"-" doc:"The parts that are waiting to be joined"`
	SHA256        *string `json:"sha256" doc:"Set once the file is complete"`
	Findings      `db:"-"`

	Report      database.JSON[report] `json:"-"`
	BlobKey     string                `json:"-" db:"blob_key"`
	MultipartID string                `json:"-" db:"multipart_id"`
	SigningKey  string                `json:"-" db:"signing_key"`
}

const selectObject = `
	SELECT id, upload_id, file_name, role, size, part_size, sha256, report, blob_key, multipart_id, signing_key FROM storage_objects`

func (o *StorageObject) partCount() int { return int((o.Size + o.PartSize - 1) / o.PartSize) }

func objectsWhere(ctx context.Context, conn database.Conn, condition string, args ...any) ([]*StorageObject, error) {
	objects := []*StorageObject{}
	err := conn.Select(ctx, &objects, selectObject+` WHERE `+condition+` ORDER BY id`, args...)
	for _, object := range objects {
		object.PartCount, object.ReceivedParts, object.Findings = object.partCount(), []int{}, object.Report.V.Findings
	}
	return objects, err
}

func (s *Service) listParts(ctx context.Context, object *StorageObject) (err error) {
	if object.SHA256 != nil {
		return nil
	}
	if object.ReceivedParts, err = s.Blobs.Parts(ctx, object.MultipartID); err != nil || len(object.ReceivedParts) > 0 {
		return err
	}
	// An object store forgets the parts as it joins them, long before the file is measured, and takes none again.
	if _, notJoined := s.storedSize(ctx, object); notJoined == nil {
		for i := range object.PartCount {
			object.ReceivedParts = append(object.ReceivedParts, i+1)
		}
	}
	return nil
}

// Object returns a file with the parts that have arrived.
func (s *Service) Object(ctx context.Context, caller identity.Caller, id int64) (*StorageObject, error) {
	object, err := s.object(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	return object, s.listParts(ctx, object)
}

func (s *Service) object(ctx context.Context, caller identity.Caller, id int64) (*StorageObject, error) {
	found, err := objectsWhere(ctx, s.DB.Conn, `id = ? AND site_id IN (?)`, id, caller.Sites())
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, problem.NotFound("storage object")
	}
	return found[0], nil
}

// NewObject announces a file.
type NewObject struct {
	UploadID int64  `json:"upload_id"`
	FileName string `json:"file_name" maxLength:"255" pattern:"^[^\\x00-\\x1f]+$"`
	Size     int64  `json:"size" minimum:"0" doc:"In bytes"`
	Role     Role   `json:"role,omitempty" enum:"calls,reads,hotspots,cnv_table" doc:"Needed only for the hotspot VCF. cnv_table refuses what is not a CSV of copy-number calls"`
}

var (
	vcfName   = regexp.MustCompile(`(?i)\.g?vcf\.gz$`)
	fastqName = regexp.MustCompile(`(?i)\.(fastq|fq)\.gz$`)
	tableName = regexp.MustCompile(`(?i)\.(csv|tsv|cns|json)(\.gz)?$`)
	csvName   = regexp.MustCompile(`(?i)\.csv(\.gz)?$`)
)

// Admit returns a file's role in an upload, or why its name or size rules it out.
func (s *Service) Admit(ctx context.Context, upload Upload, file NewObject) (Role, error) {
	gates, err := site.LoadGates(ctx, s.DB.Conn)
	if err != nil {
		return "", err
	}
	role, limit, name := RoleCalls, gates.MaxVCFSize, file.FileName
	switch reads := upload.AnalysisType.FromReads(); {
	case file.Role == RoleCNVTable && !csvName.MatchString(name):
		return "", problem.Invalid("cnv_file_extension_error", "The CNV file must be a CSV file.")
	case file.Role == RoleCNVTable, file.Role == RoleHotspots && vcfName.MatchString(name):
		role = file.Role
	case file.Role != RoleHotspots && reads && fastqName.MatchString(name):
		role, limit = RoleReads, maxFASTQSize
	case file.Role != RoleHotspots && reads && !csvName.MatchString(name):
		return "", problem.Invalid("fastq_extension_error", "The name of a file of reads must end in .fastq.gz or .fq.gz.")
	case !vcfName.MatchString(name) && (file.Role == RoleHotspots || !tableName.MatchString(name)):
		return "", problem.Invalid("vcf_extension_error", "The file's name must end in .vcf.gz.")
	}
	if gibibytes := fmt.Sprintf("%.3g", float64(limit)/(1<<30)); file.Size > limit {
		return "", problem.Invalid("file_size_error", "The file is larger than the limit of %s GiB.", gibibytes).With("limit", gibibytes)
	} else if file.Size == 0 {
		return "", problem.Invalid("vcf_empty_error", "The file is empty.")
	}
	return role, s.room(file.Size)
}

// AddObject starts a file's transfer.
func (s *Service) AddObject(ctx context.Context, caller identity.Caller, file NewObject) (*StorageObject, error) {
	upload, err := Get(ctx, s.DB.Conn, caller, file.UploadID)
	if err != nil {
		return nil, err
	}
	if _, err := site.Admit(ctx, s.DB.Conn, upload.SiteID, upload.ProviderSlug, upload.AnalysisType.IsSomatic()); err != nil {
		return nil, err
	}
	if file.Role, err = s.Admit(ctx, upload, file); err != nil {
		return nil, err
	}
	key := fmt.Sprintf("calls/%d/%s", caller.SiteID, database.NewHash())
	multipartID, err := s.Blobs.BeginParts(ctx, key)
	if err != nil {
		return nil, err
	}
	var id int64
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		id, err = insertObject(ctx, tx, caller, file, key, multipartID)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, s.Blobs.DropParts(context.WithoutCancel(ctx), multipartID))
	}
	return s.object(ctx, caller, id)
}

func insertObject(ctx context.Context, tx *database.Tx, caller identity.Caller, file NewObject, key, multipartID string) (int64, error) {
	if err := touch(ctx, tx.Conn, file.UploadID); err != nil {
		return 0, err
	}
	var held int
	if err := tx.Get(ctx, &held, `SELECT count(*) FROM storage_objects WHERE upload_id = ?`, file.UploadID); err != nil {
		return 0, err
	} else if held >= maxFiles {
		return 0, problem.Invalid("too_many_files_error", "An upload holds at most %d files.", maxFiles).With("limit", maxFiles)
	}
	id, err := tx.Insert(ctx, `
		INSERT INTO storage_objects (site_id, upload_id, file_name, role, size, part_size, blob_key, multipart_id, signing_key, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		caller.SiteID, file.UploadID, file.FileName, file.Role, file.Size, PartSize*(1+(file.Size-1)/(PartSize*maxParts)),
		key, multipartID, rand.Text(), database.Now())
	if database.IsDuplicate(err) {
		return 0, problem.Invalid("same_file_name_error", "This upload already has a file with that name.")
	} else if err != nil {
		return 0, err
	}
	return id, errors.Join(
		tx.Exec(ctx, `DELETE FROM refused_files WHERE upload_id = ? AND file_name = ?`, file.UploadID, file.FileName),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "storage_object", ID: id, Action: "created"}),
	)
}
