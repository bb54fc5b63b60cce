package blob

import (
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/variantry/variantry/internal/platform/outage"
)

// S3 is a Store in a bucket. Clients send parts straight to it. The id of a transfer is its key, a space and the
// store's own id.
type S3 struct {
	core                    *minio.Core
	bucket, origin, tempDir string
	cache                   *cache
}

// NewS3 opens a bucket that exists. LocalPath keeps copies in cacheDir, up to cacheSize bytes beyond those in use.
func NewS3(ctx context.Context, bucket Bucket, cacheDir, tempDir string, cacheSize int64) (*S3, error) {
	core, err := bucket.Client()
	if err != nil {
		return nil, err
	}
	if found, err := core.BucketExists(ctx, bucket.Name); err != nil {
		return nil, fmt.Errorf("reaching the bucket %s: %w", bucket.Name, err)
	} else if !found {
		return nil, fmt.Errorf("there is no bucket %s at %s", bucket.Name, bucket.Endpoint)
	}
	// Some stores have a host for each bucket, which only a signed address shows.
	address, err := core.Presign(ctx, http.MethodPut, bucket.Name, "origin", time.Minute, nil)
	if err != nil {
		return nil, err
	}
	s := &S3{core: core, bucket: bucket.Name, origin: address.Scheme + "://" + address.Host, tempDir: tempDir}
	s.cache, err = newCache(cacheDir, tempDir, cacheSize)
	return s, err
}

// Origin returns the scheme and host of the parts' addresses.
func (s *S3) Origin() string { return s.origin }

// spool lets send read what fill wrote, so that nothing is sent unless fill succeeds, and nothing is held in memory.
func (s *S3) spool(sum hash.Hash, fill func(io.Writer) error, send func(*io.SectionReader) error) error {
	file, err := os.CreateTemp(s.tempDir, ".spool-*")
	if err != nil {
		return err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	if err := fill(io.MultiWriter(file, sum)); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	return send(io.NewSectionReader(file, 0, size))
}

// Put implements Store.
func (s *S3) Put(ctx context.Context, key string, fill func(io.Writer) error) (string, error) {
	sum := sha256.New()
	err := s.spool(sum, fill, func(content *io.SectionReader) error {
		_, err := s.core.Client.PutObject(ctx, s.bucket, key, content, content.Size(), minio.PutObjectOptions{SendContentMd5: true})
		return marked(err)
	})
	s.forget(key)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// Open implements Store.
func (s *S3) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	object, err := OpenObject(ctx, s.core, s.bucket, key)
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", key, marked(err))
	}
	return object, nil
}

// LocalPath implements Store.
func (s *S3) LocalPath(ctx context.Context, key string) (string, func(), error) {
	return s.cache.hold(key, func(out io.Writer) error { return s.copy(ctx, out, key) })
}

func (s *S3) copy(ctx context.Context, out io.Writer, key string) error {
	content, err := s.Open(ctx, key)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, content.Close())
}

// LocalRoot implements Store.
func (s *S3) LocalRoot() string { return s.cache.dir }

func (s *S3) forget(key string) { s.cache.forget(func(held string) bool { return held == key }) }

// DropCopies removes every local copy, each as soon as nobody reads it.
func (s *S3) DropCopies() { s.cache.forget(func(string) bool { return true }) }

// Delete implements Store.
func (s *S3) Delete(ctx context.Context, key string) error {
	s.forget(key)
	return s.core.RemoveObject(ctx, s.bucket, key, minio.RemoveObjectOptions{})
}

