package compiled_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/engine/reference/compiled"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/genome/genometest"
	"github.com/variantry/variantry/internal/platform/pack"
	"github.com/variantry/variantry/internal/platform/property"
)

func store[T any](t require.TestingT, folder string, write func(io.Writer) error, open func(string) (T, error)) T {
	var file bytes.Buffer
	require.NoError(t, write(&file))
	path := filepath.Join(folder, rand.Text())
	require.NoError(t, os.WriteFile(path, file.Bytes(), 0o600))
	opened, err := open(path)
	require.NoError(t, err)
	return opened
}

func TestSequenceReadsBackWithItsGaps(t *testing.T) {
	folder := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		bases, offset := rapid.StringMatching(`[ACGTacgtNR]{0,60}`).Draw(t, "bases"), rapid.IntRange(0, 9).Draw(t, "offset")
		sequence := store(t, folder, func(out io.Writer) error {
			writer := compiled.NewSequenceWriter(out)
			for _, contig := range []genome.Contig{3, 2} {
				writer.MoveTo(contig, offset+1)
				writer.Add([]byte(bases))
			}
			_, err := writer.Finish()
			return err
		}, compiled.OpenSequence)
		expected := genometest.Sequence(strings.Repeat("N", offset) + strings.ReplaceAll(strings.ToUpper(bases), "R", "N"))
		start := rapid.IntRange(-5, 70).Draw(t, "start")
		end := start + rapid.IntRange(0, 70).Draw(t, "length")
		require.Equal(t, string(expected.AppendBases(nil, 2, start, end)), string(compiled.Sequences{sequence}.AppendBases(nil, 2, start, end)))
	})
}

func TestEveryAlleleIsFoundAcrossBlocksAndNoOther(t *testing.T) {
	key := func(i int) []byte {
		return genome.Allele{Contig: genome.Contig(1 + i/1500), Position: 1 + i/7, Ref: "A", Alt: strings.Repeat("C", 1+i%7)}.AppendKey(nil)
	}
	alleles := store(t, t.TempDir(), func(out io.Writer) error {
		writer, err := compiled.NewAlleleWriter(out)
		for i := 1; i < 3000; i += 2 {
			err = errors.Join(err, writer.Add(key(i), pack.Int(nil, i)), writer.Add(key(i), pack.Int(nil, -1)))
		}
		_, finishErr := writer.Finish()
		return errors.Join(err, finishErr)
	}, compiled.OpenAlleles)
	cursor := alleles.Cursor()
	for step := range 3001 {
		i := step * 997 % 3001
		value, found, err := cursor.Find(key(i))
		require.NoError(t, err)
		require.Equal(t, i%2 == 1, found, i)
		require.Equal(t, i*(i%2), value.Int())
	}
}

func TestOverlapsAreThoseOfAPlainSearch(t *testing.T) {
	folder := t.TempDir()
	span := rapid.Custom(func(t *rapid.T) transcript.Span {
		start := rapid.IntRange(1, 200).Draw(t, "start")
		return transcript.Span{Start: start, End: start + rapid.IntRange(0, 150).Draw(t, "length")}
	})
	property.Check(t, func(t *rapid.T) {
		query := span.Draw(t, "query")
		var all, expected, found []*transcript.Transcript
		for i, s := range rapid.SliceOfN(span, 1, 20).Draw(t, "spans") {
			model := &transcript.Transcript{ID: strconv.Itoa(i), Contig: genome.Contig(1 + i%2), Minus: i%3 == 0, Exons: []transcript.Span{s}, CDS: s}
			if all = append(all, model); model.Contig == 2 && s.Start <= query.End && s.End >= query.Start {
				expected = append(expected, model)
			}
		}
		genes := store(t, folder, func(out io.Writer) error { return compiled.WriteGenes(out, all) }, compiled.OpenGenes)
		for _, number := range genes.AppendOverlapping(nil, 2, query.Start, query.End) {
			found = append(found, genes.Transcript(number))
		}
		require.ElementsMatch(t, expected, found)
	})
}

func TestACutFileDoesNotOpen(t *testing.T) {
	var file bytes.Buffer
	require.NoError(t, compiled.WriteGenes(&file, nil))
	path := filepath.Join(t.TempDir(), "genes")
	require.NoError(t, os.WriteFile(path, file.Bytes()[:file.Len()-1], 0o600))
	_, err := compiled.OpenGenes(path)
	assert.ErrorContains(t, err, "is damaged")
}
