package gz_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"testing"

	"github.com/biogo/hts/bgzf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/format/gz"
)

func member(text string) []byte {
	var file bytes.Buffer
	writer := gzip.NewWriter(&file)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return file.Bytes()
}

func blocked(blocks ...string) []byte {
	var file bytes.Buffer
	writer := bgzf.NewWriter(&file, 1)
	for _, text := range blocks {
		_, _ = writer.Write([]byte(text))
		_ = writer.Flush()
	}
	_ = writer.Close()
	return file.Bytes()
}

func read(file []byte) (string, error) {
	reader, err := gz.NewReader(context.Background(), bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(reader, 1<<24))
	return string(text), err
}

func TestEveryFormGivesTheWholeText(t *testing.T) {
	for name, file := range map[string][]byte{
		"plain": []byte("one two"), "gzip": member("one two"), "two members": append(member("one "), member("two")...),
		"BGZF": blocked("one ", "two"), "BGZF files joined": append(blocked("one "), blocked("two")...),
	} {
		text, err := read(file)
		require.NoError(t, err, name)
		assert.Equal(t, "one two", text, name)
	}
}

func TestACutAtAnyByteIsNoticed(t *testing.T) {
	for _, file := range [][]byte{member("one two"), blocked("one ", "two ", "three")} {
		for size := 2; size < len(file); size++ {
			// A writer may close with two empty blocks, and losing the second loses nothing.
			if text, err := read(file[:size]); err != nil || text != "one two three" {
				require.ErrorIs(t, err, gz.ErrCutShort, "%d of %d bytes", size, len(file))
			}
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	file := member("one two")
	file[len(file)-6] ^= 1
	_, err := read(file)
	assert.ErrorIs(t, err, gz.ErrCorrupt)
}

func FuzzReader(f *testing.F) {
	f.Add(member("text"))
	f.Add(blocked("one", "two"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := read(file); err != nil && !errors.Is(err, gz.ErrCutShort) {
			require.ErrorIs(t, err, gz.ErrCorrupt)
		}
	})
}
