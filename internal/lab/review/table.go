// Package review is where people look at an analysis's variants and judge them. Judgements are only ever appended, and
// are joined with the immutable variant files when those are read.
package review

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/filter"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// MaxPageSize is the most variants that one page holds.
const MaxPageSize = 500

// Service serves variants and stores judgements.
type Service struct {
	DB       *database.DB
	Blobs    blob.Store
	Variants *variantstore.Store
	Analyses *analysis.Service
	// Shares gives an analysis's site and community frequencies.
	Shares func(context.Context, *analysis.Analysis) (*variantstore.Shares, error)
	Sets   *filter.Service
	// Family, if it is set, gives an analysis's relatives.
	Family Family

	// Others gives the analyses of the site's other people, each with the number of its person.
	Others func(context.Context, *analysis.Analysis) (map[int64]int, error)

	// VerdictsAdded, if it is set, runs in the transaction that adds verdicts. Their ids are within a range.
	VerdictsAdded func(ctx context.Context, tx *database.Tx, first, last int64) error

	rankings rankings
	sheets   sheets
}

// withTable opens the variants of one of an analysis's annotations, or of its current one if tag is empty.
func (s *Service) withTable(ctx context.Context, a *analysis.Analysis, tag string, use func(*variantstore.Table) error) error {
	return s.withRanking(ctx, a, tag, func(table *variantstore.Table, _ func() (*caseRanking, error)) error { return use(table) })
}

// withRanking also hands over the table's ranking, which is worked out only if it is asked for. The table lacks the
// secondary findings of a case that refuses them.
func (s *Service) withRanking(ctx context.Context, a *analysis.Analysis, tag string, use func(*variantstore.Table, func() (*caseRanking, error)) error) (err error) {
	var joined *Joined
	if s.Family != nil {
		if joined, err = s.Family.InForce(ctx, a); err != nil {
			return err
		}
	}
	return s.withFamily(ctx, a, tag, joined, use)
}

// withFamily is withRanking within one multisample analysis, or none.
func (s *Service) withFamily(
	ctx context.Context, a *analysis.Analysis, tag string, joined *Joined, use func(*variantstore.Table, func() (*caseRanking, error)) error,
) error {
	annotation, err := s.Analyses.Annotation(ctx, a, tag)
	if err != nil {
		return err
	}
	if annotation.SmallVariantsKey == "" {
		return analysis.ErrNotDone
	}
	path, release, err := s.Blobs.LocalPath(ctx, annotation.SmallVariantsKey)
	if err != nil {
		return err
	}
	defer release()
	var rank func() (*caseRanking, error)
	table, err := s.Variants.Table(path, withTherapies(a, withCompounds(s.overlay(a), &rank), &rank))
	if err != nil {
		return err
	}
	if joined != nil {
		path, release, err := s.Blobs.LocalPath(ctx, joined.BlobKey)
		if err != nil {
			return err
		}
		defer release()
		table = table.Within(variantstore.Family{Path: path, Roles: joined.Pedigree.Roles(), Subject: joined.Subject})
	}
	details, err := person.CaseDetails(ctx, s.DB.Conn, identity.System(a.SiteID), a.CaseID)
	if err != nil {
		return err
	}
	settings, err := s.Analyses.Sites.Settings(ctx, a.SiteID)
	if err != nil {
		return err
	}
	consent := details.SecondaryConsent
	view := variantstore.View{Parts: settings.ShowDecomposed, WithoutSecondaryParts: consent == refused, Male: details.Sex == string(annotate.Male)}
	rank = sync.OnceValues(func() (ranked *caseRanking, err error) {
		// A query's own goroutine may ask, where a fault would take the whole server down.
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("ranking failed: %v\n%s", cause, debug.Stack())
			}
		}()
		return s.rank(ctx, a, annotation, table, joined, consent)
	})
	var hidden []int64
	if consent == refused {
		ranked, err := rank()
		if err != nil {
			return err
		}
		hidden = ranked.hidden
	}
	counted := table.Counted(func() (*variantstore.Shares, error) { return s.Shares(ctx, a) })
	return use(counted.In(view).WithGeneSets(s.geneSets(ctx, a, annotation.Tag)).Ranked(func() (*variantstore.Ranks, error) {
		ranked, err := rank()
		if err != nil {
			return nil, err
		}
		return ranked.ranks, nil
	}, hidden), rank)
}

