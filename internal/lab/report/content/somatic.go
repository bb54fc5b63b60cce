package content

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Somatic is what a report on a tumour adds.
type Somatic struct {
	Alterations      []Alteration      `json:"alteration_summary"`
	AlterationCounts *AlterationCounts `json:"alteration_counts,omitempty" doc:"Absent if no therapy evidence was looked up"`
	Biomarkers       []Biomarker       `json:"biomarkers"`
	Drugs            map[string]string `json:"drugs" doc:"A text for each drug"`
	References       References        `json:"somatic_literature"`
	Publications     map[string]int    `json:"publications" doc:"The citation number of each publication id"`
	Analysed         *Analysed         `json:"analysed,omitempty"`

	Oncogenicity  bool   `json:"oncogenicity,omitempty" doc:"The classes are of oncogenicity: P is oncogenic, and LP likely so"`
	TumourType    string `json:"tumour_type,omitempty" doc:"The type of OncoTree for which the evidence was weighed"`
	KnowledgeDate string `json:"knowledge_date,omitempty" doc:"CIViC's version"`
}

// Alteration is a change in the tumour and the therapies that it bears on. Evidence from other tumour types is grouped
// by the type.
type Alteration struct {
	Symbol     string               `json:"symbol"`
	Alteration string               `json:"alteration"`
	Tags       []string             `json:"tags" doc:"Its evidence levels, such as 1, 3B and R1"`
	L1         []Therapy            `json:"l_1,omitempty"`
	L2A        []Therapy            `json:"l_2A,omitempty"`
	L2B        map[string][]Therapy `json:"l_2B,omitempty"`
	L3A        []Therapy            `json:"l_3A,omitempty"`
	L3B        map[string][]Therapy `json:"l_3B,omitempty"`
	L4         []Therapy            `json:"l_4,omitempty"`
	R1         []Therapy            `json:"l_R1,omitempty"`
	R2         []Therapy            `json:"l_R2,omitempty"`

	Tier         string        `json:"amp_tier,omitempty"`
	Overruled    []string      `json:"overruled,omitempty" doc:"Therapies with evidence of response, which resistance in this tumour outweighs. Those that are listed as resisted by the alteration itself are left out"`
	Outweighed   []Outweighed  `json:"outweighed,omitempty" doc:"The same therapies, by the alterations that resist them"`
	Implications []Implication `json:"implications,omitempty"`
}

// Outweighed is the therapies that the same alterations resist.
type Outweighed struct {
	By        string   `json:"by" doc:"Those that resist only together are joined by +"`
	Therapies []string `json:"therapies"`
}

// Overrule lists a therapy under the alterations that resist it.
func (a *Alteration) Overrule(therapy, by string) {
	i := slices.IndexFunc(a.Outweighed, func(o Outweighed) bool { return o.By == by })
	if i < 0 {
		i, a.Outweighed = len(a.Outweighed), append(a.Outweighed, Outweighed{By: by})
	}
	a.Overruled, a.Outweighed[i].Therapies = append(a.Overruled, therapy), append(a.Outweighed[i].Therapies, therapy)
}

// Implication is what an alteration says of the diagnosis or the prognosis.
type Implication struct {
	Kind         string   `json:"indication" enum:"D,Px"`
	Significance string   `json:"significance" doc:"Such as positive, poor_outcome or better_outcome"`
	Disease      string   `json:"disease"`
	Citations    []string `json:"citations"`
}

// Add puts a therapy at its level. The tumour matters only to the levels of other tumours.
func (a *Alteration) Add(level, tumour string, therapy Therapy) {
	if grouped := map[string]*map[string][]Therapy{"2B": &a.L2B, "3B": &a.L3B}[level]; grouped != nil {
		if *grouped == nil {
			*grouped = map[string][]Therapy{}
		}
		(*grouped)[tumour] = append((*grouped)[tumour], therapy)
		return
	}
	list := map[string]*[]Therapy{"1": &a.L1, "2A": &a.L2A, "3A": &a.L3A, "4": &a.L4, "R1": &a.R1, "R2": &a.R2}[level]
	*list = append(*list, therapy)
}

// TierSlots returns, by hash, where each printed variant of any size has its AMP tier.
func (d *Data) TierSlots() map[string]*string {
	slots, lists := map[string]*string{}, [][]Finding{d.Variants, d.Incidental}
	if d.ConsentGiven() {
		lists = append(lists, d.Secondary)
	}
	for _, list := range lists {
		for i := range list {
			slots[list[i].Hash] = &list[i].Tier
		}
	}
	for i := range d.CNVs {
		slots[d.CNVs[i].Hash] = &d.CNVs[i].Tier
	}
	for i := range d.Structural {
		slots[d.Structural[i].Hash] = &d.Structural[i].Tier
	}
	return slots
}

