package oncology

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genome"
)

// The types of evidence.
const (
	Predictive   = "predictive"
	Diagnostic   = "diagnostic"
	Prognostic   = "prognostic"
	Predisposing = "predisposing"
	Oncogenic    = "oncogenic"
	Functional   = "functional"
)

// The significances that decide a level or a code. Evidence can have others.
const (
	Sensitivity        = "sensitivity"
	Resistance         = "resistance"
	ReducedSensitivity = "reduced_sensitivity"
)

// SitePrefix starts the id of a site's own assertion.
const SitePrefix = "SITE"

// Evidence is one of CIViC's evidence items or assertions, or a site's own assertion.
type Evidence struct {
	ID           string   `json:"id" doc:"EID or AID and a number for CIViC's, and SITE for the site's"`
	Profile      string   `json:"profile" doc:"Such as EGFR L858R OR EGFR Exon 19 Deletion"`
	Type         string   `json:"type" enum:"predictive,diagnostic,prognostic,predisposing,oncogenic,functional"`
	Supports     bool     `json:"supports" doc:"false means that it speaks against its significance, or neither way"`
	Significance string   `json:"significance" doc:"Such as sensitivity, resistance, poor_outcome or positive"`
	Grade        string   `json:"grade" doc:"CIViC's: A validated, B clinical, C case study, D preclinical, E inferential"`
	Rating       int      `json:"rating,omitempty" doc:"From 1 to 5"`
	Disease      string   `json:"disease"`
	Tumours      []string `json:"tumour_types,omitempty" doc:"The disease's codes in OncoTree"`
	Drugs        []string `json:"drugs,omitempty"`
	Combination  bool     `json:"combination,omitempty" doc:"The drugs are given together. Otherwise it holds for each"`
	Statement    string   `json:"statement"`
	PubMed       []string `json:"pubmed_ids,omitempty"`
	Citation     string   `json:"citation,omitempty"`
	Trials       []string `json:"trials,omitempty" doc:"NCT numbers"`
	URL          string   `json:"url,omitempty"`
	Date         string   `json:"date,omitempty" doc:"When it was last reviewed"`
	Flagged      bool     `json:"flagged,omitempty" doc:"CIViC's curators have an open question on it"`
	// Guideline marks an assertion that rests on a guideline and records no approval.
	Guideline bool `json:"guideline,omitempty"`
	// Level, if it is set, is the level in its own tumour types, as a site or another source gives it.
	Level Level `json:"given_level,omitempty"`
}

// Hotspot is a residue, or a stretch of them for in-frame indels, that is often changed in tumours.
type Hotspot struct {
	First, Last int
	// Ref is the residue's amino acid, and 0 for a stretch.
	Ref     byte
	Samples int
	// Changes counts the samples by new amino acid or, for a stretch, by short name. Codons counts them by REF/ALT codon.
	Changes, Codons map[string]int
	// Positions are on GRCh37.
	Contig    genome.Contig
	Positions []int
}

// Gene is what is known of a gene in cancer.
type Gene struct {
	Symbol, Description string
	Role                Role
	Citations           Citations
	Hotspots            []Hotspot
	// Alleles holds the substitutions on GRCh37 behind CIViC's names, by those names in upper case.
	Alleles map[string]genome.Allele
	// Partners holds the 3' genes with which it is seen fused in TCGA.
	Partners []string
}

// Sources is all that a release stores on cancer.
type Sources struct {
	Tumours  []Tumour
	Genes    []Gene
	Evidence []Evidence
	// Symbols gives the current symbol of each former one that the evidence uses.
	Symbols map[string]string
	// Date is CIViC's version, and empty without CIViC. HasHotspots says that a table of hotspots was among the sources.
	Date        string
	HasHotspots bool
}

// rule is evidence with its profile read.
type rule struct {
	*Evidence
	profile *profile
}

// Knowledge is Sources, indexed. It is safe for concurrent use.
type Knowledge struct {
	Sources
	*Tree
	genes map[string]*Gene
	rules map[string][]rule // by each gene that the profile names
}

// NewKnowledge indexes sources. It takes none too, and then knows nothing.
func NewKnowledge(sources Sources) *Knowledge {
	k := &Knowledge{Sources: sources, Tree: NewTree(sources.Tumours), genes: map[string]*Gene{}, rules: map[string][]rule{}}
	for i := range sources.Genes {
		k.genes[sources.Genes[i].Symbol] = &sources.Genes[i]
	}
	k.index(k.rules, sources.Evidence)
	return k
}

func (k *Knowledge) index(rules map[string][]rule, evidence []Evidence) {
	read := map[string]*profile{}
	for i := range evidence {
		e := &evidence[i]
		if read[e.Profile] == nil {
			read[e.Profile] = parseProfile(e.Profile, func(symbol string) string { return cmp.Or(k.Symbols[symbol], symbol) })
		}
		for _, symbol := range read[e.Profile].genes() {
			rules[symbol] = append(rules[symbol], rule{e, read[e.Profile]})
		}
	}
}

