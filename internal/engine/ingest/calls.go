package ingest

import (
	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/extsort"
	"github.com/variantry/variantry/internal/platform/problem"
)

const sortMemory = 128 << 20

// Calls is one sample's calls, sorted. Close frees them.
type Calls struct {
	// Summary is complete once Each has returned.
	Summary Summary
	sorter  *extsort.Sorter
}

// Calls reads the whole file for one sample. The name may be empty if the file has one sample or none, or names its
// tumour. What does not fit in memory is sorted in tempDir.
func (f *File) Calls(reference Reference, sampleName, tempDir string) (*Calls, error) {
	sample, err := f.findSample(sampleName)
	if err != nil {
		return nil, err
	}
	calls := &Calls{sorter: extsort.New(tempDir, sortMemory)}
	summary := &calls.Summary
	reader := sampleReader{sample: sample, alone: len(f.Samples) == 1, caller: f.Caller}
	var key, value []byte
	besideSmall := 0 // structural alleles in records that are kept for a small one
	err = f.scan(reference, summary, func(s *site) (err error) {
		if reader.genotype, err = s.appendGenotype(reader.genotype[:0], sample); err != nil {
			return err
		}
		kept, structural := false, 0
		for i, alt := range s.alts {
			if alt.Kind == vcf.Structural && reader.carries(i+1) {
				structural++
			}
			if !s.isSmall(alt) || !reader.carries(i+1) {
				continue
			}
			call := reader.call(s, i+1)
			allele, aligned := genome.Normalise(genome.Allele{Contig: s.contig, Position: s.Position, Ref: s.ref, Alt: alt.Bases}, reference.Sequence)
			call.Unaligned, kept = !aligned, true
			key, value = allele.AppendKey(key[:0]), call.pack(value[:0])
			if err := calls.sorter.Add(key, value); err != nil {
				return err
			}
		}
		if kept {
			summary.RecordsKept, besideSmall = summary.RecordsKept+1, besideSmall+structural
		} else {
			summary.RecordsSkipped[reader.skipReason(s)]++
		}
		return nil
	})
	if err != nil {
		calls.Close()
		return nil, err
	}
	if count := besideSmall + summary.RecordsSkipped[Structural]; count > 0 {
		summary.warn(problem.Invalid("structural_skipped", "Structural calls, which are not among the small variants: %d.", count).With("count", count))
	}
	if f.Caller == Mutect2 {
		summary.warn(problem.Invalid("somatic_caller", "Mutect2 is a somatic caller. Its calls need not be germline, and its genotypes give no zygosity."))
	}
	if f.Caller == "" && sample != noSample {
		summary.warn(problem.Invalid("unknown_caller", "The header names no known caller. Genotypes and depths were read from GT, AD and DP."))
	}
	return calls, nil
}

// Each visits one call for each allele, in genome order. It can be used once.
func (c *Calls) Each(visit func(Call) error) error {
	var pending Call
	repeats := 0
	flush := func() error {
		if pending.Contig == 0 {
			return nil
		}
		c.Summary.Variants++
		return visit(pending)
	}
	err := c.sorter.Each(func(key, value []byte) error {
		call := unpackCall(key, value)
		if call.Allele == pending.Allele {
			pending, repeats = merge(pending, call), repeats+1
			return nil
		}
		err := flush()
		pending = call
		return err
	})
	if err != nil {
		return err
	}
	if repeats > 0 {
		c.Summary.warn(problem.Invalid("repeated_alleles",
			"Calls that repeat an allele of another record: %d. Each allele is shown once, with its best-supported call.", repeats).With("count", repeats))
	}
	return flush()
}

// Close frees the calls.
func (c *Calls) Close() { c.sorter.Close() }