// Therapy is a drug, or drugs joined by +, with the ids of the publications behind it.
type Therapy struct {
	Drug      string   `json:"drug"`
	Citations []string `json:"citations"`
	Disputed  bool     `json:"disputed,omitempty" doc:"Weaker evidence in this tumour type shows resistance, or no response"`
	Own       bool     `json:"site_assertion,omitempty" doc:"The level is the site's own assertion"`
}

// Level is an alteration's therapies at one level of evidence, by tumour type. The case's own type has no name.
type Level struct {
	Name     string
	ByTumour map[string][]Therapy
}

// Levels returns those that have therapies, the best evidence first and resistance last.
func (a *Alteration) Levels() []Level {
	own := func(therapies []Therapy) map[string][]Therapy {
		if len(therapies) == 0 {
			return nil
		}
		return map[string][]Therapy{"": therapies}
	}
	return slices.DeleteFunc([]Level{
		{"1", own(a.L1)}, {"2A", own(a.L2A)}, {"2B", a.L2B}, {"3A", own(a.L3A)}, {"3B", a.L3B}, {"4", own(a.L4)}, {"R1", own(a.R1)}, {"R2", own(a.R2)},
	}, func(level Level) bool { return len(level.ByTumour) == 0 })
}

// AlterationCounts sums up the alterations.
type AlterationCounts struct {
	Prognostic int `json:"prognostic"`
	Diagnostic int `json:"diagnostic"`
	Sensitive  int `json:"sensitive"`
	Resistance int `json:"resistance"`
	Total      int `json:"total"`
	Actionable int `json:"actionable"`
	Percent    int `json:"percent" doc:"The actionable ones' share of all reported variants"`
}

// Biomarker is a property of the whole tumour.
type Biomarker struct {
	ID    int64  `json:"id,omitempty"`
	Name  string `json:"name" maxLength:"100"`
	Level string `json:"level" maxLength:"100" doc:"high, low, stable, unstable, positive and negative are translated"`
	User  bool   `json:"user" required:"false" doc:"A person entered it"`
}

// References is the publications that therapies cite.
type References struct {
	SortedIDs []string               `json:"sorted_ids" doc:"In the order of their citation numbers"`
	Articles  map[string]Publication `json:"articles"`
}

// describe gives the cited papers, which CIViC names only by author and year, the details that a person has added for them.
// It returns the other publications.
func (r References) describe(added []Publication) (others []Publication) {
	for _, p := range added {
		if _, cited := r.Articles[p.UID]; cited {
			r.Articles[p.UID] = p
		} else {
			others = append(others, p)
		}
	}
	return others
}

// Cite numbers the publications that the therapies cite, in the order in which they are printed.
func (s *Somatic) Cite(known []Publication) {
	s.References, s.Publications = References{Articles: map[string]Publication{}}, map[string]int{}
	var cited []string
	for _, alteration := range s.Alterations {
		for _, level := range alteration.Levels() {
			for _, tumour := range slices.Sorted(maps.Keys(level.ByTumour)) {
				for _, therapy := range level.ByTumour[tumour] {
					cited = append(cited, therapy.Citations...)
				}
			}
		}
		for _, implication := range alteration.Implications {
			cited = append(cited, implication.Citations...)
		}
	}
	for _, id := range cited {
		if s.Publications[id] != 0 {
			continue
		}
		s.References.SortedIDs, s.References.Articles[id] = append(s.References.SortedIDs, id), Publication{UID: id}
		if i := slices.IndexFunc(known, func(p Publication) bool { return p.UID == id }); i >= 0 {
			s.References.Articles[id] = known[i]
		}
		s.Publications[id] = len(s.References.SortedIDs)
	}
}

// Numbers cites some publications by their numbers, as in [3, 4].
func (s *Somatic) Numbers(ids []string) string {
	numbers := make([]string, len(ids))
	for i, id := range ids {
		numbers[i] = strconv.Itoa(s.Publications[id])
	}
	return "[" + strings.Join(numbers, ", ") + "]"
}

// Analysed counts what was assessed in a tumour.
type Analysed struct {
	Variants    int  `json:"variants"`
	Fusions     int  `json:"fusions"`
	CNVs        int  `json:"cnvs"`
	Biomarkers  int  `json:"biomarkers"`
	TMBWithheld bool `json:"tmb_withheld,omitempty" doc:"Too little coding sequence is known to have been read"`
}
