package export

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/biogo/hts/bgzf"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/version"
)

// vcfWriter writes a sites-only BGZF file with a record for each row. Each column is the INFO key of the same name.
type vcfWriter struct {
	out  *bgzf.Writer
	info []*field.Field
	line []byte
}

var inFixedColumns = []string{"input_id", "chrom", "pos", "ref", "alt"}

func newVCF(out io.Writer, origin Origin) (Writer, error) {
	w := &vcfWriter{out: bgzf.NewWriter(out, runtime.GOMAXPROCS(0))}
	var header bytes.Buffer
	fmt.Fprintf(&header, "##fileformat=VCFv4.3\n##source=Variantry %s\n##reference=%s\n##variantry_release=%s\n",
		version.Number(), origin.Assembly, origin.Release)
	for contig := genome.Contig(1); contig <= genome.Mitochondrion; contig++ {
		fmt.Fprintf(&header, "##contig=<ID=%s,length=%d>\n", contig, origin.Assembly.Length(contig))
	}
	header.WriteString("##FILTER=<ID=FAIL,Description=\"Failed the caller's filters, which INFO/caller_filter names\">\n")
	for _, column := range columns {
		if column.Doc == "" || slices.Contains(inFixedColumns, column.Name) {
			continue
		}
		w.info = append(w.info, column)
		kind := cmp.Or(map[field.Kind]string{field.Integer: "Integer", field.Number: "Float"}[column.Kind], "String")
		fmt.Fprintf(&header, "##INFO=<ID=%s,Number=1,Type=%s,Description=%q>\n", column.Name, kind, column.Doc)
	}
	header.WriteString("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
	_, err := w.out.Write(header.Bytes())
	return w, err
}

var infoEscapes = strings.NewReplacer("%", "%25", ";", "%3B", "=", "%3D", ",", "%2C", "\r", "%0D", " ", "%20")

func (w *vcfWriter) Add(row field.Row) error {
	filter := cmp.Or(row.Filter, ".")
	if row.Failed() {
		filter = "FAIL"
	}
	quality := cmp.Or(string(field.Find("quality").AppendText(nil, row)), ".")
	line := fmt.Appendf(w.line[:0], "%s\t%d\t%s\t%s\t%s\t%s\t%s\t", row.Contig, row.Position, cmp.Or(row.InputID, "."), row.Ref, row.Alt, quality, filter)
	for _, column := range w.info {
		if text := column.AppendText(nil, row); len(text) > 0 {
			line = fmt.Appendf(line, "%s=%s;", column.Name, infoEscapes.Replace(string(text)))
		}
	}
	line[len(line)-1], w.line = '\n', line
	_, err := w.out.Write(line)
	return err
}

func (w *vcfWriter) Finish() error { return w.out.Close() }
