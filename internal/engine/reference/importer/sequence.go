package importer

import (
	"context"
	"fmt"
	"io"

	"github.com/variantry/variantry/internal/engine/reference/compiled"
	"github.com/variantry/variantry/internal/format/fasta"
	"github.com/variantry/variantry/internal/genome"
)

// Sequence compiles a FASTA file of whole contigs or of regions, and returns the number of known bases.
func (j Job) Sequence(ctx context.Context, out io.Writer, path string) (int, error) {
	visitor := &sequenceVisitor{job: j, out: compiled.NewSequenceWriter(out)}
	if err := read(ctx, path, func(text io.Reader) error { return fasta.Walk(text, visitor) }); err != nil {
		return 0, err
	}
	return visitor.out.Finish()
}

type sequenceVisitor struct {
	job    Job
	out    *compiled.SequenceWriter
	name   fasta.Name
	contig genome.Contig // 0 in a record that is not kept
	length int
	// held is the mitochondrion, which is written only once its length shows it to be rCRS.
	held []byte
}

func (v *sequenceVisitor) Begin(name fasta.Name) error {
	v.contig, _ = genome.ParseContig(name.Contig)
	v.name, v.length, v.held = name, 0, nil
	v.out.MoveTo(v.contig, name.Start)
	return nil
}

func (v *sequenceVisitor) Bases(bases []byte) error {
	switch v.length += len(bases); {
	case v.contig == 0:
	case v.contig != genome.Mitochondrion:
		v.out.Add(bases)
	case v.length <= v.job.Assembly.Length(v.contig):
		v.held = append(v.held, bases...)
	}
	return nil
}

func (v *sequenceVisitor) End() error {
	if v.contig == 0 {
		return nil
	}
	whole := v.job.Assembly.Length(v.contig)
	last, expected := v.name.Start+v.length-1, v.name.End
	if expected == 0 {
		expected = whole
	}
	switch {
	case last == expected && last <= whole:
		v.out.Add(v.held)
	case v.contig == genome.Mitochondrion:
		v.job.Warn("%s has %d bases, so it is not the rCRS mitochondrion, and was left out", v.name.Contig, v.length)
	default:
		return fmt.Errorf("%s ends at base %d, but should end at %d in %s", v.name.Contig, last, min(expected, whole), v.job.Assembly)
	}
	return nil
}
