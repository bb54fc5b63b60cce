package gff_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/format/gff"
	"github.com/variantry/variantry/internal/platform/property"
)

func read(text string) (features []gff.Feature, err error) {
	err = gff.Each(strings.NewReader(text), func(f gff.Feature) error { features = append(features, f); return nil })
	return features, err
}

func TestAttributesReadBackAsWritten(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		a, b := rapid.StringMatching(`[a-z,;=%+\t]{1,8}`).Draw(t, "a"), rapid.String().Draw(t, "b")
		features, err := read("##gff-version 3\n1\t.\tCDS\t5\t9\t.\t-\t2\tXParent=x;Parent=" + url.QueryEscape(a) + "," + url.PathEscape(b) + "\n##FASTA\n>1\n")
		require.NoError(t, err)
		f := features[0]
		require.Equal(t, []any{5, 9, true, 2, []string{a, b}, a}, []any{f.Start, f.End, f.Minus, f.Phase, f.Values("Parent"), f.Get("ID", "Parent")})
	})
	_, err := read("#\n1\t.\texon\t9\t5\t.\t+\t.\t.\n")
	assert.ErrorContains(t, err, "line 2")
}

func FuzzEach(f *testing.F) {
	f.Add("1\t.\texon\t5\t9\t.\t+\t.\tID=a%2C;Parent=b,c\n")
	f.Fuzz(func(t *testing.T, text string) {
		features, _ := read(text)
		for _, f := range features {
			require.True(t, f.Start >= 1 && f.End >= f.Start)
			f.Get("ID", "Parent")
		}
	})
}
