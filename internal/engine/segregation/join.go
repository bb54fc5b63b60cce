// Package segregation joins the samples of a family or a tumour, and weighs a sample's variants by what the others, its
// reads and its deletions show.
package segregation

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/variantry/variantry/internal/engine/alignment"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/inheritance"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/extsort"
	"github.com/variantry/variantry/internal/platform/pack"
	"github.com/variantry/variantry/internal/platform/parallel"
)

// Sample is where one member's genotypes come from.
type Sample struct {
	Variants *variantstore.Table
	Tumour   bool
	// Coverage is the path of its gVCF's stored blocks, or empty. Reads may be nil.
	Coverage string
	Reads    *alignment.File
}

// CallFile is a VCF with the columns of some members.
type CallFile struct {
	Open func() (io.ReadCloser, error)
	// Names has the file's own name for each of Members.
	Names   []string
	Members []int
}

// Join is the samples of one multisample analysis.
type Join struct {
	Pedigree  inheritance.Pedigree
	Samples   []Sample
	Files     []CallFile
	Reference ingest.Reference
	TempDir   string
	// MixedSequences means that the members' indels were aligned against different sequences. One indel can then have two
	// places, and a reference block at the one does not rule it out.
	MixedSequences bool
}

const (
	sortMemory = 128 << 20
	// stretchSize is about the most alleles that are in memory at once.
	stretchSize = 50_000
)

// stretch is some alleles of one contig, in order, with a genotype for each member.
type stretch struct {
	alleles   []genome.Allele
	genotypes []inheritance.Genotype
	members   int
}

func (s *stretch) at(allele int) []inheritance.Genotype {
	return s.genotypes[allele*s.members:][:s.members]
}

// Write stores every allele that a member carries with all members' genotypes, and returns what those say of the samples.
func (j *Join) Write(ctx context.Context, out io.Writer) (*Findings, error) {
	sorter := extsort.New(j.TempDir, sortMemory)
	defer sorter.Close()
	if err := j.gather(ctx, sorter); err != nil {
		return nil, err
	}
	file, census := newWriter(out, j.Pedigree, j.Reference.Assembly), newCensus(j.Pedigree)
	held := &stretch{members: len(j.Samples)}
	flush := func() error {
		if len(held.alleles) == 0 {
			return nil
		}
		err := parallel.Each(len(j.Samples), func(int) func(int) error {
			return func(member int) error { return j.fill(held, member) }
		})
		if err = errors.Join(err, ctx.Err()); err == nil {
			census.add(held)
			err = file.add(held)
		}
		held.alleles, held.genotypes = held.alleles[:0], held.genotypes[:0]
		return err
	}
	var last []byte
	err := sorter.Each(func(key, value []byte) error {
		rest := pack.Reader(value)
		member, g := rest.Int(), unpack(&rest)
		if !bytes.Equal(key, last) {
			if !g.Carries() { // the calls were added first, so nobody has this allele
				return nil
			}
			allele, count := genome.AlleleOfKey(key), len(held.alleles)
			if count > 0 && (allele.Contig != held.alleles[0].Contig || count >= stretchSize && allele.Position != held.alleles[count-1].Position) {
				if err := flush(); err != nil {
					return err
				}
			}
			last, held.alleles = append(last[:0], key...), append(held.alleles, allele)
			held.genotypes = append(held.genotypes, make([]inheritance.Genotype, held.members)...)
		}
		if known := &held.at(len(held.alleles) - 1)[member]; known.State == inheritance.Unknown {
			*known = g
		}
		return nil
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return nil, err
	}
	return census.findings(), file.close()
}

// gather adds what each member carries, and then what their files say that they lack.
func (j *Join) gather(ctx context.Context, sorter *extsort.Sorter) error {
	var key, value []byte
	var failed error
	add := func(member int, allele genome.Allele, g inheritance.Genotype) error {
		if failed == nil {
			key, value = allele.AppendKey(key[:0]), appendPacked(pack.Int(value[:0], member), g)
			failed = sorter.Add(key, value)
		}
		return failed
	}
	for member, sample := range j.Samples {
		if err := sample.Variants.Carried(ctx, func(allele genome.Allele, g inheritance.Genotype) { _ = add(member, allele, g) }); err != nil {
			return err
		}
	}
	for _, file := range j.Files {
		content, err := file.Open()
		if err != nil {
			return err
		}
		opened, err := ingest.Open(ctx, content)
		if err == nil {
			err = opened.Absences(j.Reference, file.Names, func(a ingest.Absence) error { return add(file.Members[a.Sample], a.Allele, a.Genotype) })
		}
		if _ = content.Close(); err != nil {
			return err
		}
	}
	return failed
}
