package secret_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/secret"
)

func TestASecretOpensOnlyWithItsKeyAndPurpose(t *testing.T) {
	t.Setenv(secret.Variable, "")
	dir := t.TempDir()
	first, err := secret.Load(dir)
	require.NoError(t, err)
	sealed := first.Seal("user 1", "the seed")
	assert.NotEqual(t, sealed, first.Seal("user 1", "the seed"))
	file, err := os.Stat(filepath.Join(dir, secret.FileName))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), file.Mode())

	again, err := secret.Load(dir)
	require.NoError(t, err)
	opened, err := again.Open("user 1", sealed)
	require.NoError(t, err)
	assert.Equal(t, "the seed", opened)
	for purpose, text := range map[string]string{"user 2": sealed, "user 1": sealed[:len(sealed)-2], "": ""} {
		_, err = again.Open(purpose, text)
		assert.ErrorIs(t, err, secret.ErrUnreadable)
	}

	t.Setenv(secret.Variable, strings.Repeat("k", 32))
	other, err := secret.Load(dir)
	require.NoError(t, err)
	_, err = other.Open("user 1", sealed)
	assert.ErrorIs(t, err, secret.ErrUnreadable)
	t.Setenv(secret.Variable, "short")
	_, err = secret.Load(dir)
	assert.ErrorContains(t, err, "32")
}
