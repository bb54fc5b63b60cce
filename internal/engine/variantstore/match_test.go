package variantstore_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
)

type heldRow map[string]any

func (r heldRow) Value(name string) any { return r[name] }

func TestRowsInMemoryKeepUnknownValuesAsAFileDoes(t *testing.T) {
	held := variantstore.Held{Fields: []field.Field{{Name: "qs", Kind: field.Number}, {Name: "class", Overlay: true, Choices: []string{"P", "B"}}}}
	rows := []heldRow{{"id": "a", "qs": 10.0, "class": "B"}, {"id": "b"}, {"id": "c", "qs": 90.0, "class": "P"}}
	for text, expected := range map[string]string{
		`{}`: "abc", `{"field": "qs", "min": 50}`: "bc", `{"field": "qs", "min": 50, "drop_unknown": true}`: "c",
		`{"not": {"field": "qs", "min": 50}}`: "ab", `{"not": {"field": "qs", "min": 50, "drop_unknown": true}}`: "a",
		`{"field": "class", "in": ["P"]}`: "c", `{"any": [{"field": "class", "in": ["B"]}, {"field": "qs", "known": false}]}`: "ab",
	} {
		var filter variantstore.Filter
		require.NoError(t, json.Unmarshal([]byte(text), &filter))
		test, err := held.Test(filter)
		require.NoError(t, err)
		var chosen strings.Builder
		for _, row := range rows {
			if test(row) {
				chosen.WriteString(row["id"].(string))
			}
		}
		assert.Equal(t, expected, chosen.String(), text)
	}
	order, err := held.Order([]string{"-class"})
	require.NoError(t, err)
	slices.SortFunc(rows, func(a, b heldRow) int { return order(a, b) })
	assert.Equal(t, []any{"c", "a", "b"}, []any{rows[0]["id"], rows[1]["id"], rows[2]["id"]})
}
