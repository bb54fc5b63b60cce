// Package export writes annotated variants as TSV, XLSX or VCF.
package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genome"
)

// Writer takes rows in genome order. The rows of one variant's transcripts follow each other.
type Writer interface {
	Add(field.Row) error
	// Finish completes the output.
	Finish() error
}

// Origin says what the variants were annotated with.
type Origin struct {
	Assembly genome.Assembly
	Release  string
}

// Format starts a writer.
type Format func(out io.Writer, origin Origin) (Writer, error)

// FormatOf chooses the format by a file's ending.
func FormatOf(path string) (Format, error) {
	for ending, format := range map[string]Format{".tsv": newTSV, ".xlsx": newXLSX, ".vcf.gz": newVCF} {
		if strings.HasSuffix(strings.ToLower(path), ending) {
			return format, nil
		}
	}
	return nil, fmt.Errorf("cannot tell the format of %s: its name must end in .tsv, .xlsx or .vcf.gz", path)
}

// columns keep their names and their order in every version, and new ones go at the end. The columns of automatic
// classification and ranking hold their places while no field has their name, and are empty, as any unknown value is.
var columns = lookUp(
	"input_id", "chrom", "pos", "ref", "alt", "genotype_type", "depth", "alt_depth", "fraction",
	"gene_symbol", "transcript", "seq_ontology", "hgvsc", "hgvsp",
	"public_freq", "clinvar", "clinvar_stars", "acmg", "acmg_points", "acmg_codes", "tier", "rank",
	"exonic_pos", "intronic_pos", "genes", "caller_filter", "flags", "variant_hash",
)

func lookUp(names ...string) []*field.Field {
	fields := make([]*field.Field, len(names))
	for i, name := range names {
		if fields[i] = field.Find(name); fields[i] == nil {
			fields[i] = &field.Field{Name: name, Cell: func(field.Row) parquet.Value { return parquet.Value{} }}
		}
	}
	return fields
}
