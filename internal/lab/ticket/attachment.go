package ticket

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"unicode"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

const (
	// AttachmentLimit is the size that an attachment must stay under: 100 MB as Windows counts them, which is the larger reading.
	AttachmentLimit = 100 << 20
	mostAttachments = 10
	longestName     = 200
)

// Attachment is a file of a message.
type Attachment struct {
	ID     int64  `json:"id"`
	Name   string `json:"file_name" db:"file_name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`

	MessageID int64  `json:"-" db:"message_id"`
	BlobKey   string `json:"-" db:"blob_key"`
}

const selectAttachment = `
	SELECT f.id, f.file_name, f.size, f.sha256, f.message_id, f.blob_key FROM ticket_attachments f JOIN ticket_messages m ON m.id = f.message_id`

// fileName drops a name's folders and its invisible characters, which could disguise its ending. A long name keeps that ending.
func fileName(sent string) string {
	name := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return -1
		}
		return r
	}, strings.TrimSpace(sent[strings.LastIndexAny(sent, `/\`)+1:])))
	return cmp.Or(string(name[max(len(name)-longestName, 0):]), "attachment")
}

func (s *Service) store(ctx context.Context, part *multipart.Part) (file Attachment, err error) {
	file = Attachment{Name: fileName(part.FileName()), BlobKey: "tickets/" + database.NewHash()}
	file.SHA256, err = s.Blobs.Put(ctx, file.BlobKey, func(out io.Writer) (err error) {
		switch file.Size, err = io.Copy(out, io.LimitReader(part, AttachmentLimit)); {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errMalformed
		case file.Size == AttachmentLimit:
			return problem.New(http.StatusRequestEntityTooLarge, "attachment_size_error", "An attachment must be under 100 MB, and %s is not.", file.Name).With("file", file.Name)
		}
		return err
	})
	return file, err
}

// Download serves an attachment as a file to save, whatever it holds.
func (s *Service) Download(ctx context.Context, caller identity.Caller, id int64) (*api.Stream, error) {
	var file Attachment
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := tx.Find(ctx, "attachment", &file, selectAttachment+` JOIN tickets t ON t.id = m.ticket_id WHERE `+visible+` AND f.id = ?`, seenBy(caller, id)...); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "ticket_attachment", ID: id, Action: "downloaded"})
	})
	if err != nil {
		return nil, err
	}
	content, err := s.Blobs.Open(ctx, file.BlobKey)
	if err != nil {
		return nil, err
	}
	return api.NewFile(file.Name, file.SHA256, content), nil
}
