package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/atomicfile"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	write := func(text string, failure error) error {
		return atomicfile.Write(path, func(out io.Writer) error {
			_, err := io.WriteString(out, text)
			return errors.Join(err, failure)
		})
	}
	require.NoError(t, write("old", nil))
	require.ErrorIs(t, write(strings.Repeat("new", 1<<20), io.ErrUnexpectedEOF), io.ErrUnexpectedEOF)
	content, _ := os.ReadFile(path)
	assert.Equal(t, "old", string(content))
	files, _ := os.ReadDir(filepath.Dir(path))
	assert.Len(t, files, 1)
}
