package api

import (
	"mime"
)

// None is the input of a route without parameters, and the output of one without a body.
type None struct{}

// Body is an input or an output that is a JSON body alone.
type Body[T any] struct{ Body T }

// Reply wraps a value and its error as a handler's result.
func Reply[T any](value T, err error) (*Body[T], error) { return &Body[T]{value}, err }

// Paging chooses a page of a list.
type Paging struct {
	Page     int `query:"page" minimum:"1" maximum:"10000000" default:"1"`
	PageSize int `query:"pagesize" minimum:"1" maximum:"500" default:"15"`
}

// Offset returns the number of rows before the page.
func (p Paging) Offset() int { return (p.Page - 1) * p.PageSize }

// List is one page of a list.
type List[T any] struct {
	Count   int `json:"count" doc:"The number of rows on all pages"`
	Results []T `json:"results"`
}

// Download is a file that the browser saves.
type Download struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// NewDownload encodes the name, which may hold users' text.
func NewDownload(name, mediaType string, content []byte) *Download {
	return &Download{mediaType, mime.FormatMediaType("attachment", map[string]string{"filename": name}), content}
}
