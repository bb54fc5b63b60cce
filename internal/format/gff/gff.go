// Package gff reads GFF3 (https://github.com/The-Sequence-Ontology/Specifications/blob/master/gff3.md).
package gff

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/format/lines"
)

// Feature is one line. Start and End are one-based and inclusive.
type Feature struct {
	Contig, Type string
	Start, End   int
	Minus        bool
	Phase        int // for a CDS, the bases to skip to reach its first whole codon
	attributes   string
}

// Values returns the comma-separated values of an attribute. They do not keep the line in memory.
func (f Feature) Values(key string) []string {
	for entry := range strings.SplitSeq(f.attributes, ";") {
		name, list, _ := strings.Cut(entry, "=")
		if name != key {
			continue
		}
		values := strings.Split(strings.Clone(list), ",")
		for i, value := range values {
			if decoded, err := url.PathUnescape(value); err == nil {
				values[i] = decoded
			}
		}
		return values
	}
	return nil
}

// Get returns the first value of the first of these attributes that is there.
func (f Feature) Get(keys ...string) string {
	for _, key := range keys {
		if values := f.Values(key); values != nil {
			return values[0]
		}
	}
	return ""
}

var errEndOfFeatures = errors.New("end of features")

// Each visits the features of uncompressed text in order.
func Each(text io.Reader, visit func(Feature) error) error {
	err := lines.Each(text, func(line []byte) error {
		if string(line) == "##FASTA" {
			return errEndOfFeatures
		}
		if line[0] == '#' {
			return nil
		}
		columns := strings.Split(string(line), "\t")
		if len(columns) != 9 {
			return fmt.Errorf("a GFF3 line has 9 columns, and this has %d", len(columns))
		}
		start, startErr := strconv.Atoi(columns[3])
		end, endErr := strconv.Atoi(columns[4])
		if startErr != nil || endErr != nil || start < 1 || end < start {
			return fmt.Errorf("%q to %q is not a range", columns[3], columns[4])
		}
		return visit(Feature{
			Contig: columns[0], Type: columns[2], Start: start, End: end, Minus: columns[6] == "-",
			Phase: map[string]int{"1": 1, "2": 2}[columns[7]], attributes: columns[8],
		})
	})
	if errors.Is(err, errEndOfFeatures) {
		return nil
	}
	return err
}
