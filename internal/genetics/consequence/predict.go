// Package consequence works out what an allele does to a transcript. The terms and the names come from the same
// placement of the allele, the most 3' one, so every spelling of a change gives one result.
package consequence

import (
	"github.com/variantry/variantry/internal/genetics/hgvs"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

// FlankSize is how far from a transcript an allele still counts as upstream or downstream of it.
const FlankSize = 5000

// Effect is the consequence on one transcript. A name that cannot be told for certain is empty.
type Effect struct {
	Transcript *transcript.Transcript
	Terms      Terms
	// Exon and Intron count from 1 and are 0 where the allele touches none. Of several, they give the first.
	Exon, Intron int
	Coding       string // the c., n. or m. name
	Protein      string // the p. name
	// NeedsSequence means that more could be said if the release held the sequence here.
	NeedsSequence bool
	// Doubtful means that the transcript differs from the genome, so that its names may be off.
	Doubtful bool
}

// Predictor holds what all transcripts share about one allele.
type Predictor struct {
	allele   genome.Allele
	sequence genome.Sequence
	wrongRef bool
	edits    [2]hgvs.Edit
}

// NewPredictor takes a normalised allele. One whose Ref is not the reference gets terms by its position, and no names.
func NewPredictor(allele genome.Allele, sequence genome.Sequence, wrongRef bool) Predictor {
	return Predictor{allele: allele, sequence: sequence, wrongRef: wrongRef}
}

func (p *Predictor) edit(minus bool) hgvs.Edit {
	edit := &p.edits[0]
	if minus {
		edit = &p.edits[1]
	}
	if edit.Deleted == "" && edit.Inserted == "" {
		*edit = hgvs.NewEdit(p.allele, minus, p.sequence)
		edit.Settled = edit.Settled && !p.wrongRef
	}
	return *edit
}

// On returns the effect on a transcript of the allele's contig.
func (p *Predictor) On(layout *transcript.Layout) Effect {
	edit, effect := p.edit(layout.Minus), Effect{Transcript: layout.Transcript}
	whole := transcript.Span{Start: layout.Parts[0].Start, End: layout.Parts[len(layout.Parts)-1].End}
	switch {
	case edit.End() < whole.Start:
		effect.Terms = Upstream
		return effect
	case edit.Start > whole.End:
		effect.Terms = Downstream
		return effect
	case edit.Start <= whole.Start && edit.End() >= whole.End && edit.Inserted == "":
		effect.Terms = TranscriptAblation
	default:
		effect.Doubtful = layout.Doubtful()
		effect.inIntrons(edit, layout)
		effect.inExons(edit, layout)
	}
	if layout.Contig == genome.Mitochondrion {
		effect.Coding = hgvs.Mitochondrial(p.edit(false))
	} else {
		effect.Coding = hgvs.Coding(edit, layout)
	}
	effect.NeedsSequence = !p.wrongRef && (effect.NeedsSequence || effect.Coding == "")
	return effect
}

// touches reports whether an edit changes a base of a range or, for an insertion, lies between two of its bases.
func touches(edit hgvs.Edit, start, end int) bool {
	return start <= end && edit.Start <= end && edit.End() >= start
}

// reaches is like touches, but also counts an insertion at either edge of the range.
func reaches(edit hgvs.Edit, start, end int) bool {
	if edit.Deleted == "" {
		return touches(edit, start-1, end+1)
	}
	return touches(edit, start, end)
}

func (e *Effect) inExons(edit hgvs.Edit, layout *transcript.Layout) {
	for i := layout.ExonFrom(edit.Start - 1); i < len(layout.Parts) && layout.Parts[i].Start <= edit.End()+1; i++ {
		exon := layout.Parts[i]
		if !reaches(edit, exon.Start, exon.End) {
			continue
		}
		if e.Exon == 0 {
			e.Exon = i + 1
		}
		switch {
		case !layout.Coding():
			e.Terms |= NonCodingExon
		case edit.Start >= exon.Start && edit.End() <= exon.End:
			first := layout.Locate(exon.Start).Base + edit.Start - exon.Start
			e.inMessenger(edit, layout, first-layout.CodingBases.Start)
		default:
			e.Terms |= acrossExonEdge(edit, exon, layout.Translated)
		}
	}
	if e.Exon == 0 && !layout.Coding() {
		e.Terms |= NonCodingTranscript
	}
}

// acrossExonEdge gives terms by position alone, because what is spliced after such a change is not known.
func acrossExonEdge(edit hgvs.Edit, exon, translated transcript.Span) Terms {
	var terms Terms
	for term, part := range map[Terms]transcript.Span{
		FivePrimeUTR:   {Start: exon.Start, End: translated.Start - 1},
		StartLost:      {Start: translated.Start, End: translated.Start + 2},
		CodingSequence: translated,
		StopLost:       {Start: translated.End - 2, End: translated.End},
		ThreePrimeUTR:  {Start: translated.End + 1, End: exon.End},
	} {
		if touches(edit, max(part.Start, exon.Start), min(part.End, exon.End)) {
			terms |= term
		}
	}
	if terms&(StartLost|StopLost) != 0 {
		terms &^= CodingSequence
	}
	return terms
}
