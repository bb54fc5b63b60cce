// Package pack encodes records as a plain sequence of values. Stored formats only ever add values at the end of a
// record, and a reader that runs past the end sees zero values, so older records stay readable.
package pack

import (
	"encoding/binary"
	"math"
)

// Int appends a whole number.
func Int(dst []byte, n int) []byte { return binary.AppendVarint(dst, int64(n)) }

// Bool appends a truth value.
func Bool(dst []byte, b bool) []byte {
	if b {
		return Int(dst, 1)
	}
	return Int(dst, 0)
}

// Float appends a number without loss.
func Float(dst []byte, f float64) []byte {
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
}

// Text appends a string or bytes with their length.
func Text[T string | []byte](dst []byte, text T) []byte { return append(Int(dst, len(text)), text...) }

// Texts appends a list of strings.
func Texts[T ~string](dst []byte, texts []T) []byte {
	dst = Int(dst, len(texts))
	for _, text := range texts {
		dst = Text(dst, string(text))
	}
	return dst
}

// Reader takes values from a record in the order they were appended.
type Reader []byte

// Int takes a whole number.
func (r *Reader) Int() int {
	n, size := binary.Varint(*r)
	if size <= 0 {
		*r = nil
		return 0
	}
	*r = (*r)[size:]
	return int(n)
}

// Bool takes a truth value.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// Float takes a number.
func (r *Reader) Float() float64 {
	if len(*r) < 8 {
		return 0
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(r.take(8)))
}

// Bytes takes bytes, which share the record's memory.
func (r *Reader) Bytes() []byte { return r.take(r.Int()) }

// Text takes a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Texts takes a list of strings.
func (r *Reader) Texts() []string {
	var texts []string
	for n := r.Int(); n > 0 && len(*r) > 0; n-- {
		texts = append(texts, r.Text())
	}
	return texts
}

func (r *Reader) take(n int) []byte {
	n = max(0, min(n, len(*r)))
	taken := (*r)[:n]
	*r = (*r)[n:]
	return taken
}
