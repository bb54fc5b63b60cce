package lookup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/hgvs"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// reader returns the alleles that a change stands for on one transcript.
type reader func(*transcript.Layout) ([]genome.Allele, error)

func (r Resolver) nucleotideReader(change hgvs.Description, coding bool) reader {
	return func(layout *transcript.Layout) ([]genome.Allele, error) {
		if coding && !layout.Coding() {
			return nil, hgvs.ErrNoSuchPosition
		}
		allele, err := change.OnTranscript(layout, coding, r.Release.Sequence)
		if errors.Is(err, hgvs.ErrNoChange) {
			place := fmt.Sprintf("%s:%d", allele.Contig, allele.Position)
			err = problem.Invalid("name_in_assembly_error", "The assembly itself has this allele, at %s. A sample that has it on both copies has no "+
				"call there, and a call there shows a copy without it. Look at that position.", place).With("place", place)
		}
		return []genome.Allele{allele}, err
	}
}

// choice is some transcripts that a reference may mean.
type choice struct {
	transcripts []*transcript.Transcript
	notes       []Note
}

// onTranscripts reads a change on the likeliest transcripts that it fits. If it fits none, the likeliest says why.
func (r Resolver) onTranscripts(reference string, read reader) ([]Match, error) {
	choices, err := r.choices(reference)
	for _, choice := range choices {
		var matches []Match
		for _, t := range choice.transcripts {
			layout := transcript.NewLayout(t, r.Release.Sequence)
			alleles, failure := read(layout)
			if failure != nil {
				err = cmp.Or(err, failure)
				continue
			}
			for _, allele := range alleles {
				match := r.match(allele, choice.notes...)
				change := hgvs.OnStrand(allele, t.Minus)
				if match.Transcript = t.ID; layout.DoubtfulAt(transcript.Span{Start: change.Start, End: change.End()}) {
					match.Notes = append(slices.Clip(match.Notes), Uncertain)
				}
				if !slices.ContainsFunc(matches, func(other Match) bool { return other.Allele == match.Allele }) {
					matches = append(matches, match)
				}
			}
		}
		if len(matches) > 0 {
			return matches, nil
		}
		// Only a name that is shown not to fit may be read on another transcript.
		if code := problem.CodeOf(err); len(choice.transcripts) > 0 && code != "name_reference_error" && code != "name_position_error" {
			break
		}
	}
	return nil, err
}

// choices reads a reference such as NM_007294.4, BRCA1, NM_007294.4(BRCA1) or NC_000017.11(NM_007294.4).
func (r Resolver) choices(reference string) ([]choice, error) {
	words := strings.FieldsFunc(genome.UpperSymbol(reference), func(c rune) bool { return strings.ContainsRune("() :", c) })
	words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "NC_") || strings.HasPrefix(word, "NG_") })
	if len(words) == 0 {
		return nil, ErrUnreadable
	}
	if i := slices.IndexFunc(words, isAccession); i >= 0 {
		return r.ofAccession(words[i])
	}
	name := words[0]
	if gene, found := r.Release.FindGene(name); found {
		name = cmp.Or(gene.HGNC, gene.Symbol)
	}
	choices := make([]choice, 4)
	for _, t := range r.Release.Transcripts(name) {
		rank := 3
		switch {
		case slices.ContainsFunc(r.Preferred, t.Has):
			rank = 0
		case t.Preference == transcript.MANESelect || t.Preference == transcript.MANEPlusClinical:
			rank = 1
		case t.Preference == transcript.Canonical:
			rank = 2
		}
		choices[rank].transcripts = append(choices[rank].transcripts, t)
	}
	if choices = slices.DeleteFunc(choices, func(c choice) bool { return len(c.transcripts) == 0 }); len(choices) == 0 {
		return nil, unknownReference(words[0])
	}
	for i := range choices {
		// MANE Select comes first among equals.
		slices.SortStableFunc(choices[i].transcripts, func(a, b *transcript.Transcript) int { return cmp.Compare(b.Preference, a.Preference) })
		if i > 0 {
			choices[i].notes = []Note{OtherTranscript}
		}
	}
	return choices, nil
}

func isAccession(word string) bool {
	return strings.Contains(word, "_") || (len(word) > 10 && strings.HasPrefix(word, "ENS"))
}

func (r Resolver) ofAccession(id string) ([]choice, error) {
	transcripts := r.Release.Transcripts(transcript.Accession(id))
	exact := slices.DeleteFunc(slices.Clone(transcripts), func(t *transcript.Transcript) bool {
		return t.ID != id && t.EnsemblID != id && !slices.Contains(t.Proteins, id)
	})
	switch {
	case len(transcripts) == 0:
		return nil, unknownReference(id)
	case len(exact) > 0:
		return []choice{{transcripts: exact}}, nil
	case id == transcript.Accession(id):
		return []choice{{transcripts: transcripts}}, nil
	}
	return []choice{{transcripts, []Note{OtherVersion}}}, nil
}

func unknownReference(name string) error {
	return problem.Invalid("name_unknown_reference_error", "The release has no gene or transcript %s on this assembly.", name).With("name", name)
}
