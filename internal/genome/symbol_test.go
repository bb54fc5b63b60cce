package genome_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/genome"
)

func TestATurkishKeyboardTypesTheSameSymbols(t *testing.T) {
	for _, typed := range []string{"kit", "kıt", "KİT", "KIT"} {
		assert.Equal(t, "KIT", genome.UpperSymbol(typed), typed)
	}
}
