package acmg

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/genetics/consequence"
	"github.com/variantry/variantry/internal/genetics/gene"
)

// Reporting is a gene's rule in ACMG's list of secondary findings. The values are stored and served.
type Reporting string

// The rules.
const (
	ReportAny        Reporting = "any"
	ReportTwo        Reporting = "two_alleles" // homozygous, hemizygous, or two variants that are not known to be in cis
	ReportTruncating Reporting = "truncating"
	ReportHomozygous Reporting = "named_homozygous" // one named change, in both copies
	// ReportUnread is a wording that the program does not know. Every pathogenic variant is shown, for a person to judge.
	ReportUnread Reporting = "unread"
)

// Reportings lists the rules.
var Reportings = []string{string(ReportAny), string(ReportTwo), string(ReportTruncating), string(ReportHomozygous), string(ReportUnread)}

// CancerGenes are those that the list has for a risk of tumours. Its newer files do not say which they are.
var CancerGenes = strings.Fields(`APC BMPR1A BRCA1 BRCA2 MAX MEN1 MLH1 MSH2 MSH6 MUTYH NF2 PALB2 PMS2 PTEN RB1 RET SDHAF2 SDHB SDHC SDHD
	SMAD4 STK11 TMEM127 TP53 TSC1 TSC2 VHL WT1`)

var (
	namedChange = regexp.MustCompile(`p\.([A-Z]\d+[A-Z])`)
	twoVariants = regexp.MustCompile(`\b(2|two) (het|variants)|biallelic`)
	anyVariant  = regexp.MustCompile(`^all (hemi, het, homozygous )?p and lp$`)
)

// ReportingOf reads a gene's rule, and the change that it names, such as C282Y. The gene must be on the list. Of several
// rules the widest holds.
func ReportingOf(facts *gene.Facts) (rule Reporting, change string) {
	for _, finding := range facts.SecondaryFindings {
		text := strings.ToLower(strings.TrimSpace(finding.Rule))
		switch named := namedChange.FindStringSubmatch(finding.Rule); {
		case anyVariant.MatchString(text):
			return ReportAny, ""
		case named != nil && strings.Contains(text, "homozyg"):
			rule, change = ReportHomozygous, named[1]
		case twoVariants.MatchString(text):
			rule = ReportTwo
		case strings.Contains(text, "truncating"):
			rule = ReportTruncating
		default:
			return ReportUnread, ""
		}
	}
	return rule, change
}

// Admits reports whether a rule is about a change of this sort, whatever its class and genotype.
func (r Reporting) Admits(effect *consequence.Effect, change string) bool {
	switch residues := effect.Residues; r {
	case ReportTruncating:
		return KindOf(effect.Terms).Null()
	case ReportHomozygous:
		return effect.Terms&consequence.Missense != 0 && change == string(residues.Ref)+strconv.Itoa(residues.First)+string(residues.Alt)
	}
	return r != ""
}
