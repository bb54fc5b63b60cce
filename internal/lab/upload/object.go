package upload

import (
	"bytes"
	"context"
	"crypto/md5"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// PartSize is the size of every part but a file's last. MaxFileSize keeps a file within the 10,000 parts that S3 allows.
const (
	PartSize    = 8 << 20
	MaxFileSize = 64 << 30
)

// StorageObject is one uploaded file.
type StorageObject struct {
	ID            int64   `json:"id"`
	UploadID      int64   `json:"upload_id" db:"upload_id"`
	FileName      string  `json:"file_name" db:"file_name"`
	Size          int64   `json:"size"`
	PartSize      int64   `json:"part_size" db:"part_size" doc:"The size of every part but the last"`
	PartCount     int     `json:"part_count" db:"-"`
	ReceivedParts []int   `json:"received_parts" db:"-" doc:"The parts that are waiting to be joined"`
	SHA256        *string `json:"sha256" doc:"Set once the file is complete"`

	BlobKey     string `json:"-" db:"blob_key"`
	MultipartID string `json:"-" db:"multipart_id"`
	SigningKey  string `json:"-" db:"signing_key"`
}

const selectObject = `
	SELECT id, upload_id, file_name, size, part_size, sha256, blob_key, multipart_id, signing_key FROM storage_objects`

func (o *StorageObject) partCount() int { return int((o.Size + o.PartSize - 1) / o.PartSize) }

// NewObject announces a file.
type NewObject struct {
	UploadID int64  `json:"upload_id"`
	FileName string `json:"file_name" maxLength:"255" pattern:"^[^\\x00-\\x1f]+$"`
	Size     int64  `json:"size" minimum:"0" doc:"In bytes"`
}

// AddObject starts a file's transfer.
func (s *Service) AddObject(ctx context.Context, caller identity.Caller, file NewObject) (*StorageObject, error) {
	if _, err := Get(ctx, s.DB.Conn, caller, file.UploadID); err != nil {
		return nil, err
	}
	switch name := strings.ToLower(file.FileName); {
	case !strings.HasSuffix(name, ".vcf.gz") && !strings.HasSuffix(name, ".gvcf.gz"):
		return nil, problem.Invalid("vcf_extension_error", "The file's name must end in .vcf.gz.")
	case file.Size == 0:
		return nil, problem.Invalid("vcf_empty_error", "The file is empty.")
	case file.Size > MaxFileSize:
		return nil, problem.Invalid("file_size_error", "The file is larger than the limit of %d GiB.", MaxFileSize>>30).With("limit", MaxFileSize>>30)
	}
	key := fmt.Sprintf("calls/%d/%s.vcf.gz", caller.SiteID, database.NewHash())
	multipartID, err := s.Blobs.BeginParts(ctx, key)
	if err != nil {
		return nil, err
	}
	var id int64
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		id, err = tx.Insert(ctx, `
			INSERT INTO storage_objects (site_id, upload_id, file_name, size, part_size, blob_key, multipart_id, signing_key, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			caller.SiteID, file.UploadID, file.FileName, file.Size, PartSize, key, multipartID, rand.Text(), database.Now())
		if database.IsDuplicate(err) {
			return problem.Invalid("same_file_name_error", "This upload already has a file with that name.")
		} else if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "storage_object", ID: id, Action: "created"})
	})
	if err != nil {
		return nil, errors.Join(err, s.Blobs.DropParts(ctx, multipartID))
	}
	return s.Object(ctx, caller, id)
}

// Object returns a file with the parts that have arrived.
func (s *Service) Object(ctx context.Context, caller identity.Caller, id int64) (*StorageObject, error) {
	object := &StorageObject{}
	err := s.DB.Find(ctx, "storage object", object, selectObject+` WHERE id = ? AND site_id IN (?)`, id, caller.Sites())
	if err != nil {
		return nil, err
	}
	object.PartCount = object.partCount()
	object.ReceivedParts, err = s.Blobs.Parts(ctx, object.MultipartID)
	return object, err
}

// SentPart names a part by the ETag that its PUT answered.
type SentPart struct {
	PartNumber int    `json:"part_number"`
	ETag       string `json:"etag"`
}

// Complete joins a file's parts. Asking again does no harm.
func (s *Service) Complete(ctx context.Context, caller identity.Caller, id int64, parts []SentPart) (*StorageObject, error) {
	object, err := s.Object(ctx, caller, id)
	if err != nil || object.SHA256 != nil {
		return object, err
	}
	md5s := make([]string, object.PartCount)
	for _, part := range parts {
		if err := object.checkPartNumber(part.PartNumber); err != nil {
			return nil, err
		}
		md5s[part.PartNumber-1] = strings.ToLower(strings.Trim(part.ETag, `"`))
	}
	sum, err := s.Blobs.JoinParts(ctx, object.BlobKey, object.MultipartID, md5s)
	if errors.Is(err, blob.ErrPartMismatch) {
		return nil, problem.Invalid("incomplete_upload_error", "The file is not complete: %v.", err)
	} else if err != nil {
		return nil, err
	}
	var stillThere bool
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		if stillThere, err = tx.Change(ctx, `UPDATE storage_objects SET sha256 = ? WHERE id = ?`, sum, id); err != nil || !stillThere {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "storage_object", ID: id, Action: "completed"})
	})
	if err == nil && !stillThere { // cancelled meanwhile
		err = s.Blobs.Delete(ctx, object.BlobKey)
	}
	if err == nil {
		err = s.Blobs.DropParts(ctx, object.MultipartID)
	}
	if err != nil {
		return nil, err
	}
	return s.Object(ctx, caller, id)
}

// Cancel removes a file and all that has arrived of it, unless an analysis rests on it.
func (s *Service) Cancel(ctx context.Context, caller identity.Caller, id int64) error {
	object, err := s.Object(ctx, caller, id)
	if err != nil {
		return err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := tx.Exec(ctx, `DELETE FROM sequences WHERE storage_object_id = ? AND NOT claimed`, id); err != nil {
			return err
		}
		removed, err := tx.Change(ctx, `
			DELETE FROM storage_objects WHERE id = ? AND NOT EXISTS (SELECT 1 FROM sequences WHERE storage_object_id = ?)`, id, id)
		if err != nil {
			return err
		}
		if !removed {
			return problem.Conflict("file_in_use_error", "An analysis was made from this file, so it is kept.")
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "storage_object", ID: id, Action: "removed"})
	})
	if err != nil {
		return err
	}
	return errors.Join(s.Blobs.DropParts(ctx, object.MultipartID), s.Blobs.Delete(ctx, object.BlobKey))
}

// Store takes a file that the program holds in memory through the same steps as one that is sent.
func (s *Service) Store(ctx context.Context, caller identity.Caller, uploadID int64, name string, content []byte) (*StorageObject, error) {
	object, err := s.AddObject(ctx, caller, NewObject{uploadID, name, int64(len(content))})
	if err != nil {
		return nil, err
	}
	var sent []SentPart
	for part := range slices.Chunk(content, PartSize) {
		sum := md5.Sum(part)
		etag, err := s.storePart(ctx, object, len(sent)+1, sum[:], bytes.NewReader(part))
		if err != nil {
			return nil, err
		}
		sent = append(sent, SentPart{len(sent) + 1, etag})
	}
	return s.Complete(ctx, caller, object.ID, sent)
}
