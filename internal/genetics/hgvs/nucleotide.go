package hgvs

import (
	"strconv"

	"github.com/variantry/variantry/internal/genetics/transcript"
)

// Coding returns the c. name of an edit on a transcript's strand, or the n. name if the transcript does not code.
func Coding(edit Edit, layout *transcript.Layout) string {
	prefix := "n."
	if layout.Coding() {
		prefix = "c."
	}
	return name(prefix, edit, func(dst []byte, position int) []byte {
		return appendPlace(dst, layout, layout.Locate(position))
	})
}

// Mitochondrial returns the m. name of an edit on the plus strand.
func Mitochondrial(edit Edit) string { return name("m.", edit, appendInt) }

func name(prefix string, edit Edit, appendPosition func([]byte, int) []byte) string {
	if !edit.Settled {
		return ""
	}
	first, last := edit.Start, edit.End()
	var verb, bases string
	switch {
	case edit.Duplication:
		first, verb = edit.Start-len(edit.Inserted), "dup"
	case edit.Deleted == "":
		first, last, verb, bases = last, first, "ins", edit.Inserted
	case edit.Inserted == "":
		verb = "del"
	case len(edit.Deleted) == 1 && len(edit.Inserted) == 1:
		verb, bases = edit.Deleted+">", edit.Inserted
	case edit.Inserted == reverseComplement(edit.Deleted):
		verb = "inv"
	default:
		verb, bases = "delins", edit.Inserted
	}
	text := appendPosition(append(make([]byte, 0, 32), prefix...), first)
	if last != first {
		text = appendPosition(append(text, '_'), last)
	}
	return string(append(append(text, verb...), bases...))
}

// appendPlace counts from the start codon, or in a non-coding transcript from its first base. There is no base 0.
func appendPlace(dst []byte, layout *transcript.Layout, place transcript.Place) []byte {
	counted := transcript.Span{Start: 1, End: layout.Length}
	if layout.Coding() {
		counted = layout.CodingBases
	}
	switch {
	case place.Base < counted.Start:
		dst = appendInt(dst, place.Base-counted.Start)
	case place.Base > counted.End:
		dst = appendInt(append(dst, '*'), place.Base-counted.End)
	default:
		dst = appendInt(dst, place.Base-counted.Start+1)
	}
	if place.Offset > 0 {
		dst = append(dst, '+')
	}
	if place.Offset != 0 {
		dst = appendInt(dst, place.Offset)
	}
	return dst
}

func appendInt(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }
