package review

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Snapshot is what is said of a variant of any size at one time. It is stored, so fields are only ever added.
type Snapshot struct {
	Hash       string   `json:"variant_hash"`
	ID         string   `json:"variant_id"`
	Form       string   `json:"form,omitempty" doc:"The table of a variant that is not small"`
	Gene       string   `json:"gene_symbol,omitempty"`
	Transcript string   `json:"transcript,omitempty"`
	HGVSc      string   `json:"hgvsc,omitempty"`
	HGVSp      string   `json:"hgvsp,omitempty"`
	Genotype   string   `json:"genotype_type,omitempty"`
	Failed     bool     `json:"failed,omitempty" doc:"The call fails a filter or a threshold"`
	Class      string   `json:"acmg,omitempty" doc:"The computed class"`
	ClinVar    []string `json:"clinvar,omitempty"`
	Verdict    string   `json:"my_verdict,omitempty"`
	Marked     bool     `json:"marked,omitempty"`
	OffSet     bool     `json:"off_geneset,omitempty" doc:"It lies outside the analysis's gene set"`

	Actionability *Actionability `json:"actionability,omitempty" doc:"Only in a tumour"`

	call storedCall
	// unordered means that a rule for secondary findings is about it, in a gene that the test was not ordered for.
	unordered, named bool
}

// Name is the gene and the c. name or, without one, the place.
func (v *Snapshot) Name() string { return strings.TrimSpace(v.Gene + " " + cmp.Or(v.HGVSc, v.ID)) }

// Shown is the class that a person sees.
func (v *Snapshot) Shown() string { return cmp.Or(v.Verdict, v.Class) }

// Pathogenic reports whether a class is P or LP.
func Pathogenic(class string) bool { return acmg.ParseClass(class).Side() > 0 }

func (v *Snapshot) inClinVar() bool {
	side, _ := acmg.ClinVarSide(v.ClinVar)
	return side > 0
}

// grave reports whether anyone calls the variant pathogenic.
func (v *Snapshot) grave() bool {
	return v != nil && (Pathogenic(v.Class) || Pathogenic(v.Verdict) || v.inClinVar())
}

// lens holds what an analysis adds to a snapshot of its variants.
type lens struct {
	// inSet is nil for a gene set that leaves out no gene.
	inSet   map[string]bool
	ordered []string
	tumour  *tumour
}

func (s *Service) lensOf(ctx context.Context, a *analysis.Analysis) (l lens, err error) {
	if l.tumour, err = s.ownTumour(ctx, a); err != nil {
		return l, err
	}
	if l.ordered, err = s.orderedGenes(ctx, a); err != nil || a.GeneSetID == 0 {
		return l, err
	}
	keys, err := s.geneSets(ctx, a, "")(a.GeneSetID, a.GeneSetVersion)
	l.inSet = make(map[string]bool, len(keys))
	for _, key := range keys {
		l.inSet[strings.ToUpper(key)] = true
	}
	return l, err
}

func (l lens) outside(genes []string) bool {
	return l.inSet != nil && !slices.ContainsFunc(genes, func(name string) bool { return l.inSet[strings.ToUpper(name)] })
}

var snapshotFields = []string{
	"variant_id", "gene_symbol", "genes", "transcript", "hgvsc", "hgvsp", "genotype_type", "filter_status", "clinvar", "flags", "joint_with",
	field.Class, field.Oncogenicity, field.SecondaryGene, field.SecondaryKind, field.MyVerdict, field.ReportType,
}

func (l lens) ofRow(row Variant) (*Snapshot, error) {
	v := &Snapshot{}
	var more struct {
		Genes        []string
		Oncogenicity oncology.Class
		Gene         string         `json:"secondary_gene"`
		Rule         acmg.Reporting `json:"secondary_rule"`
	}
	err := errors.Join(row.Decode(v), row.Decode(&v.call), row.Decode(&more))
	v.Class, v.Failed, v.Marked = cmp.Or(more.Oncogenicity.Letters(), v.Class), row["filter_status"] == "FAIL", row[field.ReportType] != nil
	v.OffSet, v.unordered, v.named = l.outside(more.Genes), more.Gene != "" && !slices.Contains(l.ordered, more.Gene), more.Rule == acmg.ReportHomozygous
	v.Actionability = l.tumour.actionability(v.Hash)
	return v, err
}

func (l lens) ofEvent(e *interpret.Event, verdict string, marked bool) *Snapshot {
	judged := *e
	judged.Verdict = verdict
	v := &Snapshot{
		Hash: e.Hash, ID: e.ID, Form: string(e.Form), Genotype: e.Genotype, Failed: e.Status == "FAIL", Class: e.Class, Verdict: verdict, Marked: marked,
		OffSet: l.outside(e.GeneKeys), unordered: judged.IsSecondary(l.ordered), Actionability: l.tumour.actionability(e.Hash),
	}
	if e.Title() != e.ID {
		v.Gene = e.Gene
	}
	v.named = v.unordered
	return v
}

