package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/minio/minio-go/v7"

	"github.com/variantry/variantry/internal/platform/outage"
)

// Object reads one version of an object in a bucket. It goes on from where a connection broke, and never lets a broken
// connection pass for the end of the file, which readers would refuse as cut short.
type Object struct {
	Size int64
	ETag string

	from func(offset int64) (io.ReadCloser, error)
	body io.ReadCloser
	at   int64
}

// OpenObject opens an object until ctx ends.
func OpenObject(ctx context.Context, core *minio.Core, bucket, key string) (*Object, error) {
	info, err := core.StatObject(ctx, bucket, key, minio.StatObjectOptions{})
	if err != nil {
		return nil, err
	}
	return &Object{Size: info.Size, ETag: info.ETag, from: func(offset int64) (io.ReadCloser, error) {
		var options minio.GetObjectOptions
		if err := errors.Join(options.SetMatchETag(info.ETag), options.SetRange(offset, info.Size-1)); err != nil {
			return nil, err
		}
		body, _, _, err := core.GetObject(ctx, bucket, key, options)
		return body, err
	}}, nil
}

func (o *Object) Read(p []byte) (n int, err error) {
	if o.at >= o.Size {
		return 0, io.EOF
	}
	for range 3 {
		if o.body == nil {
			if o.body, err = o.from(o.at); err != nil {
				o.body = nil
				break
			}
		}
		n, err = o.body.Read(p)
		if o.at += int64(n); err != nil {
			_ = o.Close()
		}
		if n > 0 || err == nil {
			return n, nil
		}
	}
	if status := minio.ToErrorResponse(err).StatusCode; status > 0 && status < http.StatusInternalServerError {
		return 0, fmt.Errorf("reading from the object store: %w", err)
	}
	return 0, fmt.Errorf("reading from the object store: %w: %s", outage.ErrInterrupted, err.Error())
}

// Seek implements io.Seeker.
func (o *Object) Seek(offset int64, whence int) (int64, error) {
	if offset += map[int]int64{io.SeekCurrent: o.at, io.SeekEnd: o.Size}[whence]; offset < 0 {
		return o.at, errors.New("seeking before the start of an object")
	}
	o.at = offset
	return offset, o.Close()
}

// Close ends the connection, if there is one.
func (o *Object) Close() (err error) {
	if o.body != nil {
		err, o.body = o.body.Close(), nil
	}
	return err
}