var unknownGene Gene

// Gene returns what is known of a gene by its current symbol. It is never nil, and must not be changed.
func (k *Knowledge) Gene(symbol string) *Gene { return cmp.Or(k.genes[symbol], &unknownGene) }

// Concerns reports whether a gene has evidence, a hotspot or a role.
func (k *Knowledge) Concerns(symbol string) bool {
	g := k.Gene(symbol)
	return len(k.rules[symbol]) > 0 || len(g.Hotspots) > 0 || g.Role != NoRole
}

// Concerned returns the symbols of those genes, in order.
func (k *Knowledge) Concerned() []string {
	symbols := slices.AppendSeq(slices.Collect(maps.Keys(k.rules)), maps.Keys(k.genes))
	slices.Sort(symbols)
	return slices.DeleteFunc(slices.Compact(symbols), func(symbol string) bool { return symbol == "" || !k.Concerns(symbol) })
}

// Drivers returns those of them that are more than a fusion's partner.
func (k *Knowledge) Drivers() []string {
	return slices.DeleteFunc(k.Concerned(), func(symbol string) bool {
		g := k.Gene(symbol)
		return len(g.Hotspots) == 0 && g.Role == NoRole && !slices.ContainsFunc(k.rules[symbol], func(r rule) bool { return !strings.Contains(r.Profile, "::") })
	})
}

// DrugName returns a drug's name in the letter case of the evidence, so that two spellings are not two drugs.
func (k *Knowledge) DrugName(name string) string {
	for i := range k.Evidence {
		for _, drug := range k.Evidence[i].Drugs {
			if strings.EqualFold(drug, name) {
				return drug
			}
		}
	}
	return name
}

// HotspotOf returns the hotspot in which a variant lies, or nil, and the samples that have its very change. A residue is
// found by its number or, because isoforms count differently, by its place in the genome.
func (k *Knowledge) HotspotOf(a *Alteration) (hotspot *Hotspot, same int) {
	if !a.altersResidues() || a.Edit.First == 0 {
		return nil, 0
	}
	hotspots := k.Gene(a.Gene).Hotspots
	for i := range hotspots {
		h := &hotspots[i]
		switch {
		case h.Ref != 0 && a.Edit.Operation == "":
			placed := h.Contig == a.OnGRCh37.Contig && slices.Contains(h.Positions, a.OnGRCh37.Position)
			if h.Ref == a.Edit.Ref && (placed || h.First == a.Edit.First) {
				return h, h.Changes[a.Edit.Inserted]
			}
		case h.Ref == 0 && a.Edit.Operation != "" && a.Edit.First <= h.Last && a.Edit.Last >= h.First:
			for name, samples := range h.Changes {
				if edit, read := ParseEdit(name); read && edit.Equal(a.Edit, a.Protein) {
					same += samples
				}
			}
			return h, same
		}
	}
	return nil, 0
}

// FusionStanding says how well a pair is known.
type FusionStanding string

// The standings, from the best known.
const (
	// CuratedPair has evidence of its own, and CuratedGene a partner whose fusions in general have.
	CuratedPair FusionStanding = "curated_pair"
	CuratedGene FusionStanding = "curated_gene"
	// SeenPair is in TCGA, where most fusions are passengers.
	SeenPair  FusionStanding = "seen_pair"
	NovelPair FusionStanding = "novel"
)

// FusionStanding looks a pair up in its order, 5' first, whatever its frame.
func (k *Knowledge) FusionStanding(five, three string) FusionStanding {
	standing, fusion := NovelPair, &Alteration{Kind: Fusion, Gene: five, Partner: three}
	if slices.Contains(k.Gene(five).Partners, three) {
		standing = SeenPair
	}
	for _, r := range slices.Concat(k.rules[five], k.rules[three]) {
		for _, t := range r.profile.terms() {
			if t.form == pairForm && t.gene == five && t.partner == three {
				return CuratedPair
			} else if t.form == fusedForm && k.match(t, fusion) != noMatch {
				standing = CuratedGene
			}
		}
	}
	return standing
}

// usualSides reports on which sides the evidence has a gene in the pairs that it names.
func (k *Knowledge) usualSides(symbol string) (five, three bool) {
	for _, r := range k.rules[symbol] {
		for _, t := range r.profile.terms() {
			if t.form == pairForm {
				five, three = five || t.gene == symbol, three || t.partner == symbol
			}
		}
	}
	return five, three
}

// therapies returns what evidence is about: its combination, or each of its drugs.
func (e *Evidence) therapies() []string {
	if e.Combination {
		return []string{strings.Join(slices.Sorted(slices.Values(e.Drugs)), " + ")}
	}
	return e.Drugs
}
