package interpret_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
)

// The panel translates a field's description only where its English texts have the same words.
func TestThePanelHasEveryFieldsDescription(t *testing.T) {
	file, err := os.ReadFile("../../../web/src/locales/en/field-hints.json")
	require.NoError(t, err)
	var hints map[string]map[string]string
	require.NoError(t, json.Unmarshal(file, &hints))

	sections := map[string][]field.Field{"fieldHint": field.Small}
	for _, form := range []events.Form{events.Structural, events.CopyNumber, events.Repeat, events.Fusion, events.Paralog} {
		sections["eventFieldHint"] = append(sections["eventFieldHint"], interpret.Fields(form)...)
	}
	for section, fields := range sections {
		for _, f := range fields {
			if !f.Internal {
				assert.Equal(t, strings.ReplaceAll(f.Doc, "'", "’"), hints[section][f.Name], "%s.%s", section, f.Name)
			}
		}
	}
}
