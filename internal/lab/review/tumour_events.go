package review

import (
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
)

// therapyForms are the forms of event that evidence can be about.
var therapyForms = []events.Form{events.CopyNumber, events.Structural, events.Fusion, events.DNAFusion}

// A gene is amplified from amplifiedCopies, and lost below lostCopies. Most tumours have many changes between the two.
const amplifiedCopies, lostCopies = 6, 0.5

func (s *Service) therapySheets(ctx context.Context, a *analysis.Analysis, tag string) (sheets []*sheet, err error) {
	for _, form := range therapyForms {
		found, err := s.sheet(ctx, a, tag, form)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, found)
	}
	return sheets, nil
}

// HashOfKey returns the hash of the variant or the event that an alteration's key belongs to.
func HashOfKey(key string) string {
	hash, _, _ := strings.Cut(key, " ")
	return hash
}

// eventCalls returns what the events do to the genes that are of concern.
func eventCalls(sheets []*sheet, concerns func(symbol string) bool) (calls []tumourCall) {
	places := map[string]int{}
	for _, ours := range sheets {
		for _, e := range ours.events {
			for _, a := range alterationsOf(e) {
				a.Key = e.Hash + " " + a.Gene
				if i, seen := places[a.Key]; seen { // it passes if it does so in either table
					calls[i].failed = calls[i].failed && e.Status == "FAIL"
				} else if concerns(a.Gene) || concerns(a.Partner) {
					places[a.Key], calls = len(calls), append(calls, tumourCall{Alteration: a, hash: e.Hash, failed: e.Status == "FAIL"})
				}
			}
		}
	}
	return calls
}

func alterationsOf(e *interpret.Event) (found []oncology.Alteration) {
	if e.Form.Row() == events.Fusion {
		return []oncology.Alteration{e.FusionAlteration()}
	}
	copies := e.CopyNumber
	if copies == nil && e.Ratio != nil {
		copies = new(2 * *e.Ratio)
	}
	for _, g := range e.Effects {
		switch {
		case e.Type() == event.Duplication && g.Effect == "whole_gain":
			found = append(found, oncology.Alteration{Kind: oncology.Amplification, Gene: g.Gene, Name: "Amplification", Shallow: copies == nil || *copies < amplifiedCopies})
		case e.Type() == event.Deletion && (g.Effect == "whole_loss" || g.Effect == "coding_loss"):
			found = append(found, oncology.Alteration{Kind: oncology.Deletion, Gene: g.Gene, Name: "Loss", Shallow: copies == nil || *copies >= lostCopies})
		}
	}
	return found
}

// addTherapies gives each event of a tumour the values of its most significant alteration.
func (s *Service) addTherapies(ctx context.Context, a *analysis.Analysis, tag string, form events.Form, all []*interpret.Event) error {
	if !a.Type().IsSomatic() || len(all) == 0 || !slices.Contains(therapyForms, form.Row()) {
		return nil
	}
	t, err := s.tumourOf(ctx, a, tag)
	if err != nil {
		return err
	}
	for _, e := range all {
		if found := t.weighed([]string{e.Hash}); len(found) > 0 && len(found[0].Claims) > 0 {
			value := func(name string) string { return field.TherapyValue(name, &found[0].Finding) }
			e.Therapy = interpret.Therapy{AMPTier: value(field.AMPTier), Level: value(field.TherapyLevel), Drugs: value(field.Drugs), Resistance: value(field.Resistance)}
			leadWith(e, found)
		}
	}
	// The sort is stable, so the table's own ranking holds within a tier.
	place := func(e *interpret.Event) int {
		last := oncology.Tier("III").Rank()
		if e.Status == "FAIL" || e.Dismissal != "" {
			return last
		}
		return min(oncology.Tier(e.AMPTier).Rank(), last)
	}
	slices.SortStableFunc(all, func(x, y *interpret.Event) int { return place(x) - place(y) })
	for i, e := range all {
		e.Rank = i + 1
	}
	return nil
}

// NameForTumour replaces each of a tumour's events by a copy that is named as its table names it.
func (s *Service) NameForTumour(ctx context.Context, a *analysis.Analysis, tag string, all []*interpret.Event) error {
	if !a.Type().IsSomatic() {
		return nil
	}
	t, err := s.tumourOf(ctx, a, tag)
	if err != nil {
		return err
	}
	for i, e := range all {
		all[i] = new(*e)
		leadWith(all[i], t.weighed([]string{e.Hash}))
	}
	return nil
}

// leadWith names an event by the genes that have a tier, and not by those of inherited diseases.
func leadWith(e *interpret.Event, found []Weighed) {
	var leading []string
	for _, w := range found {
		if w.Kind != oncology.Fusion && w.Tier.Rank() < oncology.Tier("III").Rank() && slices.Contains(e.Genes, w.Gene) {
			leading = append(leading, w.Gene)
		}
	}
	if leading != nil {
		others := slices.DeleteFunc(slices.Clone(e.Genes), func(symbol string) bool { return slices.Contains(leading, symbol) })
		e.Gene, e.Genes = leading[0], slices.Concat(leading, others)
	}
}
