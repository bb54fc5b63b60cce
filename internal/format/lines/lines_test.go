package lines_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/format/lines"
	"github.com/variantry/variantry/internal/platform/property"
)

func collect(text io.Reader) (read []string, err error) {
	err = lines.Each(text, func(line []byte) error { read = append(read, string(line)); return nil })
	return read, err
}

func TestLinesSurviveTheirEndings(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		long := rapid.Just(strings.Repeat("x", 600_000))
		written := rapid.SliceOfN(rapid.OneOf(rapid.StringMatching(`[a-z\t ]{1,9}`), long), 1, 4).Draw(t, "lines")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "end")
		text := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + strings.Join(written, end) + rapid.SampledFrom([]string{"", end}).Draw(t, "last")
		read, err := collect(strings.NewReader(text))
		require.NoError(t, err)
		require.True(t, slices.Equal(written, read))
	})
}

func TestTheHalfLineBeforeAnErrorIsWithheld(t *testing.T) {
	read, err := collect(io.MultiReader(strings.NewReader("whole\nhal"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	require.EqualError(t, err, "line 2: unexpected EOF")
	assert.Equal(t, []string{"whole"}, read)
}
