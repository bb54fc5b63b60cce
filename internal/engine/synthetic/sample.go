package synthetic

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

// Sample describes an invented person.
type Sample struct {
	Name string
	Seed uint64
	// DiseaseGene is the number of the gene, as in DEMO7, whose disease allele the person carries. 0 is none.
	DiseaseGene int
	// PrivatePerGene is the number of variants in each gene that no source holds, on average.
	PrivatePerGene float64
}

const haplotypeCaller = "HaplotypeCaller (imitated)"

// WriteSample writes a sample as a gzip VCF that is marked as invented.
func (w *World) WriteSample(out io.Writer, sample Sample) error {
	random := rand.New(rand.NewPCG(w.seed, sample.Seed))
	var records []string
	for _, l := range w.loci {
		calls := l.draw(random, sample)
		for _, position := range slices.Sorted(maps.Keys(calls)) {
			records = append(records, calls[position].record(random))
		}
	}
	return w.writeVCF(out, haplotypeCaller, sample.Name, records)
}

// WriteGenomic writes a sample as a gVCF, in which the second exon of one gene has almost no reads.
func (w *World) WriteGenomic(out io.Writer, sample Sample, gapGene int) error {
	random := rand.New(rand.NewPCG(w.seed, sample.Seed))
	var records []string
	for _, l := range w.loci {
		calls, next, gap := l.draw(random, sample), l.start, transcript.Span{}
		if l.number == gapGene {
			gap = l.model.Exons[1]
		}
		cover := func(end, depth int) {
			if next <= end {
				records = append(records, fmt.Sprintf("%s\t.\t.\tEND=%d\tGT:DP:GQ\t0/0:%d:%d", l.symbolic(next, "NON_REF"), end, depth, min(99, 3*depth)))
				next = end + 1
			}
		}
		for position := l.start; position < l.start+len(l.bases); position++ {
			if c, called := calls[position]; position == gap.Start {
				cover(position-1, 70)
				cover(gap.End, 2)
			} else if called && position >= next {
				cover(position-1, 70)
				records, next = append(records, c.record(random)), position+1
			}
		}
		cover(l.start+len(l.bases)-1, 70)
	}
	return w.writeVCF(out, haplotypeCaller, sample.Name, records)
}

// writeVCF writes a gzip VCF that is marked as invented. Several samples are parted by tabs.
func (w *World) writeVCF(out io.Writer, caller, samples string, records []string, headerLines ...string) error {
	text := fmt.Appendf(nil, "##fileformat=VCFv4.2\n##%s=%d\n##source=%s\n", ingest.InventedKey, w.seed, caller)
	for contig := genome.Contig(1); contig <= genome.Mitochondrion; contig++ {
		text = fmt.Appendf(text, "##contig=<ID=%s,length=%d>\n", contig, Assembly.Length(contig))
	}
	for _, line := range headerLines {
		text = fmt.Appendf(text, "##%s\n", line)
	}
	text = fmt.Appendf(text, "%s#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t%s\n", formatLines, samples)
	for _, record := range records {
		text = append(append(text, record...), '\n')
	}
	compressed := gzip.NewWriter(out)
	_, err := compressed.Write(text)
	return errors.Join(err, compressed.Close())
}

// site returns a record's columns up to ALT.
func site(a genome.Allele) string {
	return fmt.Sprintf("%s\t%d\t.\t%s\t%s", a.Contig, a.Position, a.Ref, a.Alt)
}

const formatLines = `##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads of each allele">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Reads">
##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="Genotype quality">
`

type call struct {
	genome.Allele
	copies int
}

// draw returns a person's calls in a gene, by position.
func (l *locus) draw(random *rand.Rand, sample Sample) map[int]call {
	calls := map[int]call{}
	for range int(sample.PrivatePerGene + random.Float64()) {
		position := l.nearExon(random)
		calls[position] = call{l.change(random, position), 1}
	}
	for _, known := range l.known[1:] {
		copies := 0
		for range 2 {
			if random.Float64() < known.frequency {
				copies++
			}
		}
		if copies > 0 {
			calls[known.Position] = call{known.Allele, copies}
		}
	}
	if l.number == sample.DiseaseGene {
		calls[l.known[0].Position] = call{l.known[0].Allele, 1}
	}
	return calls
}

func (c call) record(random *rand.Rand) string {
	genotype, altDepth := sequenced(random, c.copies)
	return fmt.Sprintf("%s\t%d\tPASS\t.\tGT:AD:DP:GQ\t%s", site(c.Allele), 28*altDepth, genotype)
}

// sequenced returns a sample's column for so many copies of an allele, and the allele's reads.
func sequenced(random *rand.Rand, copies int) (column string, altDepth int) {
	depth := 30 + random.IntN(110)
	if altDepth = depth * copies / 2; copies == 1 {
		altDepth = depth * (40 + random.IntN(20)) / 100
	}
	return fmt.Sprintf("%s:%d,%d:%d:99", []string{"0/0", "0/1", "1/1"}[copies], depth-altDepth, altDepth, depth), altDepth
}
