// Package blob is the file store. A file is whole and durable before its key is returned, and never changes.
package blob

import (
	"context"
	"fmt"
	"io"
	"time"
)

// PartMismatchError is the number of a part that is missing, or is not the one that the sender names.
type PartMismatchError int

func (number PartMismatchError) Error() string {
	return fmt.Sprintf("part %d is missing or has another checksum", int(number))
}

// Info describes a stored file.
type Info struct {
	Key      string
	Size     int64
	Modified time.Time
}

// Store keeps files under keys such as "calls/3f9a.vcf.gz". Keys are made by the program, never by users.
type Store interface {
	// Put stores what fill writes and returns its SHA-256. If fill fails, nothing is stored.
	Put(ctx context.Context, key string, fill func(io.Writer) error) (sha256 string, err error)
	// Open fails with fs.ErrNotExist if there is no such file.
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	// LocalPath returns a path below LocalRoot at which the file can be read until release is called.
	LocalPath(ctx context.Context, key string) (path string, release func(), err error)
	LocalRoot() string
	// Delete removes a file if it is there.
	Delete(ctx context.Context, key string) error
	// Walk visits every file.
	Walk(ctx context.Context, visit func(Info) error) error

	// BeginParts starts a file that arrives in numbered parts, and returns the id of that transfer.
	BeginParts(ctx context.Context, key string) (id string, err error)
	// PutPart stores or replaces a part. If fill fails, nothing is stored.
	PutPart(ctx context.Context, id string, number int, fill func(io.Writer) error) error
	// PartAddress returns where a client can PUT a part without the server, or "" if the store has no such place.
	PartAddress(ctx context.Context, id string, number int, lifetime time.Duration) (string, error)
	// Parts returns the numbers of the stored parts, in order.
	Parts(ctx context.Context, id string) ([]int, error)
	// JoinParts makes the file from parts 1 to len(md5s), which must have those hexadecimal checksums. It can be
	// repeated until DropParts.
	JoinParts(ctx context.Context, key, id string, md5s []string) (sha256 string, err error)
	// DropParts ends a transfer and frees its parts.
	DropParts(ctx context.Context, id string) error
}
