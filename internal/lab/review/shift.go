package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genome"
)

// The ways in which a variant can shift.
const (
	NewCandidate  = "new_candidate"
	LostCandidate = "lost_candidate"
	OtherClass    = "class"
	OtherClinVar  = "clinvar"
	OtherName     = "name"
	OtherVerdict  = "verdict"
	OtherTier     = "tier"
)

// Shift is how what is said of one variant has changed, or would change. It is stored.
type Shift struct {
	Kinds     []string  `json:"kinds" enum:"new_candidate,lost_candidate,class,clinvar,name,verdict,tier"`
	Before    *Snapshot `json:"before,omitempty"`
	After     *Snapshot `json:"after,omitempty"`
	Reported  string    `json:"reported_as,omitempty" doc:"Its class in the report in force, or none if it had none. Absent if that does not have it"`
	Secondary bool      `json:"secondary_finding,omitempty" doc:"It is a secondary finding, which a case that refuses them does not list"`
}

// Variant returns the later snapshot, if there is one.
func (c *Shift) Variant() *Snapshot { return cmp.Or(c.After, c.Before) }

// Raises reports whether the program or ClinVar newly calls a variant in the gene set pathogenic, or it is newly of tier I.
func (c *Shift) Raises() bool {
	before := cmp.Or(c.Before, &Snapshot{})
	return c.After != nil && !c.After.OffSet && (Pathogenic(c.After.Class) && !Pathogenic(before.Class) || c.After.inClinVar() && !before.inClinVar() ||
		c.After.Actionability.strong() && !before.Actionability.strong())
}

// candidacy is 2 for a variant in the gene set that anyone calls pathogenic or that is of tier I, 1 for one that leans that way, and otherwise 0.
func (v *Snapshot) candidacy() int {
	switch {
	case v == nil || v.OffSet:
		return 0
	case v.grave() || v.Actionability.strong():
		return 2
	case strings.HasSuffix(v.Class, "+"):
		return 1
	}
	return 0
}

// clinVarStance leaves out the differences between ClinVar's terms that lie on one side.
func (v *Snapshot) clinVarStance() string {
	side, classified := acmg.ClinVarSide(v.ClinVar)
	return fmt.Sprint(side, classified, slices.Contains(v.ClinVar, "conflicting"))
}

// ShiftOf compares two snapshots of a variant, of which one may be missing. It has no kinds if nothing differs.
func ShiftOf(before, after *Snapshot) Shift {
	c := Shift{Before: before, After: after}
	note := func(kind string, differs bool) {
		if differs {
			c.Kinds = append(c.Kinds, kind)
		}
	}
	note(NewCandidate, after.candidacy() > before.candidacy())
	note(LostCandidate, after.candidacy() == 0 && before.candidacy() > 0)
	if before != nil && after != nil {
		note(OtherClass, before.Class != after.Class)
		note(OtherClinVar, before.clinVarStance() != after.clinVarStance())
		note(OtherName, before.Name() != after.Name() || before.Transcript != after.Transcript || before.HGVSp != after.HGVSp)
		note(OtherVerdict, before.Verdict != after.Verdict)
		note(OtherTier, before.Actionability != nil && after.Actionability != nil && *before.Actionability != *after.Actionability)
	}
	v := c.Variant()
	c.Secondary = v.unordered && !v.Marked && (v.named || before.grave() || after.grave())
	return c
}

// SortShifts puts first what is reported or marked, then new candidates, and then the graver.
func SortShifts(shifts []Shift) {
	weight := func(c Shift) (weight int) {
		for _, holds := range []bool{c.Reported != "" || c.Variant().Marked, slices.Contains(c.Kinds, NewCandidate), c.After.grave(), c.Before.grave()} {
			if weight *= 2; holds {
				weight++
			}
		}
		return weight
	}
	slices.SortFunc(shifts, func(a, b Shift) int {
		return cmp.Or(weight(b)-weight(a), cmp.Compare(a.Variant().Name(), b.Variant().Name()), cmp.Compare(a.Variant().Hash, b.Variant().Hash))
	})
}

// aligned returns the call as a release places it, which differs only for an indel that had no sequence to align against.
func (c storedCall) aligned(release *reference.Release) storedCall {
	if !slices.Contains(c.Flags, annotate.FlagUnaligned) {
		return c
	}
	if allele, aligned := genome.Normalise(callOf(c.ID).Allele, release.Sequence); aligned {
		c.ID, c.Flags = allele.String(), slices.DeleteFunc(slices.Clone(c.Flags), func(flag string) bool { return flag == annotate.FlagUnaligned })
	}
	return c
}

// Counterparts returns, by the hashes of some variants in another annotation of the analysis, what this one says of each.
func (l Lens) Counterparts(ctx context.Context, variants map[string]*Snapshot) (map[string]*Snapshot, error) {
	release, err := l.s.Analyses.Release(ctx, l.a, "")
	if err != nil {
		return nil, err
	}
	there := map[string]string{}
	for hash, v := range variants {
		if there[hash] = hash; v.Form == "" {
			there[hash] = callOf(v.call.aligned(release).ID).Hash(l.a.Assembly)
		}
	}
	found, err := l.Snapshots(ctx, slices.Collect(maps.Values(there)))
	paired := map[string]*Snapshot{}
	for hash := range variants {
		paired[hash] = found[there[hash]]
	}
	return paired, err
}

// Compare returns how the variants that are candidates or judged in either of two annotations differ between them.
func Compare(ctx context.Context, before, after Lens) ([]Shift, error) {
	was, err := before.notable(ctx)
	if err != nil {
		return nil, err
	}
	is, err := after.notable(ctx)
	if err != nil {
		return nil, err
	}
	became, err := after.Counterparts(ctx, was)
	if err != nil {
		return nil, err
	}
	shifts := []Shift{}
	for hash, v := range was {
		if shifts = append(shifts, ShiftOf(v, became[hash])); became[hash] != nil {
			delete(is, became[hash].Hash)
		}
	}
	earlier, err := before.Counterparts(ctx, is)
	for hash, v := range is {
		shifts = append(shifts, ShiftOf(earlier[hash], v))
	}
	shifts = slices.DeleteFunc(shifts, func(c Shift) bool {
		v := c.Variant()
		return len(c.Kinds) == 0 || c.Before.candidacy()+c.After.candidacy() == 0 && !v.Marked && v.Verdict == ""
	})
	SortShifts(shifts)
	return shifts, err
}
