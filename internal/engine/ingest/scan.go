package ingest

import (
	"errors"
	"io"
	"slices"

	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// site is what a record on a kept contig says for all samples.
type site struct {
	*vcf.Record
	contig   genome.Contig
	ref      string
	alts     []vcf.Alt
	wrongRef bool
}

// isSmall reports whether an ALT is a small variant.
func (s *site) isSmall(alt vcf.Alt) bool { return alt.Kind == vcf.Bases && alt.Bases != s.ref }

func (s *site) hasSmall() bool { return slices.ContainsFunc(s.alts, s.isSmall) }

// scan reads every record, checks the assembly, and visits the records on kept contigs.
func (f *File) scan(reference Reference, summary *Summary, visit func(*site) error) error {
	*summary = Summary{Caller: string(f.Caller), RecordsSkipped: map[SkipReason]int{}, Warnings: []problem.Problem{}}
	check, err := newAssemblyCheck(f.reader.Header, reference)
	if err != nil {
		return err
	}
	var s site
	var chrom string
	for {
		if s.Record, err = f.reader.Next(); errors.Is(err, io.EOF) {
			return check.finish(summary)
		} else if err != nil {
			return refusal(err)
		}
		if s.Unterminated {
			summary.warn(problem.Invalid("last_line_open",
				"The last line, %d, has no line end. Check that the file is whole: if it was cut there, variants are missing.", s.Line).With("line", s.Line))
		}
		if summary.RecordsRead++; chrom != string(s.Chrom()) {
			chrom = string(s.Chrom())
			s.contig, _ = genome.ParseContig(chrom)
		}
		if s.contig == 0 {
			summary.RecordsSkipped[OtherContig]++
			continue
		}
		if err = s.read(check); err == nil {
			err = visit(&s)
		}
		if err != nil {
			return refusal(err)
		}
	}
}

func (s *site) read(check *assemblyCheck) (err error) {
	if s.alts, err = s.AppendAlts(s.alts[:0]); err != nil {
		return err
	}
	// Structural callers write all manner of things as REF, and it is not needed for a record without bases in ALT.
	if s.ref, s.wrongRef = "", false; !slices.ContainsFunc(s.alts, func(alt vcf.Alt) bool { return alt.Kind == vcf.Bases }) {
		return nil
	}
	if s.ref, err = s.Ref(); err == nil {
		s.wrongRef, err = check.add(s.Record, s.contig, s.ref)
	}
	return err
}
