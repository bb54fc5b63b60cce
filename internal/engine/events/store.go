package events

import (
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/variantry/variantry/internal/genetics/event"
)

var rowTypes = map[Form]any{
	Structural: event.Structural{}, CopyNumber: event.CopyNumber{}, Repeat: event.Repeat{}, Fusion: event.Fusion{}, Paralog: event.Paralog{},
}

// RowOf returns an empty event of a form.
func RowOf(form Form) any { return rowTypes[form] }

// Writer stores one sample's events of one form as Parquet, from any number of files, in the order that they come.
type Writer struct{ rows *parquet.GenericWriter[any] }

// NewWriter returns a writer, which must be closed.
func NewWriter(out io.Writer, form Form) Writer {
	return Writer{parquet.NewGenericWriter[any](out, parquet.SchemaOf(rowTypes[form]), parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}),
		parquet.MaxRowsPerRowGroup(1<<15), parquet.KeyValueMetadata("variantry.format", "1"))}
}

// From returns the function that adds one file's events.
func (w Writer) From(source event.Source) func(any) error {
	return func(found any) error {
		switch v := found.(type) {
		case event.Structural:
			v.Source = source
			found = v
		case event.CopyNumber:
			v.Source = source
			found = v
		case event.Repeat:
			v.Source = source
			found = v
		case event.Fusion:
			v.Source = source
			found = v
		case event.Paralog:
			v.Source = source
			found = v
		}
		_, err := w.rows.Write([]any{found})
		return err
	}
}

// Close completes the file.
func (w Writer) Close() error { return w.rows.Close() }

// Stored is an event as it was written.
type Stored interface{ Origin() event.Source }

// ReadTabled returns the events of a stored file of either form that callers write as a table: Fusion or CopyNumber.
func ReadTabled(path string, form Form) ([]Stored, error) {
	if form == Fusion {
		return readStored[event.Fusion](path)
	}
	return readStored[event.CopyNumber](path)
}

func readStored[Row Stored](path string) (all []Stored, err error) {
	rows, err := parquet.ReadFile[Row](path)
	for _, row := range rows {
		all = append(all, row)
	}
	return all, err
}
