// Package lines splits text into numbered lines. Unlike bufio.Scanner it never hands out the half line that comes
// before a read error, so a damaged file cannot yield a shortened record.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxLength is the longest line that is read, in bytes.
const MaxLength = 64 << 20

// ErrTooLong means that a line is longer than MaxLength.
var ErrTooLong = fmt.Errorf("the line is longer than %d MiB", MaxLength>>20)

// Reader reads lines that end in LF or CRLF, after an optional UTF-8 byte-order mark.
type Reader struct {
	in     *bufio.Reader
	long   []byte
	number int
	open   bool
}

// NewReader returns a reader at the first line.
func NewReader(text io.Reader) *Reader { return &Reader{in: bufio.NewReaderSize(text, 1<<18)} }

// Number returns the number of the line last asked for, from 1.
func (r *Reader) Number() int { return r.number }

// Unterminated reports whether the last line read had no line end.
func (r *Reader) Unterminated() bool { return r.open }

// Next returns the next line without its end, valid until the next call, or io.EOF.
func (r *Reader) Next() ([]byte, error) {
	r.number++
	line, err := r.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		r.long = append(r.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = r.in.ReadSlice('\n')
			if r.long = append(r.long, line...); len(r.long) > MaxLength {
				return nil, ErrTooLong
			}
		}
		line = r.long
	}
	if r.open = errors.Is(err, io.EOF) && len(line) > 0; err != nil && !r.open {
		return nil, err
	}
	if r.number == 1 {
		line = bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))
	}
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line, nil
}

// Each calls visit for every line that is not empty, and puts the line's number in front of any error.
func Each(text io.Reader, visit func(line []byte) error) error {
	reader := NewReader(text)
	for {
		line, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && len(line) > 0 {
			err = visit(line)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", reader.Number(), err)
		}
	}
}
