package export

import (
	"io"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
)

type tsvWriter struct {
	out  io.Writer
	line []byte
}

func newTSV(out io.Writer, _ Origin) (Writer, error) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	_, err := io.WriteString(out, strings.Join(names, "\t")+"\n")
	return &tsvWriter{out: out}, err
}

func (w *tsvWriter) Add(row field.Row) error {
	line := w.line[:0]
	for _, column := range columns {
		start := len(line)
		// A spreadsheet would run text that starts like a formula, or take a leading quote to open a quoted cell.
		if line = column.AppendText(line, row); len(line) > start && column.Kind == field.Text {
			if strings.IndexByte(`=+-@"`, line[start]) >= 0 {
				line = slices.Insert(line, start, '\'')
			}
			for i := start; i < len(line); i++ {
				line[i] = max(line[i], ' ')
			}
		}
		line = append(line, '\t')
	}
	line[len(line)-1], w.line = '\n', line
	_, err := w.out.Write(line)
	return err
}

func (w *tsvWriter) Finish() error { return nil }
