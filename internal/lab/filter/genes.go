package filter

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/format/genelist"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Gene is a gene by its stable id.
type Gene struct {
	ID     string `json:"uid" doc:"The HGNC id, or the symbol of a gene that has none"`
	Symbol string `json:"symbol"`
}

func geneOf(g transcript.Gene) Gene { return Gene{cmp.Or(g.HGNC, g.Symbol), g.Symbol} }

// roster is the releases of a site. The first that knows a name decides.
type roster []*reference.Release

func (s *Service) roster(ctx context.Context, siteID int64) (roster, error) {
	return s.Sites.OpenReleases(ctx, siteID)
}

func (r roster) find(name string) (transcript.Gene, *reference.Release) {
	for _, release := range r {
		if g, found := release.FindGene(name); found {
			return g, release
		}
	}
	return transcript.Gene{}, nil
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789 ") == "" }

// Match is what one name stands for.
type Match struct {
	Query  string `json:"query"`
	Line   int    `json:"line,omitempty"`
	Status string `json:"status" enum:"current,renamed,unknown,date,region,repeat,title,inheritance,amber,red" doc:"Only current and renamed name a gene"`
	Gene   *Gene  `json:"gene,omitempty"`
	// Candidates are never chosen for the user.
	Candidates []string `json:"candidates,omitempty" doc:"For a date, the genes that it may have been"`
}

// match takes a bare number for no gene: in a list it is a row's number or a date, and seldom an Entrez id.
func (r roster) match(entry genelist.Entry) Match {
	match := Match{Query: entry.Text, Line: entry.Line, Status: cmp.Or(string(entry.Kind), "unknown")}
	if entry.Kind == genelist.Date {
		for _, symbol := range genelist.Origins(entry.Text) {
			if g, release := r.find(symbol); release != nil && !slices.Contains(match.Candidates, g.Symbol) {
				match.Candidates = append(match.Candidates, g.Symbol)
			}
		}
	}
	for _, name := range []string{entry.ID, entry.Text} {
		if g, release := r.find(name); entry.Kind == "" && release != nil && !isNumber(name) {
			match.Gene, match.Status = new(geneOf(g)), "renamed"
			if strings.EqualFold(entry.Text, g.Symbol) || strings.Contains(entry.Text, ":") || strings.HasPrefix(strings.ToUpper(entry.Text), "ENSG") {
				match.Status = "current"
			}
			break
		}
	}
	return match
}

// Symbols are names to look up.
type Symbols struct {
	Genes []string `json:"genes" maxItems:"50000" doc:"Current or former symbols"`
}

// UIDs are ids to look up.
type UIDs struct {
	UIDs []string `json:"uids" maxItems:"50000" doc:"HGNC ids with their prefix, Entrez ids or Ensembl ids"`
}

// LookUp returns what each name stands for, in their order. ids lets a bare number be an Entrez id.
func (s *Service) LookUp(ctx context.Context, siteID int64, names []string, ids bool) ([]Match, error) {
	known, err := s.roster(ctx, siteID)
	matches := make([]Match, len(names))
	for i, name := range names {
		entry := genelist.Entry{Text: strings.TrimSpace(name)}
		if ids && isNumber(name) {
			entry.Text = "NCBIGene:" + entry.Text
		} else if genelist.IsDate(entry.Text) {
			entry.Kind = genelist.Date
		}
		matches[i] = known.match(entry)
		matches[i].Query = name
	}
	return matches, err
}

// Suggestion is a gene that has, or had, a name that starts as typed.
type Suggestion struct {
	Gene
	Name  string `json:"name"`
	Alias string `json:"matched,omitempty" doc:"The former symbol or the id that was matched"`
}

// Keyword is the start of a name.
type Keyword struct {
	Keyword string `json:"keyword" maxLength:"100"`
}

const maxSuggestions = 20

// Suggest completes a gene's name. Shorter names come first, and current symbols before former ones.
func (s *Service) Suggest(ctx context.Context, siteID int64, keyword string) ([]Suggestion, error) {
	known, err := s.roster(ctx, siteID)
	found := []Suggestion{}
	if isNumber(keyword) {
		return found, err
	}
	for _, release := range known {
		names := slices.SortedStableFunc(slices.Values(release.NamesFrom(keyword)), func(a, b string) int { return len(a) - len(b) })
		for _, name := range names[:min(len(names), 5*maxSuggestions)] {
			g, _ := release.FindGene(name)
			suggestion := Suggestion{Gene: geneOf(g), Name: release.Gene(g).Name}
			if !strings.HasPrefix(genome.UpperSymbol(g.Symbol), genome.UpperSymbol(strings.TrimSpace(keyword))) {
				suggestion.Alias = name
			}
			if !slices.ContainsFunc(found, func(other Suggestion) bool { return other.ID == suggestion.ID }) {
				found = append(found, suggestion)
			}
		}
	}
	order := func(s Suggestion) int {
		if s.Alias != "" && !strings.EqualFold(s.Alias, strings.TrimSpace(keyword)) {
			return 1000 + len(s.Alias)
		}
		return len(cmp.Or(s.Alias, s.Symbol))
	}
	slices.SortStableFunc(found, func(a, b Suggestion) int { return order(a) - order(b) })
	return found[:min(len(found), maxSuggestions)], err
}

// GeneInfo is what the site's release says of a gene.
type GeneInfo struct {
	Gene
	Name        string   `json:"name"`
	Entrez      string   `json:"entrez_id,omitempty"`
	PLI         *float64 `json:"pli,omitempty"`
	LOEUF       *float64 `json:"loeuf,omitempty"`
	Inheritance []string `json:"inheritance"`
	Diseases    []string `json:"related_diseases"`
	Validity    string   `json:"validity,omitempty"`
	Transcripts []string `json:"transcripts"`
}

// Info describes a gene by any of its names.
func (s *Service) Info(ctx context.Context, siteID int64, name string) (GeneInfo, error) {
	known, err := s.roster(ctx, siteID)
	g, release := known.find(name)
	if err != nil || release == nil {
		return GeneInfo{}, cmp.Or[error](err, problem.NotFound("gene"))
	}
	facts := release.Gene(g)
	info := GeneInfo{
		Gene: geneOf(g), Name: facts.Name, Entrez: facts.Entrez, Validity: facts.Validity(), Transcripts: []string{},
		Inheritance: append([]string{}, facts.Inheritance.Names()...), Diseases: append([]string{}, facts.DiseaseNames...),
	}
	if facts.PLI.Known {
		info.PLI = new(facts.PLI.V)
	}
	if facts.LOEUF.Known {
		info.LOEUF = new(facts.LOEUF.V)
	}
	for _, model := range release.Transcripts(info.ID) {
		info.Transcripts = append(info.Transcripts, model.ID)
	}
	return info, nil
}

// Keys returns the symbols and ids under which variants that were annotated with a release have some genes.
func Keys(release *reference.Release, genes []Gene) []string {
	keys := make([]string, 0, 2*len(genes))
	for _, g := range genes {
		found, known := release.FindGene(g.ID)
		if !known {
			found, _ = release.FindGene(g.Symbol)
		}
		keys = append(append(keys, g.ID, cmp.Or(found.Symbol, g.Symbol)), release.ModelSymbols(found)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
