// Package calls turns what a caller writes for a region into the records of a pipeline's VCF. It weighs the reads of an
// allele against the machine's errors, and counts the reads of listed alleles, which are called below the usual floor.
package calls

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/pipeline/index"
	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
)

// Site is one record, on the genome.
type Site struct {
	Contig   genome.Contig
	Position int
	// Alleles has REF first. Forward and Reverse count the reads of each.
	Alleles          []string
	Forward, Reverse []int
	// Cigars holds how the reads of each ALT were aligned to REF, if the caller says.
	Cigars  []string
	Depth   int
	Quality float64
	Filter  string
	// Genotype is empty if it is not known.
	Genotype        []int
	GenotypeQuality opt.Value[float64]
	// Listed means that the counts are our own, of a hotspot or a known pathogenic allele.
	Listed bool
	// byCounts means that the call rests on the number of its reads.
	byCounts bool
}

// The values of FILTER.
const (
	Pass         = "PASS"
	lowQuality   = "low_quality"
	weakEvidence = "weak_evidence"
)

func (s *Site) allele(number int) genome.Allele {
	return genome.Allele{Contig: s.Contig, Position: s.Position, Ref: s.Alleles[0], Alt: s.Alleles[number]}
}

func (s *Site) reads(number int) int { return s.Forward[number] + s.Reverse[number] }

func (s *Site) allReads() (total int) {
	for number := range s.Alleles {
		total += s.reads(number)
	}
	return total
}

func (s *Site) percent(number int) float64 {
	return 100*float64(s.reads(number))/float64(max(1, s.allReads())) + 1e-9
}

// carried returns the ALTs of the genotype, each once.
func (s *Site) carried() []int {
	return slices.Compact(slices.DeleteFunc(slices.Clone(s.Genotype), func(number int) bool { return number <= 0 }))
}

