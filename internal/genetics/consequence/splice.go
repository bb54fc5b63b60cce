package consequence

import (
	"github.com/variantry/variantry/internal/genetics/hgvs"
	"github.com/variantry/variantry/internal/genetics/transcript"
)

func (e *Effect) inIntrons(edit hgvs.Edit, layout *transcript.Layout) {
	first := max(0, layout.ExonFrom(edit.Start-4)-1)
	for i := first; i < len(layout.Parts)-1 && layout.Parts[i].End <= edit.End()+3; i++ {
		intron, isIntron := layout.Intron(i)
		inside := touches(edit, intron.Start, intron.End)
		switch {
		case isIntron:
			e.Terms |= spliceTerms(edit, intron)
			if inside && e.Intron == 0 {
				e.Intron = i + 1
			}
		case inside && layout.Coding() && touches(edit, layout.Translated.Start, layout.Translated.End):
			e.Terms |= CodingSequence
		case inside:
			e.Terms |= Intron
		}
	}
}

// spliceTerms uses the Sequence Ontology's distances: the two bases at each end of an intron are the splice sites, and
// the splice region is 1 to 3 bases into the exon and 3 to 8 into the intron.
func spliceTerms(edit hgvs.Edit, intron transcript.Span) Terms {
	start, end := intron.Start, intron.End
	var terms Terms
	if touches(edit, start, start+1) {
		terms |= SpliceDonor
	}
	if touches(edit, end-1, end) {
		terms |= SpliceAcceptor
	}
	if touches(edit, start+4, start+4) {
		terms |= SpliceDonorFifthBase
	} else if touches(edit, start+2, start+5) {
		terms |= SpliceDonorRegion
	}
	if terms == 0 && (touches(edit, start-3, start+7) || touches(edit, end-7, end+3)) {
		terms |= SpliceRegion
	}
	if reaches(edit, end-16, end-2) {
		terms |= PolypyrimidineTract
	}
	if reaches(edit, start+2, end-2) {
		terms |= Intron
	}
	return terms
}
