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

// Lens takes snapshots of the variants of an analysis, under its current tag. Making one weighs a tumour, so it is worth keeping.
type Lens struct {
	s *Service
	a *analysis.Analysis
	// inSet is nil for a gene set that leaves out no gene.
	inSet   map[string]bool
	ordered []string
	tumour  *tumour
}

// Lens returns the analysis's.
func (s *Service) Lens(ctx context.Context, a *analysis.Analysis) (l Lens, err error) {
	l.s, l.a = s, a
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

// Lenses returns those of two annotations of an analysis.
func (s *Service) Lenses(ctx context.Context, before, after *analysis.Analysis) (was, is Lens, err error) {
	if was, err = s.Lens(ctx, before); err == nil {
		is, err = s.Lens(ctx, after)
	}
	return was, is, err
}

func (l Lens) outside(genes []string) bool {
	return l.inSet != nil && !slices.ContainsFunc(genes, func(name string) bool { return l.inSet[strings.ToUpper(name)] })
}

var snapshotFields = []string{
	"variant_id", "gene_symbol", "genes", "transcript", "hgvsc", "hgvsp", "genotype_type", "filter_status", "clinvar", "flags", "joint_with",
	field.Class, field.Oncogenicity, field.SecondaryGene, field.SecondaryKind, field.MyVerdict, field.ReportType,
}

func (l Lens) ofRow(row Variant) (*Snapshot, error) {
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

func (l Lens) ofEvent(e *interpret.Event, verdict string, marked bool) *Snapshot {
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
	if len(hashes) == 0 {
		return map[string]*Snapshot{}, nil
	}
	l, err := s.Lens(ctx, a)
	if err != nil {
		return nil, err
	}
	return l.Snapshots(ctx, hashes)
}

// Snapshots is [Service.Snapshots] for the lens's analysis.
func (l Lens) Snapshots(ctx context.Context, hashes []string) (map[string]*Snapshot, error) {
	if len(hashes) == 0 {
		return map[string]*Snapshot{}, nil
	}
	return l.snapshots(ctx, byHashes(hashes), func(v *Snapshot) bool { return slices.Contains(hashes, v.Hash) })
}

func byHashes(hashes []string) (filters []variantstore.Filter) {
	for some := range slices.Chunk(hashes, MaxPageSize) {
		filters = append(filters, variantstore.Filter{Field: field.Hash, In: some})
	}
	return filters
}

// notable returns the candidates of an analysis, and the variants that have a verdict or a mark.
func (l Lens) notable(ctx context.Context) (map[string]*Snapshot, error) {
	filters := []variantstore.Filter{{Any: []variantstore.Filter{
		knownAs(field.Class, "P", "LP", "VUS++", "VUS+"), knownAs("clinvar", "pathogenic", "likely_pathogenic"), knownAs(field.MyVerdict, field.Classes...),
		knownAs(field.Oncogenicity, string(oncology.OncogenicClass), string(oncology.LikelyOncogenic)),
	}}}
	marks, err := marksOf(l.a).values(ctx, l.s.DB.Conn, nil)
	if err != nil {
		return nil, err
	}
	// Asking by hash also finds the parts of complex alleles.
	filters = append(filters, byHashes(slices.AppendSeq(l.tumour.strong(), maps.Keys(marks)))...)
	return l.snapshots(ctx, filters, func(v *Snapshot) bool { return v.grave() || v.Actionability.strong() || v.Verdict != "" || v.Marked })
}

// snapshots returns the small variants that any filter chooses, and the others that are wanted.
func (l Lens) snapshots(ctx context.Context, filters []variantstore.Filter, wanted func(*Snapshot) bool) (map[string]*Snapshot, error) {
	found := map[string]*Snapshot{}
	err := l.s.withWholeTable(ctx, l.a, func(table *variantstore.Table) error {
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
				found[v.Hash] = v
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, l.eachEvent(ctx, func(form events.Form) ([]*interpret.Event, error) {
		ours, err := l.s.sheet(ctx, l.a, "", form)
		if err != nil {
			return nil, err
		}
		return ours.events, nil
	}, func(v *Snapshot) {
		if found[v.Hash] == nil && wanted(v) {
			found[v.Hash] = v
		}
	})
}

// eachEvent visits the events that of gives for each form that the analysis has.
func (l Lens) eachEvent(ctx context.Context, of func(events.Form) ([]*interpret.Event, error), visit func(*Snapshot)) error {
	forms, err := l.s.AssessedForms(ctx, l.a, "")
	if err != nil || len(forms) == 0 {
		return err
	}
	verdicts, verdictErr := verdictsOf(l.a).values(ctx, l.s.DB.Conn, nil)
	marks, markErr := marksOf(l.a).values(ctx, l.s.DB.Conn, nil)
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
