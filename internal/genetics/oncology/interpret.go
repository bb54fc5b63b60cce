package oncology

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Claim is evidence that is about an alteration, weighed for the case's tumour.
type Claim struct {
	*Evidence
	Match    Match    `json:"match" enum:"allele,protein,codon,exon,category,unproven" doc:"unproven gives no level: the evidence is about harmful variants of the gene, or about deep changes of its copies, and this one is not known to be such"`
	Relation Relation `json:"relation" enum:"same,subtype,other" doc:"Of its disease to the case's tumour"`
	Level    Level    `json:"level,omitempty" enum:"1,2A,2B,3A,3B,4,R1,R2"`
	Tier     Tier     `json:"tier,omitempty" enum:"IA,IB,IIC,IID"`
	Trial    int      `json:"trial_level,omitempty"`
	// Of is the key of the alteration that it is about, and With those of the others that its profile needs.
	Of   string   `json:"of"`
	With []string `json:"with,omitempty"`

	gene, partner string
}

// Profile returns the keys of all the alterations that the claim needs.
func (c Claim) Profile() []string { return append([]string{c.Of}, c.With...) }

// Therapy is a drug or a combination that evidence favours for an alteration.
type Therapy struct {
	Name   string  `json:"name" doc:"A combination's drugs are joined by +"`
	Level  Level   `json:"level" enum:"1,2A,2B,3A,3B,4"`
	Claims []Claim `json:"claims"`
	// Resistance is that of any of the tumour's alterations to one of its drugs.
	Resistance []Claim `json:"resistance"`
	Against    []Claim `json:"against" doc:"Evidence that does not support it"`
	Overruled  bool    `json:"overruled" doc:"The resistance outweighs it, so it is no recommendation"`
	// OverruledBy is the part of Resistance that does so.
	OverruledBy []Claim `json:"-"`
}

// Finding is what the evidence says of one alteration.
type Finding struct {
	Key string `json:"key"`
	// Level is that of the best therapy that is not overruled, and Resistance the strongest level of resistance.
	Level       Level     `json:"therapy_level,omitempty" enum:"1,2A,2B,3A,3B,4"`
	Resistance  Level     `json:"resistance_level,omitempty" enum:"R1,R2"`
	Tier        Tier      `json:"amp_tier" enum:"IA,IB,IIC,IID,III,IV"`
	Trial       int       `json:"trial_level,omitempty"`
	Indications []string  `json:"indications" enum:"D,Px,R1,R2"`
	Categories  []string  `json:"categories" enum:"predisposing_mutation,predictive_biomarker_pathway,diagnosis,resistance,prognosis"`
	Therapies   []Therapy `json:"therapies" doc:"The strongest first"`
	Claims      []Claim   `json:"claims" doc:"All evidence that matches, the strongest first"`
}

// Drugs names the therapies that are not overruled, the strongest first.
func (f *Finding) Drugs() (names []string) {
	for _, t := range f.Therapies {
		if !t.Overruled {
			names = append(names, t.Name)
		}
	}
	return names
}

// Resisted names the therapies to which the alteration has a level of resistance, the strongest first.
func (f *Finding) Resisted() (names []string) {
	for _, claim := range f.Claims {
		for _, name := range claim.therapies() {
			if claim.resists() && claim.Level != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// ResistanceTo returns the claims behind one of those, the strongest level first.
func (f *Finding) ResistanceTo(therapy string) []Claim {
	claims := slices.DeleteFunc(slices.Clone(f.Claims), func(c Claim) bool { return !c.resists() || c.Level == "" || !c.aboutWhole(therapy) })
	slices.SortStableFunc(claims, func(a, b Claim) int { return a.Level.Rank() - b.Level.Rank() })
	return claims
}

// BestLevel returns the stronger of Level and Resistance.
func (f *Finding) BestLevel() Level {
	if f.Resistance.Rank() < f.Level.Rank() {
		return f.Resistance
	}
	return f.Level
}

// Case is what findings depend on besides the alterations.
type Case struct {
	// Tumour is a code of OncoTree, and empty if it is not known.
	Tumour string
	// More is evidence beyond the release's, such as the site's own.
	More []Evidence
	// Roles holds a site's corrections, by symbol.
	Roles map[string]Role
}

// WithRoles returns the knowledge with some genes' roles corrected.
func (k *Knowledge) WithRoles(roles map[string]Role) *Knowledge {
	if len(roles) == 0 {
		return k
	}
	corrected := *k
	corrected.genes = maps.Clone(k.genes)
	for symbol, role := range roles {
		g := *k.Gene(symbol)
		g.Symbol, g.Role, corrected.genes[symbol] = symbol, role, &g
	}
	return &corrected
}

// Interpret returns a finding for each alteration, in their order. They are weighed together, because one can complete
// another's profile or resist its therapy.
func (k *Knowledge) Interpret(alterations []Alteration, c Case) []Finding {
	k = k.WithRoles(c.Roles)
	given, more := len(alterations), map[string][]rule{}
	k.index(more, c.More)
	// A fusion that defines the tumour completes a profile although the test could not see it.
	for _, code := range k.Lineage(c.Tumour) {
		if pair, defines := defining[code]; defines {
			alterations = append(alterations[:given:given], Alteration{Kind: Fusion, Gene: pair[0], Partner: pair[1]})
		}
	}
	byGene := map[string][]int{}
	for i, a := range alterations {
		if byGene[a.Gene] = append(byGene[a.Gene], i); a.Partner != "" && a.Partner != a.Gene {
			byGene[a.Partner] = append(byGene[a.Partner], i)
		}
	}
	findings, seen := make([]Finding, len(alterations)), map[*Evidence]bool{}
	met := map[*profile]hits{}
	for symbol := range byGene {
		for _, r := range slices.Concat(k.rules[symbol], more[symbol]) {
			if _, known := met[r.profile]; !known {
				var among []int
				for _, named := range r.profile.genes() {
					among = append(among, byGene[named]...)
				}
				if found, holds := k.meet(r.profile, alterations, among); holds {
					met[r.profile] = found
				} else {
					met[r.profile] = nil
				}
			}
			if !seen[r.Evidence] {
				seen[r.Evidence] = true
				k.claim(findings, alterations, r, met[r.profile], c.Tumour)
			}
		}
	}
	findings = findings[:given]
	var resistance []Claim
	for i := range findings {
		slices.SortFunc(findings[i].Claims, compareClaims)
		for _, claim := range findings[i].Claims {
			if claim.resists() && claim.Match != Unproven && !alterations[i].harmless() {
				resistance = append(resistance, claim)
			}
		}
	}
	slices.SortStableFunc(resistance, compareClaims)
	for i := range findings {
		findings[i].Key = alterations[i].Key
		findings[i].gather(resistance)
	}
	for i := range findings {
		findings[i].sum(&alterations[i], findings)
	}
	return findings
}

func (k *Knowledge) claim(findings []Finding, alterations []Alteration, r rule, found hits, tumour string) {
	relation, combined := k.Relate(r.Tumours, tumour), r.profile.operator == "AND"
	for i, match := range found {
		a := &alterations[i]
		claim := Claim{Evidence: r.Evidence, Match: match, Relation: relation, Of: a.Key, gene: a.Gene, partner: a.Partner}
		for other := range found {
			if combined && other != i && alterations[other].Key != "" {
				claim.With = append(claim.With, alterations[other].Key)
			}
		}
		if slices.Sort(claim.With); match != Unproven && !a.harmless() {
			claim.Level, claim.Trial = r.level(relation == Same), r.trialLevel(relation == Same)
			claim.Tier = r.tier(relation == Same, claim.Level)
		}
		findings[i].Claims = append(findings[i].Claims, claim)
	}
}

func compareClaims(a, b Claim) int {
	apart := map[Relation]int{Subtype: 1, Other: 2}
	return cmp.Or(a.Tier.Rank()-b.Tier.Rank(), a.Level.Rank()-b.Level.Rank(), apart[a.Relation]-apart[b.Relation], cmp.Compare(a.Grade, b.Grade),
		a.Match.rank()-b.Match.rank(), b.Rating-a.Rating, cmp.Compare(a.ID, b.ID), cmp.Compare(a.Of, b.Of))
}

// about reports whether a claim is on a therapy, or on one of a combination's drugs.
func (c *Claim) about(therapy string) bool {
	return slices.ContainsFunc(c.therapies(), func(name string) bool {
		return strings.EqualFold(name, therapy) || slices.ContainsFunc(strings.Split(therapy, " + "), func(drug string) bool { return strings.EqualFold(drug, name) })
	})
}

func (c *Claim) aboutWhole(therapy string) bool {
	return slices.ContainsFunc(c.therapies(), func(name string) bool { return strings.EqualFold(name, therapy) })
}

func (f *Finding) gather(resistance []Claim) {
	f.Claims, f.Therapies = append([]Claim{}, f.Claims...), []Therapy{}
	for _, claim := range f.Claims {
		if !slices.Contains(Levels, claim.Level) {
			continue
		}
		for _, name := range claim.therapies() {
			i := slices.IndexFunc(f.Therapies, func(t Therapy) bool { return strings.EqualFold(t.Name, name) })
			if i < 0 {
				i, f.Therapies = len(f.Therapies), append(f.Therapies, Therapy{Name: name, Resistance: []Claim{}, Against: []Claim{}})
			}
			f.Therapies[i].Claims = append(f.Therapies[i].Claims, claim)
		}
	}
	for i := range f.Therapies {
		t := &f.Therapies[i]
		slices.SortStableFunc(t.Claims, func(a, b Claim) int { return a.Level.Rank() - b.Level.Rank() })
		t.Level = t.Claims[0].Level
		for _, claim := range resistance {
			if claim.about(t.Name) && !slices.ContainsFunc(t.Resistance, func(earlier Claim) bool { return earlier.Evidence == claim.Evidence }) {
				t.Resistance = append(t.Resistance, claim)
			}
		}
		for _, claim := range f.Claims {
			if claim.Type == Predictive && !claim.Supports && claim.Significance == Sensitivity && claim.aboutWhole(t.Name) {
				t.Against = append(t.Against, claim)
			}
		}
	}
	slices.SortStableFunc(f.Therapies, func(a, b Therapy) int { return a.Level.Rank() - b.Level.Rank() })
}

// overrules reports whether resistance in this tumour outweighs a therapy for an alteration.
func (c *Claim) overrules(t *Therapy, findings []Finding) bool {
	best := &t.Claims[0]
	inTarget := c.gene == best.gene || c.gene == best.partner
	secondChange := inTarget && c.Of != best.Of && c.Match.rank() <= ByCodon.rank()
	switch {
	case c.Level == "":
		return false
	case !c.aboutWhole(t.Name): // a combination is often the answer to resistance against one of its drugs
		return c.Level == "R1" && (c.Grade < best.Grade || secondChange && len(best.With) == 0)
	case c.Grade > "B" && !inTarget && !slices.Contains(c.With, best.Of): // a case with another driver says little of this one
		return false
	case best.Relation != Same || c.Level == "R1" || c.Grade <= best.Grade:
		return true
	case len(best.With) > 0 || best.Match.rank() < c.Match.rank():
		return false
	case c.Of == best.Of && len(c.With) == 0: // a change that resists, within a category that responds
		return c.Match.rank() <= ByProtein.rank() && best.Match.rank() > ByCodon.rank()
	}
	// A second change in the drug's target, unless that change responds to the drug at least as surely.
	for _, f := range findings {
		if f.Key != best.Of && (f.Key == c.Of || slices.Contains(c.With, f.Key)) && slices.ContainsFunc(f.Therapies, func(own Therapy) bool {
			return own.Name == t.Name && own.Claims[0].Match.rank() <= ByProtein.rank() && own.Claims[0].Grade <= c.Grade
		}) {
			return false
		}
	}
	return len(c.With) > 0 || secondChange
}

func (f *Finding) sum(a *Alteration, findings []Finding) {
	f.Tier, f.Indications, f.Categories = "III", []string{}, []string{}
	if a.harmless() {
		f.Tier = "IV"
		return
	}
	standing := map[*Evidence]bool{}
	for i := range f.Therapies {
		t := &f.Therapies[i]
		for _, r := range t.Resistance {
			if r.overrules(t, findings) {
				t.OverruledBy = append(t.OverruledBy, r)
			}
		}
		if t.Overruled = t.OverruledBy != nil; t.Overruled {
			continue
		}
		f.Level = cmp.Or(f.Level, t.Level)
		for _, claim := range t.Claims {
			standing[claim.Evidence] = true
		}
	}
	add := func(list *[]string, word string) {
		if word != "" && !slices.Contains(*list, word) {
			*list = append(*list, word)
		}
	}
	for _, claim := range f.Claims {
		if claim.Type == Predisposing && claim.Supports && claim.Match != Unproven && claim.Significance != "uncertain_significance" {
			add(&f.Categories, claim.category())
		}
		if claim.Tier == "" || claim.recommends() && !standing[claim.Evidence] {
			continue
		}
		if claim.Tier.Rank() < f.Tier.Rank() {
			f.Tier = claim.Tier
		}
		if claim.resists() && claim.Level.Rank() < f.Resistance.Rank() {
			f.Resistance = claim.Level
		}
		if claim.Trial > 0 && (f.Trial == 0 || claim.Trial < f.Trial) {
			f.Trial = claim.Trial
		}
		add(&f.Categories, claim.category())
		add(&f.Indications, map[string]string{Diagnostic: "D", Prognostic: "Px"}[claim.Type])
	}
	add(&f.Indications, string(f.Resistance))
	slices.Sort(f.Indications)
}

// InterpretCalls is Interpret for calls of which some failed. Those are weighed each alone, and change no other's finding.
func (k *Knowledge) InterpretCalls(passed, failed []Alteration, c Case) []Finding {
	k, c.Roles = k.WithRoles(c.Roles), nil
	findings := k.Interpret(passed, c)
	for i := range failed {
		findings = append(findings, k.Interpret(failed[i:i+1], c)...)
	}
	return findings
}