// Walk implements Store.
func (s *S3) Walk(ctx context.Context, visit func(Info) error) error {
	for object := range s.core.ListObjectsIter(ctx, s.bucket, minio.ListObjectsOptions{Recursive: true}) {
		if object.Err != nil {
			return object.Err
		} else if strings.HasSuffix(object.Key, "/") {
			continue
		} else if err := visit(Info{object.Key, object.Size, object.LastModified}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// marked says that a request broke off, in whatever way.
func marked(err error) error {
	if _, ofTransport := errors.AsType[*url.Error](err); ofTransport && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("%w: %s", outage.ErrInterrupted, err.Error())
	}
	return err
}

// BeginParts implements Store.
func (s *S3) BeginParts(ctx context.Context, key string) (string, error) {
	id, err := s.core.NewMultipartUpload(ctx, s.bucket, key, minio.PutObjectOptions{})
	return key + " " + id, err
}

// PutPart implements Store.
func (s *S3) PutPart(ctx context.Context, id string, number int, fill func(io.Writer) error) error {
	key, transfer, _ := strings.Cut(id, " ")
	sum := md5.New()
	return s.spool(sum, fill, func(content *io.SectionReader) error {
		_, err := s.core.PutObjectPart(ctx, s.bucket, key, transfer, number, content, content.Size(),
			minio.PutObjectPartOptions{Md5Base64: base64.StdEncoding.EncodeToString(sum.Sum(nil))})
		return err
	})
}

// PartAddress implements Store.
func (s *S3) PartAddress(ctx context.Context, id string, number int, lifetime time.Duration) (string, error) {
	key, transfer, _ := strings.Cut(id, " ")
	address, err := s.core.Presign(ctx, http.MethodPut, s.bucket, key, lifetime, url.Values{"uploadId": {transfer}, "partNumber": {strconv.Itoa(number)}})
	if err != nil {
		return "", err
	}
	return address.String(), nil
}

func isEnded(err error) bool { return minio.ToErrorResponse(err).Code == minio.NoSuchUpload }

// etags returns nothing for a transfer that has ended.
func (s *S3) etags(ctx context.Context, id string) (map[int]string, error) {
	key, transfer, ours := strings.Cut(id, " ")
	etags := map[int]string{}
	for page := (minio.ListObjectPartsResult{IsTruncated: ours}); page.IsTruncated; {
		var err error
		if page, err = s.core.ListObjectParts(ctx, s.bucket, key, transfer, page.NextPartNumberMarker, 1000); err != nil && !isEnded(err) {
			return nil, err
		}
		for _, part := range page.ObjectParts {
			etags[part.PartNumber] = strings.ToLower(strings.Trim(part.ETag, `"`))
		}
	}
	return etags, nil
}

// Parts implements Store.
func (s *S3) Parts(ctx context.Context, id string) ([]int, error) {
	etags, err := s.etags(ctx, id)
	numbers := []int{}
	for number := range etags {
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	return numbers, err
}

// JoinParts implements Store. It reads the joined file back, because the store knows no checksum of the whole.
func (s *S3) JoinParts(ctx context.Context, key, id string, md5s []string) (string, error) {
	_, err := s.core.StatObject(ctx, s.bucket, key, minio.StatObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		err = s.complete(ctx, key, id, md5s)
	}
	sum := sha256.New()
	if err == nil {
		err = s.copy(ctx, sum, key)
	}
	return hex.EncodeToString(sum.Sum(nil)), marked(err)
}

func (s *S3) complete(ctx context.Context, key, id string, md5s []string) error {
	etags, err := s.etags(ctx, id)
	if err != nil {
		return err
	}
	parts := make([]minio.CompletePart, len(md5s))
	for i, expected := range md5s {
		if parts[i] = (minio.CompletePart{PartNumber: i + 1, ETag: expected}); expected == "" || etags[i+1] != expected {
			return PartMismatchError(i + 1)
		}
	}
	_, transfer, _ := strings.Cut(id, " ")
	_, err = s.core.CompleteMultipartUpload(ctx, s.bucket, key, transfer, parts, minio.PutObjectOptions{})
	return err
}

// DropParts implements Store.
func (s *S3) DropParts(ctx context.Context, id string) error {
	key, transfer, ours := strings.Cut(id, " ")
	if !ours { // begun in the data folder, before the files were moved
		return nil
	}
	if err := s.core.AbortMultipartUpload(ctx, s.bucket, key, transfer); !isEnded(err) {
		return err
	}
	return nil
}
