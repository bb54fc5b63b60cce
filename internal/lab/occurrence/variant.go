package occurrence

import (
	"cmp"
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/engine/cohort"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Hash is a variant's hash.
type Hash string

// Schema gives its form.
func (Hash) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^[0-9a-f]{32}$"}
}

func texts(hashes []Hash) []string {
	all := make([]string, len(hashes))
	for i, hash := range hashes {
		all[i] = string(hash)
	}
	return all
}

// Among chooses the analyses in which a variant is looked for.
type Among struct {
	GenomeVersion string `query:"genome_version" json:"genome_version" required:"true" enum:"hg19,hg38,GRCh37,GRCh38"`
	AnalysisType  string `query:"analysis_type" json:"analysis_type,omitempty" default:"germline" enum:"germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf" doc:"germline and somatic stand for all types of their kind, which are never counted together"`
	Genotype      string `query:"genotype" json:"genotype,omitempty" enum:"heterozygous,homozygous,hemizygous,heteroplasmic,unknown"`
	Synthetic     bool   `query:"synthetic" json:"synthetic,omitempty" doc:"Count invented samples in place of real ones"`
}

func (q Among) matcher() func(*member) bool {
	assembly, _ := genome.ParseAssembly(q.GenomeVersion)
	kind := upload.Type(cmp.Or(q.AnalysisType, string(upload.Germline)))
	pool := Pool{assembly, kind.IsSomatic(), q.Synthetic}
	return func(m *member) bool { return m.pool() == pool && (kind.FromReads() || m.Type == kind) }
}

// Query asks about one variant.
type Query struct {
	VariantHash string `query:"variant_hash" required:"true" pattern:"^[0-9a-f]{32}$"`
	Among
}

// Scopes chooses whose people are counted. With neither local nor global, both are.
type Scopes struct {
	Local    bool   `query:"local" json:"local,omitempty" doc:"The caller's site"`
	Global   bool   `query:"global" json:"global,omitempty" doc:"The community"`
	SiteSlug string `query:"site_slug" json:"site_slug,omitempty" maxLength:"50" doc:"Counts this site, which must share its counts, in place of the caller's"`
}

// Spreads counts the people who carry some variants.
func (s *Service) Spreads(ctx context.Context, caller identity.Caller, hashes []string, among Among, scopes Scopes) ([]Spread, error) {
	r, err := s.roster(ctx)
	if err != nil {
		return nil, err
	}
	own, matches, sites := r.sites[caller.SiteID], among.matcher(), caller.Sites()
	foreign := scopes.SiteSlug != "" && scopes.SiteSlug != own.Slug
	if !own.Allowed && (scopes.Global || foreign) {
		return nil, variantstore.ErrNoCommunity
	}
	if foreign {
		sites = nil
		for id, site := range r.sites {
			if site.Slug == scopes.SiteSlug && site.Shares {
				sites = append(sites, id)
			}
		}
		if sites == nil {
			return nil, problem.NotFound("site that shares its counts")
		}
	}
	site := r.tallier(func(m *member) bool { return slices.Contains(sites, m.Site) && matches(m) }, among.Genotype)
	community := r.tallier(func(m *member) bool { return r.sites[m.Site].Shares && matches(m) }, among.Genotype)
	spreads := make([]Spread, len(hashes))
	for i, carriers := range r.carriers(hashes) {
		if spreads[i].VariantHash = hashes[i]; scopes.Local || !scopes.Global {
			spreads[i].Site = site(carriers)
		}
		if own.Allowed && (scopes.Global || !scopes.Local) {
			spreads[i].Community = community(carriers)
		}
	}
	return spreads, nil
}

// AtSite is a site's count.
type AtSite struct {
	Slug string `json:"site_slug"`
	Name string `json:"site_name"`
	Own  bool   `json:"own" doc:"It is the caller's site"`
	Count
}

