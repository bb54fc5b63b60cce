// Package genepred reads UCSC's extended gene prediction tables, such as ncbiRefSeq.txt
// (https://genome.ucsc.edu/FAQ/FAQformat.html#format9).
package genepred

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/format/lines"
)

// Row is one transcript. Unlike the file's, its positions are one-based and inclusive.
type Row struct {
	Name, Gene, Contig   string
	Minus                bool
	CDSStart, CDSEnd     int // both 0 if the transcript does not code
	ExonStarts, ExonEnds []int
	ExonFrames           []int // the place in its codon of each exon's first coding base, or -1
	Incomplete           bool  // the start or the stop of the coding sequence is missing
}

// Each visits the rows of uncompressed text, with or without a header line and a leading bin column.
func Each(text io.Reader, visit func(Row) error) error {
	return lines.Each(text, func(line []byte) error {
		if line[0] == '#' {
			return nil
		}
		columns := strings.Split(string(line), "\t")
		if len(columns) == 16 {
			columns = columns[1:]
		}
		if len(columns) != 15 {
			return fmt.Errorf("a genePred line has 15 or 16 columns, and this has %d", len(columns))
		}
		row, err := parse(columns)
		if err != nil {
			return err
		}
		return visit(row)
	})
}

func parse(columns []string) (Row, error) {
	row := Row{
		Name: strings.Clone(columns[0]), Gene: strings.Clone(columns[11]), Contig: columns[1], Minus: columns[2] == "-",
		Incomplete: columns[12] == "incmpl" || columns[13] == "incmpl",
	}
	cds, cdsErr := numbers(columns[5] + "," + columns[6])
	starts, startsErr := numbers(columns[8])
	ends, endsErr := numbers(columns[9])
	frames, framesErr := numbers(columns[14])
	if err := errors.Join(cdsErr, startsErr, endsErr, framesErr); err != nil {
		return Row{}, fmt.Errorf("the positions of %s are not all numbers", row.Name)
	}
	if len(cds) != 2 || len(starts) != len(ends) || len(starts) != len(frames) {
		return Row{}, fmt.Errorf("the exon lists of %s differ in length", row.Name)
	}
	for i := range starts {
		starts[i]++
	}
	if cds[1] > cds[0] {
		row.CDSStart, row.CDSEnd = cds[0]+1, cds[1]
	}
	row.ExonStarts, row.ExonEnds, row.ExonFrames = starts, ends, frames
	return row, nil
}

func numbers(list string) ([]int, error) {
	var parsed []int
	for item := range strings.SplitSeq(strings.TrimSuffix(list, ","), ",") {
		n, err := strconv.Atoi(item)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, n)
	}
	return parsed, nil
}
