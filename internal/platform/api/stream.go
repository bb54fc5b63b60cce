package api

import (
	"bufio"
	"errors"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/variantry/variantry/internal/platform/problem"
)

// Stream is a file that is sent as it is written.
type Stream = huma.StreamResponse

// NewStream answers with what write writes. A failure before the first 64 KiB are sent is answered as usual. A later one
// breaks the connection, so that nobody takes a part of the file for the whole.
func (a *API) NewStream(name, mediaType string, write func(io.Writer) error) *Stream {
	return &Stream{Body: func(ctx huma.Context) {
		_, response := humago.Unwrap(ctx)
		file := &attachment{response: response, name: name, mediaType: mediaType}
		out := bufio.NewWriterSize(file, 64<<10)
		err := write(out)
		if err == nil {
			err = out.Flush()
		}
		refusal, expected := errors.AsType[*problem.Problem](err)
		if err != nil && !expected && ctx.Context().Err() == nil {
			a.logger.ErrorContext(ctx.Context(), "request failed", "route", ctx.Operation().OperationID, "error", err)
		}
		switch {
		case err == nil:
		case file.started:
			panic(http.ErrAbortHandler)
		case expected:
			WriteProblem(response, refusal)
		default:
			WriteProblem(response, Failure(err))
		}
	}}
}

// NewFile answers with a file that never changes, or with the range of it that is asked for, and then closes it.
func NewFile(name, version string, file io.ReadSeekCloser) *Stream {
	return &Stream{Body: func(ctx huma.Context) {
		request, response := humago.Unwrap(ctx)
		ServeFile(response, request, name, version, file)
	}}
}

// ServeFile is NewFile outside a route.
func ServeFile(response http.ResponseWriter, request *http.Request, name, version string, file io.ReadSeekCloser) {
	defer func() { _ = file.Close() }()
	response.Header().Set("Content-Type", "application/octet-stream")
	response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	response.Header().Set("ETag", `"`+version+`"`)
	http.ServeContent(response, request, "", time.Time{}, file)
}

type attachment struct {
	response        http.ResponseWriter
	name, mediaType string
	started         bool
}

func (a *attachment) Write(p []byte) (int, error) {
	if !a.started {
		a.started = true
		a.response.Header().Set("Content-Type", a.mediaType)
		a.response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.name}))
	}
	return a.response.Write(p)
}