// withWholeTable opens an analysis's current variants without ranks, and with those that a refusal keeps out of sight.
func (s *Service) withWholeTable(ctx context.Context, a *analysis.Analysis, use func(*variantstore.Table) error) error {
	annotation, err := s.Analyses.Annotation(ctx, a, "")
	if err != nil {
		return err
	} else if annotation.SmallVariantsKey == "" {
		return analysis.ErrNotDone
	}
	path, release, err := s.Blobs.LocalPath(ctx, annotation.SmallVariantsKey)
	if err != nil {
		return err
	}
	defer release()
	table, err := s.Variants.Table(path, s.overlay(a))
	if err != nil {
		return err
	}
	details, err := person.CaseDetails(ctx, s.DB.Conn, identity.System(a.SiteID), a.CaseID)
	if err != nil {
		return err
	}
	return use(table.In(variantstore.View{Male: details.Sex == string(annotate.Male)}))
}

// Snapshots returns, by hash, those of some variants that an analysis has. They may hold refused secondary findings.
func (s *Service) Snapshots(ctx context.Context, a *analysis.Analysis, hashes []string) (map[string]*Snapshot, error) {
	found := map[string]*Snapshot{}
	if len(hashes) == 0 {
		return found, nil
	}
	l, err := s.lensOf(ctx, a)
	if err != nil {
		return nil, err
	}
	return found, s.snapshots(ctx, a, l, byHashes(hashes), func(v *Snapshot) bool { return slices.Contains(hashes, v.Hash) }, found)
}

func byHashes(hashes []string) (filters []variantstore.Filter) {
	for some := range slices.Chunk(hashes, MaxPageSize) {
		filters = append(filters, variantstore.Filter{Field: field.Hash, In: some})
	}
	return filters
}

// notable returns the candidates of an analysis, and the variants that have a verdict or a mark.
func (s *Service) notable(ctx context.Context, a *analysis.Analysis) (map[string]*Snapshot, error) {
	is := func(name string, values ...string) variantstore.Filter {
		return variantstore.Filter{Field: name, In: values, DropUnknown: true}
	}
	filters := []variantstore.Filter{{Any: []variantstore.Filter{
		is(field.Class, "P", "LP", "VUS++", "VUS+"), is("clinvar", "pathogenic", "likely_pathogenic"), is(field.MyVerdict, field.Classes...),
		is(field.Oncogenicity, string(oncology.OncogenicClass), string(oncology.LikelyOncogenic)),
	}}}
	marks, err := marksOf(a).values(ctx, s.DB.Conn, nil)
	if err != nil {
		return nil, err
	}
	l, err := s.lensOf(ctx, a)
	if err != nil {
		return nil, err
	}
	// Asking by hash also finds the parts of complex alleles.
	filters = append(filters, byHashes(slices.AppendSeq(l.tumour.strong(), maps.Keys(marks)))...)
	found := map[string]*Snapshot{}
	return found, s.snapshots(ctx, a, l, filters, func(v *Snapshot) bool { return v.grave() || v.Actionability.strong() || v.Verdict != "" || v.Marked }, found)
}

// snapshots adds the small variants that any filter chooses, and the others that are wanted.
func (s *Service) snapshots(ctx context.Context, a *analysis.Analysis, l lens, filters []variantstore.Filter, wanted func(*Snapshot) bool, into map[string]*Snapshot) error {
	err := s.withWholeTable(ctx, a, func(table *variantstore.Table) error {
		for _, filter := range filters {
			rows, _, err := table.Page(ctx, variantstore.Query{Filter: filter, Fields: snapshotFields, Limit: 1 << 30})
			if err != nil {
				return err
			}
			for _, row := range rows {
				v, err := l.ofRow(Variant(row))
				if err != nil {
					return err
				}
				into[v.Hash] = v
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.eachEvent(ctx, a, l, func(form events.Form) ([]*interpret.Event, error) {
		ours, err := s.sheet(ctx, a, "", form)
		if err != nil {
			return nil, err
		}
		return ours.events, nil
	}, func(v *Snapshot) {
		if into[v.Hash] == nil && wanted(v) {
			into[v.Hash] = v
		}
	})
}

// eachEvent visits the events that of gives for each form that the analysis has.
func (s *Service) eachEvent(ctx context.Context, a *analysis.Analysis, l lens, of func(events.Form) ([]*interpret.Event, error), visit func(*Snapshot)) error {
	forms, err := s.AssessedForms(ctx, a, "")
	if err != nil || len(forms) == 0 {
		return err
	}
	verdicts, verdictErr := verdictsOf(a).values(ctx, s.DB.Conn, nil)
	marks, markErr := marksOf(a).values(ctx, s.DB.Conn, nil)
	for _, form := range forms {
		all, err := of(form)
		if err != nil {
			return err
		}
		for _, e := range all {
			visit(l.ofEvent(e, verdicts[e.Hash], marks[e.Hash] != ""))
		}
	}
	return errors.Join(verdictErr, markErr)
}
