// Package fasta streams FASTA files, so that a chromosome is never held in memory.
package fasta

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// ErrNotFASTA means that bases come before the first name.
var ErrNotFASTA = errors.New("the file does not start with a FASTA name line (>)")

// Name is the first word of a name line. A record named CONTIG:START-END, as samtools faidx writes it, is a region of
// that contig; any other record is a whole contig, which has Start 1 and End 0.
type Name struct {
	Contig     string
	Start, End int
}

var regionName = regexp.MustCompile(`^(.+):([1-9]\d{0,9})-([1-9]\d{0,9})$`)

func parseName(line string) Name {
	word, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), "\t", " "), " ")
	match := regionName.FindStringSubmatch(word)
	if match == nil {
		return Name{Contig: word, Start: 1}
	}
	start, _ := strconv.Atoi(match[2])
	end, _ := strconv.Atoi(match[3])
	return Name{match[1], start, end}
}

// Visitor receives each record's name, its bases in pieces as the file spells them, and its end.
type Visitor interface {
	Begin(Name) error
	Bases([]byte) error
	End() error
}

// Walk reads uncompressed text to its end. Lines of bases may have any length.
func Walk(text io.Reader, visitor Visitor) error {
	in := bufio.NewReaderSize(text, 1<<18)
	inRecord, lineStart := false, true
	for {
		piece, readErr := in.ReadSlice('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) && !errors.Is(readErr, bufio.ErrBufferFull) {
			return readErr
		}
		var err error
		switch bases := bytes.TrimSpace(piece); {
		case len(bases) == 0:
		case lineStart && piece[0] == '>':
			if inRecord {
				err = visitor.End()
			}
			if inRecord = true; err == nil {
				err = visitor.Begin(parseName(string(piece[1:])))
			}
		case !inRecord:
			err = ErrNotFASTA
		default:
			err = visitor.Bases(bases)
		}
		switch lineStart = readErr == nil; {
		case err != nil:
			return err
		case errors.Is(readErr, io.EOF) && inRecord:
			return visitor.End()
		case errors.Is(readErr, io.EOF):
			return ErrNotFASTA
		}
	}
}
