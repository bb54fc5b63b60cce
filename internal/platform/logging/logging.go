// Package logging makes the operator's log, in which each line of a request carries that request's id.
package logging

import (
	"context"
	"errors"
	"io"
	"log/slog"
)

// New returns a log in the format text or json.
func New(out io.Writer, format, level string) (*slog.Logger, error) {
	var least slog.Level
	if least.UnmarshalText([]byte(level)) != nil {
		return nil, errors.New("--log-level: use debug, info, warn or error")
	}
	options := &slog.HandlerOptions{Level: least}
	switch format {
	case "text":
		return slog.New(withRequest{slog.NewTextHandler(out, options)}), nil
	case "json":
		return slog.New(withRequest{slog.NewJSONHandler(out, options)}), nil
	}
	return nil, errors.New("--log-format: use text or json")
}

type requestKey struct{}

// WithRequestID returns the context of a request.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

type withRequest struct{ slog.Handler }

func (h withRequest) Handle(ctx context.Context, line slog.Record) error {
	if id, inRequest := ctx.Value(requestKey{}).(string); inRequest {
		line.AddAttrs(slog.String("request_id", id))
	}
	return h.Handler.Handle(ctx, line)
}

func (h withRequest) WithAttrs(attrs []slog.Attr) slog.Handler {
	return withRequest{h.Handler.WithAttrs(attrs)}
}
