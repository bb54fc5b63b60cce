package extsort_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/platform/extsort"
	"github.com/variantry/variantry/internal/platform/property"
)

func TestSortsStablyWhateverTheMemory(t *testing.T) {
	folder := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.StringMatching(`(aaaaaaaa)?[ab\x00]{0,3}`), 0, 200).Draw(t, "keys")
		sorter := extsort.New(folder, rapid.SampledFrom([]int{300, 2000, 1 << 20}).Draw(t, "memory"))
		defer sorter.Close()
		var expected, sorted [][2]string
		for i, key := range keys {
			expected = append(expected, [2]string{key, strconv.Itoa(i)})
			require.NoError(t, sorter.Add([]byte(key), []byte(strconv.Itoa(i))))
		}
		slices.SortStableFunc(expected, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
		require.NoError(t, sorter.Each(func(key, value []byte) error {
			sorted = append(sorted, [2]string{string(key), string(value)})
			return nil
		}))
		require.Equal(t, expected, sorted)
	})
	left, _ := os.ReadDir(folder)
	assert.Empty(t, left)
}
