// Package tsv reads tab-separated tables by column name.
package tsv

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/variantry/variantry/internal/format/lines"
)

// Row is one line below the header.
type Row struct {
	columns map[string]int
	cells   []string
}

// Get returns the cell of the first of these columns that the table has. Names are given in lower case.
func (r Row) Get(names ...string) string {
	for _, name := range names {
		if i, ok := r.columns[name]; ok && i < len(r.cells) {
			return clean(r.cells[i])
		}
	}
	return ""
}

func clean(cell string) string {
	cell = strings.TrimSpace(cell)
	if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
	}
	return strings.Clone(strings.TrimSpace(cell))
}

// Each visits the rows of a table in UTF-8 or, with a byte-order mark, UTF-16. The header is the first line that has
// all the required columns, in any letter case. Lines above it, empty rows and # comments are passed over.
func Each(text io.Reader, required []string, visit func(Row) error) error {
	var columns map[string]int
	err := lines.Each(decode(text), func(line []byte) error {
		cells := strings.Split(string(line), "\t")
		switch {
		case columns == nil:
			columns = header(cells, required)
		case line[0] != '#' && strings.Trim(string(line), "\t\" ") != "":
			return visit(Row{columns, cells})
		}
		return nil
	})
	if err == nil && columns == nil {
		return fmt.Errorf("%w: %s", ErrNoHeader, strings.Join(required, ", "))
	}
	return err
}

// decode gives UTF-8 with line feeds. Spreadsheets on a Mac can end lines with a carriage return alone.
func decode(text io.Reader) io.Reader {
	decoded := bufio.NewReader(transform.NewReader(text, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if start, _ := decoded.Peek(decoded.Size()); bytes.ContainsRune(start, '\n') { // a failure comes again at the next read
		return decoded
	}
	return transform.NewReader(decoded, runes.Map(func(r rune) rune {
		if r == '\r' {
			return '\n'
		}
		return r
	}))
}

// ErrNoHeader means that no line names the required columns.
var ErrNoHeader = errors.New("no line names these columns, separated by tabs")

func header(cells, required []string) map[string]int {
	columns := map[string]int{}
	for i, cell := range cells {
		columns[strings.ToLower(strings.TrimPrefix(clean(cell), "#"))] = i
	}
	for _, name := range required {
		if _, ok := columns[name]; !ok {
			return nil
		}
	}
	return columns
}
