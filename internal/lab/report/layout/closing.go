package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/report/words"
)

// closing cannot be hidden, so it holds the signature and all that the result rests on.
func (s sheet) closing() {
	d := s.data
	s.notCovered()
	s.Space(7)
	s.Together(func() {
		s.Write(text(label, s.Say("origin.title")), text(small, s.origin()), text(small, s.sources()))
		if s.issue.SignedBy != "" {
			s.Space(4)
			s.Callout(s.theme.Tint, s.theme.Accent,
				text(strong, s.Say("signed", "user", s.issue.SignedBy, "date", s.issue.SignedAt.Format(timestamp))),
				text(small, s.Say("signed.hash", "hash", d.ContentHash)))
		}
		var signatories []pdf.Cell
		for _, signatory := range d.Footer.Signatories {
			signatories = append(signatories, pdf.Cell{text(strong, signatory.Name), text(small, signatory.Title)})
		}
		if signatories != nil {
			s.Space(6)
			s.Rule(0.2, rule)
			s.Space(1.5)
			s.grid(3, signatories)
		}
		if notes := words.Join("\n\n", d.Footer.Notes, d.Footer.Contact); notes != "" {
			s.Space(3)
			s.prose(pdf.Style{Size: 8, Color: ink}, notes)
		}
	})
}

func (s sheet) origin() string {
	d := s.data
	rules, sets := "", ""
	if len(d.FilterSets) > 0 {
		sets = s.Say("origin.filtersets", "sets", strings.Join(d.FilterSets, "; "))
	}
	if d.RuleSet != "" {
		rules = s.Say("origin.rules", "rules", s.Say("rules."+d.RuleSet), "version", d.RulesVersion)
	}
	return words.Join(" ", s.Say("origin.text", "software", d.Software, "release", d.Release, "set", cmp.Or(d.GeneSet.Name, "–")), rules,
		s.Say("origin.filters", "filters", cmp.Or(s.filters(), s.Say("filter.none"))), sets)
}

// filters words the filter with which the analysis opens.
func (s sheet) filters() string {
	p := s.data.Analysis.Parameters
	var parts []string
	add := func(when bool, key string, value func() string) {
		if when {
			parts = append(parts, s.Say("filter."+key, "value", value()))
		}
	}
	none := func() string { return "" }
	add(slices.Contains(s.data.OpeningSteps, "show_offgeneset"), "geneset", none)
	add(slices.Contains(s.data.OpeningSteps, "show_offtarget"), "on_target", none)
	add(p.FilterNonPassed, "passed", none)
	add(p.MaxFrequency != nil, "frequency", func() string { return s.Number(*p.MaxFrequency, 8) })
	add(p.MaxLOEUF != nil, "loeuf", func() string { return s.Number(*p.MaxLOEUF, 3) })
	add(p.DiseaseGenes, "disease_genes", none)
	add(p.MinStars != nil, "stars", func() string { return s.Count(*p.MinStars) })
	add(len(p.Validities) > 0, "validity", func() string { return s.List("validity.", p.Validities, ", ") })
	add(len(p.Classes) > 0, "classes", func() string { return strings.Join(p.Classes, ", ") })
	add(len(p.Consequences) > 0, "consequences", func() string { return s.List("consequence.", p.Consequences, ", ") })
	return strings.Join(parts, "; ")
}

// sources names each source once, with its versions.
func (s sheet) sources() string {
	var names []string
	versions := map[string][]string{}
	for _, source := range s.data.Sources {
		version := source.Version
		if source.Scope != "complete" {
			version += " (" + s.Say("scope."+string(source.Scope)) + ")"
		}
		if versions[source.Name] == nil {
			names = append(names, source.Name)
		}
		if !slices.Contains(versions[source.Name], version) {
			versions[source.Name] = append(versions[source.Name], version)
		}
	}
	for i, name := range names {
		names[i] += " " + strings.Join(versions[name], ", ")
	}
	if names == nil {
		return ""
	}
	return s.Say("origin.sources", "sources", strings.Join(names, "; "))
}
