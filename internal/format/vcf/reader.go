// Package vcf reads the Variant Call Format, versions 4.0 to 4.5 (https://samtools.github.io/hts-specs/).
//
// It is strict about whatever could give a wrong variant, and lenient about what real callers get wrong without harm,
// such as undeclared keys and contigs. Fields are parsed only when asked for.
package vcf

import (
	"bytes"
	"errors"
	"io"

	"github.com/variantry/variantry/internal/format/lines"
)

// Reader reads a file's records in order.
type Reader struct {
	Header *Header
	in     *lines.Reader
	record Record
}

// NewReader reads the header from uncompressed text. Its errors, and those of Next, are of type *Error.
func NewReader(text io.Reader) (*Reader, error) {
	in := lines.NewReader(text)
	header, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	return &Reader{Header: header, in: in}, nil
}

// Next returns the next record, valid until the following call, or io.EOF.
func (r *Reader) Next() (*Record, error) {
	for {
		line, err := r.in.Next()
		if errors.Is(err, io.EOF) {
			return nil, io.EOF
		}
		if err != nil {
			return nil, &Error{Line: r.in.Number(), Cause: err}
		}
		if len(line) > 0 {
			return r.parse(line)
		}
	}
}

func (r *Reader) parse(line []byte) (*Record, error) {
	record := &r.record
	record.Line, record.Unterminated, record.columns = r.in.Number(), r.in.Unterminated(), record.columns[:0]
	for more := true; more && len(record.columns) < r.Header.columns; {
		var column []byte
		column, line, more = cutByte(line, '\t')
		record.columns = append(record.columns, column)
	}
	needed := r.Header.columns
	if len(r.Header.Samples) == 0 {
		needed = columnInfo + 1
	}
	short := len(record.columns) < needed
	switch {
	case record.Unterminated && (short || record.stopsMidway()):
		return nil, &Error{Line: record.Line, Cause: ErrLastLineCut}
	case short || len(bytes.Trim(line, "\t")) > 0:
		return nil, &Error{Line: record.Line, Cause: ErrColumnCount}
	}
	position, ok := parseCount(record.columns[columnPos])
	if !ok {
		return nil, record.Invalid("POS", record.columns[columnPos])
	}
	record.Position = position
	return record, nil
}

// stopsMidway reports whether a record that has all its columns ends where a whole one would hardly end. It is asked only
// of a last line with no line end, which some callers and editors write.
func (r *Record) stopsMidway() bool {
	last := r.columns[len(r.columns)-1]
	if len(last) == 0 || bytes.IndexByte([]byte(",/|="), last[len(last)-1]) >= 0 {
		return true
	}
	return len(r.columns) > columnFirstSample && len(bytes.Trim(last, "./|")) > 0 &&
		bytes.Count(bytes.TrimRight(last, ":"), []byte(":")) < bytes.Count(r.columns[columnFormat], []byte(":"))
}

func cutByte(text []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.IndexByte(text, separator); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, nil, false
}

// parseCount reads a whole number that is not negative and fits VCF's 32-bit integers.
func parseCount(text []byte) (int, bool) {
	text = bytes.TrimPrefix(text, []byte("+"))
	n := 0
	for _, digit := range text {
		if n = n*10 + int(digit-'0'); digit < '0' || digit > '9' || n >= 1<<31 {
			return 0, false
		}
	}
	return n, len(text) > 0
}
