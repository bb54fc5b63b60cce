package hgvs

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/genetics/transcript"
)

// Protein names changes to a reference protein, which ends in its stop. Indexes count from 0, and ranges leave out
// their end. Every name is in parentheses, because it is predicted from DNA.
type Protein []byte

var threeLetters = [256]string{
	'A': "Ala", 'R': "Arg", 'N': "Asn", 'D': "Asp", 'C': "Cys", 'Q': "Gln", 'E': "Glu", 'G': "Gly", 'H': "His",
	'I': "Ile", 'L': "Leu", 'K': "Lys", 'M': "Met", 'F': "Phe", 'P': "Pro", 'S': "Ser", 'T': "Thr", 'W': "Trp",
	'Y': "Tyr", 'V': "Val", transcript.Selenocysteine: "Sec", transcript.Stop: "Ter", transcript.UnknownResidue: "Xaa",
}

// StartLost is the name of a change that removes the start codon.
const StartLost = "p.(Met1?)"

// Unchanged names residues whose codons changed silently.
func (p Protein) Unchanged(from, to int) string { return "p.(" + p.span(from, to) + "=)" }

// Replaced names the residues from one index to another giving way to others. Either side may be empty.
func (p Protein) Replaced(from, to int, residues []byte) string {
	var change string
	switch {
	case len(residues) == 0:
		change = p.span(from, to) + "del"
	case from == to && bytes.HasSuffix(p[:from], residues):
		change = p.span(from-len(residues), from) + "dup"
	case from == to:
		change = p.span(from-1, from+1) + "ins" + spell(residues)
	case to == from+1 && len(residues) == 1:
		change = p.span(from, to) + spell(residues)
	default:
		change = p.span(from, to) + "delins" + spell(residues)
	}
	return "p.(" + change + ")"
}

// Frameshift names a new reading frame. tail is what it reads from the first changed residue on.
func (p Protein) Frameshift(at int, tail []byte) string {
	if tail[len(tail)-1] == transcript.UnknownResidue {
		return "p.(" + p.span(at, at+1) + "fs)"
	}
	return "p.(" + p.span(at, at+1) + spell(tail[:1]) + "fsTer" + stopAt(tail, len(tail)) + ")"
}

// Extension names a lost stop. tail is what is read from its place on.
func (p Protein) Extension(tail []byte) string {
	return "p.(" + p.span(len(p)-1, len(p)) + spell(tail[:1]) + "extTer" + stopAt(tail, len(tail)-1) + ")"
}

func stopAt(tail []byte, distance int) string {
	if tail[len(tail)-1] != transcript.Stop {
		return "?"
	}
	return strconv.Itoa(distance)
}

func (p Protein) span(from, to int) string {
	first := threeLetters[p[from]] + strconv.Itoa(from+1)
	if to == from+1 {
		return first
	}
	return first + "_" + threeLetters[p[to-1]] + strconv.Itoa(to)
}

func spell(residues []byte) string {
	var text strings.Builder
	for _, residue := range residues {
		text.WriteString(threeLetters[residue])
	}
	return text.String()
}
