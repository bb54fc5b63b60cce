// Package property runs property tests from a fixed seed, so that a failure repeats. Another seed, or more cases, can be
// asked for with -rapid.seed and -rapid.checks.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check tests that a property holds for generated input.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, holds)
}

// Bases generates DNA from few letters at a time, so that it is rich in repeats.
func Bases(shortest, longest int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		letters := rapid.SampledFrom([]string{"ACGT", "ACGT", "AC", "GT", "AAAT"}).Draw(t, "letters")
		return string(rapid.SliceOfN(rapid.SampledFrom([]byte(letters)), shortest, longest).Draw(t, "bases"))
	})
}
