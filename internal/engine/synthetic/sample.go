package synthetic

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/variantry/variantry/internal/engine/ingest"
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

// WriteSample writes a sample as a gzip VCF that is marked as invented.
func (w *World) WriteSample(out io.Writer, sample Sample) error {
	compressed := gzip.NewWriter(out)
	text := bufio.NewWriter(compressed)
	random := rand.New(rand.NewPCG(w.seed, sample.Seed))
	header := fmt.Appendf(nil, "##fileformat=VCFv4.2\n##%s=%d\n##source=HaplotypeCaller (imitated)\n", ingest.InventedKey, w.seed)
	for contig := genome.Contig(1); contig <= genome.Mitochondrion; contig++ {
		header = fmt.Appendf(header, "##contig=<ID=%s,length=%d>\n", contig, Assembly.Length(contig))
	}
	_, err := text.Write(fmt.Appendf(header, "%s#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t%s\n", formatLines, sample.Name))
	for _, l := range w.loci {
		calls := l.draw(random, sample)
		for _, position := range slices.Sorted(maps.Keys(calls)) {
			if err == nil {
				_, err = text.WriteString(calls[position].record(random))
			}
		}
	}
	return errors.Join(err, text.Flush(), compressed.Close())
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
	depth := 30 + random.IntN(110)
	genotype, altDepth := "1/1", depth
	if c.copies == 1 {
		genotype, altDepth = "0/1", depth*(40+random.IntN(20))/100
	}
	return fmt.Sprintf("%s\t%d\t.\t%s\t%s\t%d\tPASS\t.\tGT:AD:DP:GQ\t%s:%d,%d:%d:99\n",
		c.Contig, c.Position, c.Ref, c.Alt, 28*altDepth, genotype, depth-altDepth, altDepth, depth)
}
