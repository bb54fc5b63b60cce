package database

import (
	"crypto/rand"
	"database/sql/driver"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Time is a moment, stored as milliseconds since 1970 and sent as RFC 3339 in UTC.
type Time struct{ time.Time }

// Now returns the present, to the millisecond.
func Now() Time { return Time{time.Now().UTC().Truncate(time.Millisecond)} }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) { return t.UnixMilli(), nil }

// Scan implements sql.Scanner.
func (t *Time) Scan(source any) error {
	milliseconds, ok := source.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as an integer, not as %T", source)
	}
	t.Time = time.UnixMilli(milliseconds).UTC()
	return nil
}

// JSON stores a value as JSON text. NULL reads as the zero value.
type JSON[T any] struct{ V T }

// AsJSON wraps a value for storing.
func AsJSON[T any](value T) JSON[T] { return JSON[T]{value} }

// Value implements driver.Valuer.
func (j JSON[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(j.V)
	return string(text), err
}

// Scan implements sql.Scanner.
func (j *JSON[T]) Scan(source any) error {
	switch text := source.(type) {
	case nil:
		return nil
	case string:
		return json.Unmarshal([]byte(text), &j.V)
	}
	return fmt.Errorf("JSON is stored as text, not as %T", source)
}

// Fold returns the form of a name in which letter case and Unicode spelling make no difference.
func Fold(text string) string { return norm.NFC.String(cases.Fold().String(strings.TrimSpace(text))) }

// Searchable is Fold for searching, in which the Turkish İ, I, ı and i are also one letter. Names that differ in them
// remain different names.
func Searchable(text string) string { return plainI.Replace(Fold(text)) }

var plainI = strings.NewReplacer("ı", "i", "i\u0307", "i")

// Like returns the condition that a column of folded text matches one argument, a pattern from Containing.
func Like(column string) string {
	return "replace(replace(" + column + ", 'ı', 'i'), 'i\u0307', 'i') LIKE ? ESCAPE '\\'"
}

// Containing returns the pattern for Like that finds text anywhere.
func Containing(text string) string {
	return "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`, "\x00", "").Replace(Searchable(text)) + "%"
}

// NewHash returns a random public identifier.
func NewHash() string {
	var random [12]byte
	_, _ = rand.Read(random[:]) // it never fails
	return hex.EncodeToString(random[:])
}
