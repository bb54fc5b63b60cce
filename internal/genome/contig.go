package genome

import (
	"strconv"
	"strings"
)

// Contig is one of the 25 kept sequences: chromosomes 1 to 22, X, Y and the mitochondrion, in that order.
type Contig uint8

// The contigs that are not numbered.
const (
	X Contig = iota + 23
	Y
	Mitochondrion
)

// ParseContig reads any usual spelling: 17, chr17, NC_000017.11; M, MT, chrM, chrMT, NC_012920.1. It reports false for
// every other sequence, such as decoys, patches and unplaced scaffolds.
func ParseContig(name string) (Contig, bool) {
	name = strings.ToUpper(name)
	accession, _, _ := strings.Cut(name, ".")
	if accession == "NC_012920" {
		return Mitochondrion, true
	}
	if number, ok := strings.CutPrefix(accession, "NC_0000"); ok && len(number) == 2 {
		return numbered(strings.TrimPrefix(number, "0"), Y)
	}
	switch name = strings.TrimPrefix(name, "CHR"); name {
	case "X":
		return X, true
	case "Y":
		return Y, true
	case "M", "MT":
		return Mitochondrion, true
	}
	return numbered(name, 22)
}

func numbered(name string, last Contig) (Contig, bool) {
	n, err := strconv.ParseUint(name, 10, 8)
	if err != nil || n < 1 || Contig(n) > last {
		return 0, false
	}
	return Contig(n), true
}

// String returns the one internal spelling: 1 to 22, X, Y, MT.
func (c Contig) String() string {
	switch c {
	case X:
		return "X"
	case Y:
		return "Y"
	case Mitochondrion:
		return "MT"
	}
	return strconv.Itoa(int(c))
}