// Sites returns the sites that have a carrier: the caller's, and those that share their counts if it may see them.
func (s *Service) Sites(ctx context.Context, caller identity.Caller, query Query, scopes Scopes) ([]AtSite, error) {
	r, err := s.roster(ctx)
	if err != nil {
		return nil, err
	}
	found, matches, carriers := []AtSite{}, query.matcher(), r.carriers([]string{query.VariantHash})[0]
	for id, site := range r.sites {
		own := id == caller.SiteID
		local, global := own && (scopes.Local || !scopes.Global), site.Shares && r.sites[caller.SiteID].Allowed && (scopes.Global || !scopes.Local)
		if (local || global) && cmp.Or(scopes.SiteSlug, site.Slug) == site.Slug {
			if count := r.group(func(m *member) bool { return m.Site == id && matches(m) }).count(carriers, query.Genotype); count.Carriers > 0 {
				found = append(found, AtSite{site.Slug, site.Name, own, count})
			}
		}
	}
	slices.SortFunc(found, func(a, b AtSite) int { return cmp.Or(b.Carriers-a.Carriers, cmp.Compare(a.Slug, b.Slug)) })
	return found, nil
}

// Occurrence is an analysis that has a variant.
type Occurrence struct {
	Analysis analysis.Analysis `json:"analysis"`
	Genotype string            `json:"genotype_type" enum:"heterozygous,homozygous,hemizygous,heteroplasmic,unknown"`
}

// Occurrences lists the caller's own analyses that have a variant, newest first.
func (s *Service) Occurrences(ctx context.Context, caller identity.Caller, query Query, siteSlug string, paging api.Paging) (api.List[Occurrence], error) {
	list := api.List[Occurrence]{Results: []Occurrence{}}
	r, err := s.roster(ctx)
	if err != nil {
		return list, err
	}
	matches, sites := query.matcher(), slices.DeleteFunc(slices.Clone(caller.Sites()), func(id int64) bool { return siteSlug != "" && r.sites[id].Slug != siteSlug })
	if len(sites) == 0 {
		return list, problem.NotFound("site")
	}
	carriers := slices.DeleteFunc(r.carriers([]string{query.VariantHash})[0], func(c cohort.Carrier) bool {
		m := &r.members[c.Member]
		return !slices.Contains(sites, m.Site) || !matches(m) || !hasGenotype(c.Call.Zygosity(m.Male), query.Genotype)
	})
	list.Count = len(carriers)
	var hashes []string
	genotypes := map[string]string{}
	for _, c := range carriers[min(list.Count, paging.Offset()):min(list.Count, paging.Offset()+paging.PageSize)] {
		m := &r.members[c.Member]
		hashes, genotypes[m.Hash] = append(hashes, m.Hash), cmp.Or(string(c.Call.Zygosity(m.Male)), "unknown")
	}
	analyses, err := s.Analyses.ByIdentifiers(ctx, caller, hashes)
	for _, a := range slices.Backward(analyses) {
		list.Results = append(list.Results, Occurrence{a, genotypes[a.Hash]})
	}
	return list, err
}

// Holders returns the hashes of the caller's analyses whose tables have a variant, at any depth, newest first.
func (s *Service) Holders(ctx context.Context, caller identity.Caller, variantHash string) (hashes []string, err error) {
	r, err := s.roster(ctx)
	if err != nil {
		return nil, err
	}
	r.index.Find([]cohort.Key{cohort.KeyOf(variantHash)}, r.numbers, func(_ int, carriers []cohort.Carrier) {
		slices.SortFunc(carriers, func(a, b cohort.Carrier) int { return cmp.Compare(b.Member, a.Member) })
		for _, c := range carriers {
			if m := &r.members[c.Member]; slices.Contains(caller.Sites(), m.Site) && c.Call&m.unseen()&cohort.Secondary == 0 {
				hashes = append(hashes, m.Hash)
			}
		}
	})
	return hashes, nil
}
