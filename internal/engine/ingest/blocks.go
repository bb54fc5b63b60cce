package ingest

import (
	"fmt"
	"slices"

	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Block is a stretch of a gVCF: how deeply it was read, and whether it was shown to be the reference.
type Block struct {
	Contig     genome.Contig
	Start, End int
	// Depth is the lowest in the stretch where the caller gives that.
	Depth, Quality opt.Value[int]
	// Reference is false for a variant's own bases, and for a block with no genotype, no read or a quality of 0.
	Reference bool
}

func (r *sampleReader) block(s *site) (Block, error) {
	b := Block{Contig: s.contig, Start: s.Position, End: s.Position + max(1, len(s.ref)) - 1, Quality: s.Sample(r.sample, "GQ").Count()}
	if end := s.Info("END"); len(end) > 0 && s.isBlock() {
		if b.End = end.Count().V; b.End < b.Start {
			return b, s.Invalid("END", end)
		}
	} else if length := s.Sample(r.sample, "LEN").Count(); length.V > 0 && s.isBlock() { // VCF 4.5
		b.End = b.Start + length.V - 1
	}
	for _, key := range [...]string{"MIN_DP", "DP", "DPI"} {
		if !b.Depth.Known {
			b.Depth = s.Sample(r.sample, key).Count()
		}
	}
	if !b.Quality.Known {
		b.Quality = s.Sample(r.sample, "GQX").Count()
	}
	genotype, err := s.AppendGenotype(r.genotype[:0:0], r.sample, len(s.alts))
	b.Reference = len(genotype) > 0 && !slices.ContainsFunc(genotype, func(allele int) bool { return allele != 0 }) && b.Depth.Or(1) > 0 && b.Quality.Or(1) > 0
	return b, err
}

// Blocks reads a whole gVCF for one sample, and visits its blocks and its variants' own bases in the file's order. Calls is
// nil unless the sample's calls come from other files, all of which have been added. Their Each then warns of the gVCF's
// calls that they lack.
func (f *File) Blocks(calls *Calls, reference Reference, sampleName string, visit func(Block) error) (summary Summary, err error) {
	sample, err := f.findSample(sampleName)
	if err != nil || sample == noSample {
		return summary, err
	}
	type stretch struct {
		blocks []Block
		calls  sampleCalls
	}
	_, err = scan(f, reference, &summary, func(found *stretch, s *site) error {
		if calls != nil && s.hasSmall() {
			found.calls.of(f, reference, sample)
			if err := found.calls.add(s, fromGVCF); err != nil {
				return err
			}
		}
		if slices.ContainsFunc(s.alts, func(alt vcf.Alt) bool { return alt.Kind == vcf.Structural }) {
			return nil
		}
		block, err := (&sampleReader{sample: sample}).block(s)
		found.blocks = append(found.blocks, block)
		return err
	}, func(found *stretch) (err error) {
		if calls != nil {
			err = calls.take(&found.calls)
		}
		for i := 0; i < len(found.blocks) && err == nil; i++ {
			err = visit(found.blocks[i])
		}
		summary.RecordsKept += len(found.blocks)
		found.blocks = found.blocks[:0]
		return err
	})
	summary.skip(Structural, summary.RecordsRead-summary.RecordsKept-summary.RecordsSkipped[OtherContig])
	return summary, err
}

// genotypingQuality is the QUAL below which GATK and Sentieon, by default, leave a gVCF's call out of the VCF. Their
// gVCFs are not filtered, so counting such calls would warn of nearly every whole VCF.
const genotypingQuality = 30

func expectedInVCF(call *Call, caller Caller) bool {
	weak := call.Filter == "" && (caller == HaplotypeCaller || caller == Sentieon) && call.Quality.Or(genotypingQuality) < genotypingQuality
	return call.Genotype != "" && !call.Failed() && !weak
}

// lackedCalls counts a gVCF's calls that the sample's VCF does not have.
type lackedCalls struct {
	count int
	first genome.Allele
}

func (l *lackedCalls) add(allele genome.Allele) {
	if l.count++; l.count == 1 {
		l.first = allele
	}
}

func (l *lackedCalls) warning() *problem.Problem {
	place := fmt.Sprintf("%s:%d", l.first.Contig, l.first.Position)
	return problem.Invalid("gvcf_calls_missing",
		"Passing calls of the gVCF that the VCF lacks, and that are not shown: %d (first at %s). Check that the VCF is whole, or upload the gVCF alone.",
		l.count, place).With("count", l.count).With("place", place)
}
