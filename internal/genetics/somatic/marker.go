package somatic

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The biomarkers that are known by name.
const (
	Purity = "Purity"
	TMB    = "TMB"
	MSI    = "MSI"
	PDL1   = "PD-L1"
	HER2   = "HER2"
)

var notInName = regexp.MustCompile(`[^a-z0-9]`)

// MarkerNamed returns Purity, PDL1 or HER2 for their usual spellings, and otherwise nothing.
func MarkerNamed(name string) string {
	return map[string]string{
		"purity": Purity, "tumourpurity": Purity, "tumorpurity": Purity, "tumourcontent": Purity, "tumorcontent": Purity,
		"pdl1": PDL1, "pdl1tps": PDL1, "pdl1ihc": PDL1, "cd274": PDL1, "her2": HER2, "her2neu": HER2, "her2ihc": HER2, "erbb2": HER2,
	}[notInName.ReplaceAllString(strings.ToLower(name), "")]
}

var mentions = map[string]*regexp.Regexp{MSI: regexp.MustCompile(`(?i)\bMSI\b|mi[ck]rosat`), TMB: regexp.MustCompile(`(?i)\bTMB\b|mutation(al)? burden`)}

// Mentions reports whether a name that someone gave a biomarker speaks of MSI, or of TMB. Its level is then free text.
func Mentions(name, marker string) bool { return mentions[marker].MatchString(name) }

var percentage = regexp.MustCompile(`^(?:tps[:=]?)?(<|>=|≥|>)?(\d+(?:[.,]\d+)?)%?(?:tps)?$`)

// PDL1Band returns the band of a share of stained tumour cells, such as 60% or <1%. Other scores, such as a CPS, have none.
func PDL1Band(level string) string {
	parts := percentage.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(level), "")))
	if parts == nil {
		return ""
	}
	percent, _ := strconv.ParseFloat(strings.Replace(parts[2], ",", ".", 1), 64)
	switch under, over := parts[1] == "<", parts[1] != "<" && parts[1] != ""; {
	case percent > 100, under && percent > 1, over && percent < 1:
		return ""
	case under, percent < 1:
		return "below_1"
	case percent < 10:
		return "from_1"
	case percent < 50:
		return "from_10"
	}
	return "from_50"
}

var shares = regexp.MustCompile(`(?i)^(?:tps:?)?[<>=≤≥~]*([-−]?\d+(?:[.,]\d+)?)%?(?:[-–](\d+(?:[.,]\d+)?)%?)?(?:tps)?$`)

// ImpossibleShare reports whether a biomarker is a purity or a PD-L1 whose number or range lies outside 0 to 100. Words are not judged.
func ImpossibleShare(name, level string) bool {
	parts := shares.FindStringSubmatch(strings.Join(strings.Fields(level), ""))
	return parts != nil && slices.Contains([]string{Purity, PDL1}, MarkerNamed(name)) && slices.ContainsFunc(parts[1:], func(part string) bool {
		percent, _ := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-").Replace(part), 64)
		return percent < 0 || percent > 100
	})
}
