package coverage

import (
	"cmp"
	"context"

	"github.com/parquet-go/parquet-go"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genome"
)

// The types of an annotation's stored depths: of its alignments, or of its gVCF.
const (
	DepthFile = "depth"
	GVCFFile  = "coverage"
)

// Territory is the coding bases in which a mutation could be found and told to alter a protein.
type Territory struct {
	bases runs
	// Targeted counts the coding bases of the kit, Sequenced those of them that the release has the sequence of, and Covered
	// those of these that were read deeply enough.
	Targeted, Sequenced, Covered int
}

// Has reports whether a range touches the covered bases.
func (t *Territory) Has(contig genome.Contig, start, end int) bool {
	return len(t.bases.touching(contig, Span{Start: start, End: end})) > 0
}

func (r *runs) total() (bases int) {
	for _, spans := range r {
		for _, span := range spans {
			bases += span.Len()
		}
	}
	return bases
}

// addShared adds the part of a span that lies in another set.
func (r *runs) addShared(other *runs, contig genome.Contig, span Span) {
	for _, run := range other.touching(contig, span) {
		r.add(contig, Span{Start: max(run.Start, span.Start), End: min(run.End, span.End)})
	}
}

// coding returns the coding bases of the transcripts that stand for the nuclear genes, within the targets if there are any.
func (p *Plan) coding() *runs {
	var targets, coding runs
	for _, target := range p.Targets {
		targets.add(target.Contig, target.Span)
	}
	targets.merge()
	for _, g := range p.genes(&targets) {
		t := g.transcripts[0]
		for _, exon := range t.Exons {
			switch span := (Span{Start: max(exon.Start, t.CDS.Start), End: min(exon.End, t.CDS.End)}); {
			case span.Start > span.End || t.Contig == genome.Mitochondrion:
			case len(p.Targets) == 0:
				coding.add(t.Contig, span)
			default:
				coding.addShared(&targets, t.Contig, span)
			}
		}
	}
	coding.merge()
	return &coding
}

// Territory takes the path of the stored depths, of which the plan's Minimum is asked. Without one, all counts as covered.
func (p *Plan) Territory(ctx context.Context, depths string) (*Territory, error) {
	coding, t := p.coding(), &Territory{}
	var bases []byte
	for contig, spans := range coding {
		for _, span := range spans {
			bases = p.Release.Sequence.AppendBases(bases[:0], genome.Contig(contig), span.Start, span.End)
			for i, base := range bases {
				if base != genome.Unknown {
					t.bases.add(genome.Contig(contig), Span{Start: span.Start + i, End: span.Start + i})
				}
			}
		}
	}
	if t.Targeted, t.Sequenced = coding.total(), t.bases.total(); depths != "" {
		var covered runs
		err := each(depths, func(parquet.RowGroup) bool { return ctx.Err() == nil }, func(b ingest.Block) {
			if b.Contig != 0 && b.Depth.Known && b.Depth.V >= p.Minimum {
				covered.addShared(&t.bases, b.Contig, Span{Start: b.Start, End: b.End})
			}
		})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		covered.merge()
		t.bases = covered
	}
	t.Covered = t.bases.total()
	return t, nil
}