// PageRequest asks for a page of variants.
type PageRequest struct {
	AnnotationTag string              `json:"annotation_tag,omitempty" doc:"The analysis's current one if it is left out"`
	Filter        variantstore.Filter `json:"filter,omitzero"`
	Ordering      []string            `json:"ordering,omitempty" maxItems:"5" doc:"Field names, each with a minus in front for descending order. Ties stay in genome order"`
	Fields        []string            `json:"fields,omitempty" maxItems:"200" doc:"The fields to return; all if it is left out"`
	Page          int                 `json:"page,omitempty" minimum:"1" maximum:"100000000" default:"1"`
	PageSize      int                 `json:"pagesize,omitempty" minimum:"1" maximum:"500" default:"100"`
}

// Page is one page of variants.
type Page struct {
	Count   int       `json:"count" doc:"The number of variants that the filter chooses"`
	Results []Variant `json:"results"`
}

// Page returns a page of an analysis's small variants.
func (s *Service) Page(ctx context.Context, a *analysis.Analysis, request PageRequest) (page Page, err error) {
	err = s.withTable(ctx, a, request.AnnotationTag, func(table *variantstore.Table) error {
		page, err = request.from(ctx, table)
		return err
	})
	return page, err
}

func (r PageRequest) from(ctx context.Context, table *variantstore.Table) (Page, error) {
	rows, count, err := table.Page(ctx, variantstore.Query{
		Filter: r.Filter, Ordering: r.Ordering, Fields: r.Fields, Offset: (r.Page - 1) * r.PageSize, Limit: r.PageSize,
	})
	page := Page{count, make([]Variant, len(rows))}
	for i, row := range rows {
		page.Results[i] = Variant(row)
	}
	return page, err
}

// CountRequest asks how many variants have each value of a field.
type CountRequest struct {
	AnnotationTag string              `json:"annotation_tag,omitempty"`
	Field         string              `json:"field" doc:"A field with fixed values, such as seq_ontology or clinvar"`
	Filter        variantstore.Filter `json:"filter,omitzero"`
}

// Counts returns the number of variants for each value that at least one has.
func (s *Service) Counts(ctx context.Context, a *analysis.Analysis, request CountRequest) (counts map[string]int, err error) {
	err = s.withTable(ctx, a, request.AnnotationTag, func(table *variantstore.Table) (err error) {
		counts, err = table.Facet(ctx, request.Field, request.Filter)
		return err
	})
	return counts, err
}

// ChangeTypes counts the calls that a filter keeps by their type of change, withheld ones too.
func (s *Service) ChangeTypes(ctx context.Context, a *analysis.Analysis, filter variantstore.Filter) (counts map[string]int, err error) {
	err = s.withWholeTable(ctx, a, func(table *variantstore.Table) (err error) {
		counts, err = table.WithGeneSets(s.geneSets(ctx, a, "")).Facet(ctx, "change_type", filter)
		return err
	})
	return counts, err
}

// Lookup returns every field of those of up to MaxPageSize variants that the analysis has, in genome order.
func (s *Service) Lookup(ctx context.Context, a *analysis.Analysis, tag string, hashes []string) ([]Variant, error) {
	page, err := s.Page(ctx, a, PageRequest{
		AnnotationTag: tag, Filter: variantstore.Filter{Field: field.Hash, In: hashes}, Page: 1, PageSize: MaxPageSize,
	})
	return page.Results, err
}

func (s *Service) lookUpOne(ctx context.Context, a *analysis.Analysis, tag, hash string) (Variant, error) {
	found, err := s.Lookup(ctx, a, tag, []string{hash})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, problem.NotFound("variant in this analysis")
	}
	return found[0], nil
}

// Decode fills a struct whose JSON names are field names.
func (v Variant) Decode(into any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
