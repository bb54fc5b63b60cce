package synthetic

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/variantry/variantry/internal/engine/reference"
)

const vcfHeader = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"

// source is a row of the source list, with its file.
type source struct{ kind, name, path, content string }

// Install builds the world's release, or returns it if it is there already.
func (w *World) Install(ctx context.Context, catalog *reference.Catalog) (*reference.Manifest, error) {
	folder, err := os.MkdirTemp("", "variantry-synthetic-*")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := w.WriteSources(folder); err != nil {
		return nil, err
	}
	return catalog.Install(ctx, reference.InstallOptions{Folder: folder, Synthetic: true})
}

// WriteSources writes a source list and its files, in the formats of the real ones.
func (w *World) WriteSources(folder string) error {
	var fasta, scope bytes.Buffer
	genes, clinical, frequencies := bytes.NewBufferString("##gff-version 3\n"), bytes.NewBufferString(vcfHeader), bytes.NewBufferString(vcfHeader)
	for _, l := range w.loci {
		end := l.start + len(l.bases) - 1
		fmt.Fprintf(&fasta, ">%s:%d-%d\n%s\n", l.model.Contig, l.start, end, l.bases)
		fmt.Fprintf(&scope, "%s\t%d\t%d\n", l.model.Contig, l.start-1, end)
		l.writeGene(genes)
		l.writeKnown(clinical, frequencies)
	}
	list := bytes.NewBufferString("kind\tassembly\tname\tversion\tlocation\tscope\n")
	for _, row := range [][4]string{
		{reference.KindSequence, "Invented sequence", "sequence.fa", "partial"},
		{reference.KindTranscripts, "Invented genes", "genes.gff3", "complete"},
		{reference.KindClinVar, "Invented clinical variants", "clinical.vcf", "complete"},
		{reference.KindFrequency, "Invented population", "frequencies.vcf", "scope.bed"},
	} {
		fmt.Fprintf(list, "%s\t%s\t%s\tseed %d\t%s\t%s\n", row[0], Assembly, row[1], w.seed, row[2], row[3])
	}
	if err := w.writePhenotypes(folder, list); err != nil {
		return err
	}
	for _, s := range w.further {
		fmt.Fprintf(list, "%s\t%s\t%s\tseed %d\t%s\tcomplete\n", s.kind, Assembly, s.name, w.seed, s.path)
		if err := os.WriteFile(filepath.Join(folder, s.path), []byte(s.content), 0o600); err != nil {
			return err
		}
	}
	for name, content := range map[string]*bytes.Buffer{
		reference.ListName: list, "sequence.fa": &fasta, "scope.bed": &scope, "genes.gff3": genes,
		"clinical.vcf": clinical, "frequencies.vcf": frequencies,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), content.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (l *locus) writeGene(out *bytes.Buffer) {
	t, strand := &l.model, "+"
	if t.Minus {
		strand = "-"
	}
	feature := func(kind string, start, end int, attributes string) {
		fmt.Fprintf(out, "%s\tsynthetic\t%s\t%d\t%d\t.\t%s\t.\t%s\n", t.Contig, kind, start, end, strand, attributes)
	}
	feature("gene", t.Bounds().Start, t.Bounds().End, "ID="+t.Gene.Symbol+";Name="+t.Gene.Symbol)
	feature("mRNA", t.Bounds().Start, t.Bounds().End, "ID="+t.ID+";Parent="+t.Gene.Symbol)
	for _, exon := range t.Exons {
		feature("exon", exon.Start, exon.End, "Parent="+t.ID)
		feature("CDS", max(exon.Start, t.CDS.Start), min(exon.End, t.CDS.End), "Parent="+t.ID)
	}
}

func (l *locus) writeKnown(clinical, frequencies *bytes.Buffer) {
	const alleleNumber = 100_000
	for _, v := range l.known {
		columns := site(v.Allele) + "\t.\tPASS\t"
		fmt.Fprintf(frequencies, "%sAC=%.0f;AN=%d;nhomalt=%.0f\n",
			columns, math.Ceil(v.frequency*alleleNumber), alleleNumber, math.Floor(v.frequency*v.frequency*alleleNumber/2))
		if v.significance != "" {
			fmt.Fprintf(clinical, "%sCLNSIG=%s;CLNREVSTAT=criteria_provided,_multiple_submitters,_no_conflicts;CLNDN=Invented_condition_%d\n",
				columns, v.significance, l.number)
		}
	}
}
