package transcript

import "slices"

// The residues that are not among the twenty standard amino acids.
const (
	Stop           = '*'
	UnknownResidue = 'X'
	Selenocysteine = 'U'
)

// Code is a genetic code: the residues of all codons, with each base running through T, C, A, G.
type Code string

// NCBI translation tables 1 and 2.
const (
	StandardCode      Code = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
	MitochondrialCode Code = "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSS**VVVVAAAADDEEGGGG"
)

var baseRank = [256]uint8{'T': 1, 'C': 2, 'A': 3, 'G': 4}

// Residue translates the first three bases.
func (c Code) Residue(codon []byte) byte {
	first, second, third := baseRank[codon[0]], baseRank[codon[1]], baseRank[codon[2]]
	if first == 0 || second == 0 || third == 0 {
		return UnknownResidue
	}
	return c[(first-1)*16+(second-1)*4+third-1]
}

// Starts reports whether a codon starts translation wherever the code is used.
func (c Code) Starts(codon []byte) bool {
	if c == MitochondrialCode {
		return slices.Contains([]string{"ATG", "ATA", "ATT", "ATC", "GTG"}, string(codon[:3]))
	}
	return string(codon[:3]) == "ATG"
}

// Translate reads whole codons up to and including the first that is a stop or unknown.
func (c Code) Translate(bases []byte) []byte {
	var residues []byte
	for ; len(bases) >= 3; bases = bases[3:] {
		residue := c.Residue(bases)
		if residues = append(residues, residue); residue == Stop || residue == UnknownResidue {
			break
		}
	}
	return residues
}
