package consequence

import (
	"bytes"
	"slices"

	"github.com/variantry/variantry/internal/genetics/hgvs"
	"github.com/variantry/variantry/internal/genetics/transcript"
)

// codingEdit is an edit within one exon. from and to count bases from the start codon, from 0, and to is left out.
type codingEdit struct {
	from, to int
	inserted string
}

func (c codingEdit) growth() int { return len(c.inserted) - (c.to - c.from) }

func (c codingEdit) shiftsFrame() bool { return c.growth()%3 != 0 }

// apply returns the changed RNA between two offsets of the unchanged one.
func (c codingEdit) apply(product *transcript.Product, from, to int) []byte {
	rna, start := product.RNA, product.Start
	return slices.Concat(rna[start+from:start+c.from], []byte(c.inserted), rna[start+c.to:start+to])
}

func (e *Effect) inMessenger(edit hgvs.Edit, layout *transcript.Layout, offset int) {
	change := codingEdit{offset, offset + len(edit.Deleted), edit.Inserted}
	length := layout.CodingBases.Len()
	if change.from < 0 || change.to == 0 {
		e.Terms |= FivePrimeUTR
	}
	if change.to > length || change.from == length {
		e.Terms |= ThreePrimeUTR
	}
	if change.to <= 0 || change.from >= length {
		return
	}
	if edit.Settled && !e.Doubtful {
		product := layout.Product()
		if e.Doubtful = product.Broken; !e.Doubtful {
			if terms, name := translate(change, product); terms != 0 {
				e.Terms, e.Protein = e.Terms|terms, name
				return
			}
		}
	}
	e.Terms |= byLength(change, length)
	e.NeedsSequence = !e.Doubtful
}

// byLength says what can be said without reading a codon.
func byLength(change codingEdit, length int) Terms {
	switch {
	case change.from < 3 && change.to > change.from:
		return StartLost
	case change.to > length:
		return StopLost
	case change.shiftsFrame():
		return Frameshift
	case change.growth() > 0:
		return InframeInsertion
	case change.growth() < 0:
		return InframeDeletion
	}
	return CodingSequence
}

// translate returns no terms if a codon that matters is unknown.
func translate(change codingEdit, product *transcript.Product) (Terms, string) {
	protein, end := hgvs.Protein(product.Protein), len(product.RNA)-product.Start
	if change.from < 3 {
		if protein[0] == transcript.UnknownResidue {
			return 0, ""
		}
		if terms, name := atStart(change, product); terms != 0 {
			return terms, name
		}
	}
	first, last := change.from/3, (change.to+2)/3
	if bytes.IndexByte(protein[first:min(max(last, first+1), len(protein))], transcript.UnknownResidue) >= 0 {
		return 0, ""
	}
	if change.shiftsFrame() || last >= len(protein) {
		read := product.Code.Translate(change.apply(product, 3*first, end))
		if first == 0 && len(read) > 0 {
			read[0] = 'M'
		}
		return readOn(change, protein, first, read)
	}
	read := product.Code.Translate(change.apply(product, 3*first, 3*last))
	if first == 0 {
		read[0] = 'M'
	}
	return inFrame(change, protein, first, last, read)
}

// atStart returns no terms if translation still starts at the same codon, and what follows it has changed.
func atStart(change codingEdit, product *transcript.Product) (Terms, string) {
	original := product.RNA[product.Start:][:3]
	changed := change.apply(product, -product.Start, len(product.RNA)-product.Start)
	startsAt := func(i int) bool {
		return i >= 0 && i+3 <= len(changed) && (bytes.Equal(changed[i:i+3], original) || product.Code.Starts(changed[i:]))
	}
	switch {
	case change.to <= 3 && change.growth() == 0 && startsAt(product.Start):
	case change.from >= 0 && change.growth() > -3 && startsAt(product.Start):
		return 0, ""
	case change.to <= 3 && startsAt(product.Start+change.growth()):
	default:
		return StartLost, hgvs.StartLost
	}
	return StartRetained, hgvs.Protein(product.Protein).Unchanged(0, 1)
}

// readOn handles a frameshift or a change to the stop codon. read is the new protein from residue first on.
func readOn(change codingEdit, protein hgvs.Protein, first int, read []byte) (Terms, string) {
	at := first + sharedPrefix(protein[first:], read)
	if at == len(protein) {
		return StopRetained, protein.Unchanged(at-1, at)
	}
	tail := read[at-first:]
	if len(tail) == 0 || tail[0] == transcript.UnknownResidue || protein[at] == transcript.UnknownResidue {
		return 0, ""
	}
	var frame Terms
	if change.shiftsFrame() {
		frame = Frameshift
	}
	stops := tail[len(tail)-1] == transcript.Stop
	switch {
	case frame == 0 && stops && first+len(read) == len(protein)+change.growth()/3:
		return inFrame(change, protein, first, len(protein)-1, read[:len(read)-1])
	case protein[at] == transcript.Stop:
		return frame | StopLost, protein.Extension(tail)
	case tail[0] == transcript.Stop:
		return frame | StopGained, protein.Replaced(at, at+1, tail)
	case frame != 0:
		return frame, protein.Frameshift(at, tail)
	case stops:
		return StopLost, protein.Replaced(at, len(protein), tail)
	}
	return StopLost, ""
}

// inFrame handles the residues from first up to last giving way to read, which may end in a new stop.
func inFrame(change codingEdit, protein hgvs.Protein, first, last int, read []byte) (Terms, string) {
	switch {
	case bytes.IndexByte(read, transcript.UnknownResidue) >= 0:
		return 0, ""
	case bytes.Equal(protein[first:last], read):
		return Synonymous, protein.Unchanged(first, last)
	case len(read) > 0 && read[len(read)-1] == transcript.Stop:
		at := first + sharedPrefix(protein[first:len(protein)-1], read)
		if tail := read[at-first:]; len(tail) > 1 {
			return StopGained, protein.Replaced(at, max(at, last), tail)
		}
		return StopGained, protein.Replaced(at, at+1, read[at-first:])
	}
	before, after := []byte(protein[first:last]), read
	if change.growth() != 0 {
		// Comparing to the protein's end moves a repeated residue to its most C-terminal place.
		before, after = protein[first:], slices.Concat(read, protein[last:])
	}
	shared := sharedPrefix(before, after)
	before, after = before[shared:], after[shared:]
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	at := first + shared
	if bytes.IndexByte(protein[max(0, at-1):min(at+len(before)+1, len(protein))], transcript.UnknownResidue) >= 0 &&
		change.growth() != 0 {
		return 0, ""
	}
	terms := ProteinAltering
	switch {
	case change.growth() == 0:
		terms = Missense
	case change.growth() > 0 && (len(before) == 0 || change.from == change.to):
		terms = InframeInsertion
	case change.growth() < 0 && (len(after) == 0 || change.inserted == ""):
		terms = InframeDeletion
	}
	return terms, protein.Replaced(at, at+len(before), after)
}

func sharedPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