// Read returns the records of freebayes, of bcftools or of Append. place gives a contig's piece.
func Read(text io.Reader, place func(name []byte) (*index.Piece, error), visit func(Site)) error {
	reader, err := vcf.NewReader(text)
	for err == nil {
		var record *vcf.Record
		if record, err = reader.Next(); err == nil {
			err = readRecord(record, place, visit)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func readRecord(record *vcf.Record, place func([]byte) (*index.Piece, error), visit func(Site)) error {
	piece, placeErr := place(record.Chrom())
	ref, refErr := record.Ref()
	alts, err := record.AppendAlts(nil)
	if err = errors.Join(placeErr, refErr, err); err != nil {
		return err
	}
	s := Site{
		Contig: piece.Contig, Position: piece.Offset + record.Position, Quality: record.Quality().Float().V, Filter: string(record.Filter()),
		GenotypeQuality: record.Sample(0, "GQ").Float(), Listed: record.HasInfo("LISTED"),
	}
	genotype, err := record.AppendGenotype(nil, 0, len(alts))
	if err != nil {
		return err
	}
	forward, reverse := record.Sample(0, "ADF"), record.Sample(0, "ADR")
	if forward == nil {
		forward, reverse = slices.Concat(record.Info("SRF"), []byte(","), record.Info("SAF")), slices.Concat(record.Info("SRR"), []byte(","), record.Info("SAR"))
	}
	for number, alt := range append([]vcf.Alt{{Kind: vcf.Bases, Bases: ref}}, alts...) {
		if number > 0 && (alt.Kind != vcf.Bases || alt.Bases == ref || strings.Contains(ref+alt.Bases, "N")) {
			continue
		}
		for _, carried := range genotype {
			if carried == number {
				s.Genotype = append(s.Genotype, len(s.Alleles))
			}
		}
		if cigars := record.Info("CIGAR"); number > 0 && cigars.Len() == len(alts) {
			s.Cigars = append(s.Cigars, string(cigars.At(number-1)))
		}
		s.Alleles = append(s.Alleles, alt.Bases)
		s.Forward, s.Reverse = append(s.Forward, forward.At(number).Count().V), append(s.Reverse, reverse.At(number).Count().V)
	}
	if len(s.Genotype) == 1 { // its other allele was left out
		s.Genotype = []int{0, s.Genotype[0]}
	}
	if s.Depth = max(record.Sample(0, "DP").Count().V, s.allReads()); len(s.Alleles) > 1 {
		visit(s)
	}
	return nil
}

func joined(numbers []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}

func kindOf(a genome.Allele) string {
	switch change := a.Change(); {
	case change.IsIndel() && change.Deleted == "":
		return "ins"
	case change.IsIndel():
		return "del"
	case len(change.Deleted) != len(change.Inserted):
		return "complex"
	case len(change.Deleted) > 1:
		return "mnp"
	}
	return "snp"
}

// Append appends the site's line.
func (s *Site) Append(text []byte) []byte {
	genotype, quality, more := "./.", ".", ""
	if len(s.Genotype) > 0 {
		genotype = joined(s.Genotype, "/")
	}
	if s.GenotypeQuality.Known {
		quality = fmt.Sprint(int(min(99, max(0, s.GenotypeQuality.V))))
	}
	if s.Listed {
		more = ";LISTED"
	} else if len(s.Cigars) > 0 {
		more = ";CIGAR=" + strings.Join(s.Cigars, ",")
	}
	kinds, reads := []string{}, []int{s.reads(0)}
	for number := 1; number < len(s.Alleles); number++ {
		kinds, reads = append(kinds, kindOf(s.allele(number))), append(reads, s.reads(number))
	}
	return fmt.Appendf(text, "%s\t%d\t.\t%s\t%s\t%.1f\t%s\tDP=%d;SRF=%d;SRR=%d;SAF=%s;SAR=%s;TYPE=%s%s\tGT:GQ:DP:AD:ADF:ADR\t%s:%s:%d:%s:%s:%s\n",
		index.ContigName(s.Contig), s.Position, s.Alleles[0], strings.Join(s.Alleles[1:], ","), max(0, s.Quality), s.Filter,
		s.Depth, s.Forward[0], s.Reverse[0], joined(s.Forward[1:], ","), joined(s.Reverse[1:], ","), strings.Join(kinds, ","), more,
		genotype, quality, s.Depth, joined(reads, ","), joined(s.Forward, ","), joined(s.Reverse, ","))
}

// Header returns the header of a file of sites. about holds further lines, each with its end.
func Header(assembly genome.Assembly, sample, about string) []byte {
	return fmt.Appendf(nil, "##fileformat=VCFv4.2\n%s##reference=%s\n%s%s#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t%s\n",
		about, assembly, index.ContigLines(assembly, "##contig=<ID=%s,length=%d>\n"), definitions, sample)
}

const definitions = `##FILTER=<ID=PASS,Description="All filters passed">
##FILTER=<ID=low_quality,Description="The caller's quality is below 20">
##FILTER=<ID=weak_evidence,Description="The machine's errors could explain this many reads">
##INFO=<ID=DP,Number=1,Type=Integer,Description="Reads">
##INFO=<ID=SRF,Number=1,Type=Integer,Description="Forward reads of REF">
##INFO=<ID=SRR,Number=1,Type=Integer,Description="Reverse reads of REF">
##INFO=<ID=SAF,Number=A,Type=Integer,Description="Forward reads of each ALT">
##INFO=<ID=SAR,Number=A,Type=Integer,Description="Reverse reads of each ALT">
##INFO=<ID=TYPE,Number=A,Type=String,Description="snp, mnp, ins, del or complex">
##INFO=<ID=CIGAR,Number=A,Type=String,Description="How each ALT aligns to REF">
##INFO=<ID=LISTED,Number=0,Type=Flag,Description="A hotspot or known pathogenic allele whose reads were counted. All other reads count as REF">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="Genotype quality">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Reads">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads of each allele">
##FORMAT=<ID=ADF,Number=R,Type=Integer,Description="Forward reads of each allele">
##FORMAT=<ID=ADR,Number=R,Type=Integer,Description="Reverse reads of each allele">
`
