package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Counting says how calls are compared with other samples'.
type Counting struct {
	Overlap int        `json:"overlap_percentage,omitempty" minimum:"1" maximum:"100" doc:"The reciprocal overlap from which another sample's call matches; the site's setting if it is left out"`
	Run     *RunFilter `json:"run_filter,omitempty" doc:"For copy-number variants"`
}

// EventChoice chooses among the events of a table.
type EventChoice struct {
	AnnotationTag string              `json:"annotation_tag,omitempty" doc:"The analysis's current one if it is left out"`
	Filter        variantstore.Filter `json:"filter,omitzero"`
	Counting
}

// eventRows is a table for one request.
type eventRows struct {
	variantstore.Held
	// all holds every event that may be shown, the likeliest cause first, and chosen those that the filters keep.
	all, chosen []*interpret.Event
	assessed    bool
	defaults    RunDefaults
}

func (s *Service) eventRows(ctx context.Context, a *analysis.Analysis, form events.Form, choice EventChoice) (*eventRows, error) {
	ours, err := s.sheet(ctx, a, choice.AnnotationTag, form)
	if err != nil {
		return nil, err
	}
	rows := &eventRows{Held: variantstore.Held{Fields: interpret.Fields(form), GeneSets: s.geneSets(ctx, a, choice.AnnotationTag)}, assessed: len(ours.files) > 0}
	passes, err := rows.Test(choice.Filter)
	if err != nil {
		return nil, err
	}
	if rows.defaults, err = s.runDefaults(ctx, a, 1); err != nil {
		return nil, err
	}
	counts, others, err := s.occurrences(ctx, a, ours, form, cmp.Or(choice.Overlap, rows.defaults.Overlap))
	if err != nil {
		return nil, err
	}
	for i, e := range ours.events {
		rows.all = append(rows.all, new(*e))
		rows.all[i].Occurrence = counts[i]
	}
	if form == events.Paralog {
		alleles, err := s.targetedAlleles(ctx, a, choice.AnnotationTag, len(rows.all))
		if rows.all, rows.assessed = append(rows.all, alleles...), rows.assessed || len(alleles) > 0; err != nil {
			return nil, err
		}
	}
	if rows.all, err = s.judged(ctx, a, rows.all, nil); err != nil {
		return nil, err
	}
	interpret.Rank(rows.all)
	if err := s.addTherapies(ctx, a, choice.AnnotationTag, form, rows.all); err != nil {
		return nil, err
	}
	inRun := func(*interpret.Event) bool { return true }
	rows.defaults, err = s.runDefaults(ctx, a, others+1)
	if err == nil && choice.Run != nil && form != events.CopyNumber {
		err = problem.Invalid("invalid_filter_error", "The filter is not valid: only copy-number variants take run_filter.")
	} else if err == nil && choice.Run != nil && rows.assessed {
		inRun, err = choice.Run.test(rows.defaults, rows.defaults.Samples)
	}
	if err != nil {
		return nil, err
	}
	rows.chosen = slices.DeleteFunc(slices.Clone(rows.all), func(e *interpret.Event) bool { return !passes(e) || !inRun(e) })
	return rows, nil
}

// judged fills in the judgements of some events, and drops those that a refusal of secondary findings keeps out of sight.
// hashes are theirs, or nil where they are many.
func (s *Service) judged(ctx context.Context, a *analysis.Analysis, all []*interpret.Event, hashes []string) ([]*interpret.Event, error) {
	if len(all) == 0 {
		return nil, nil
	}
	overlay, values := s.overlay(a), map[string]map[string]string{}
	for _, name := range []string{field.MyVerdict, field.ReportType, field.LatestNote, field.Dismissal, field.Evaluation, field.Label} {
		var err error
		if values[name], err = overlay(ctx, name, hashes); err != nil {
			return nil, err
		}
	}
	for _, e := range all {
		e.Judgements = interpret.Judgements{
			Verdict: values[field.MyVerdict][e.Hash], ReportType: values[field.ReportType][e.Hash], Note: values[field.LatestNote][e.Hash],
			Dismissal: values[field.Dismissal][e.Hash], Evaluation: values[field.Evaluation][e.Hash], Label: values[field.Label][e.Hash],
		}
	}
	if consent, err := s.consent(ctx, a); err != nil || consent != refused {
		return all, err
	}
	ordered, err := s.orderedGenes(ctx, a)
	return slices.DeleteFunc(all, func(e *interpret.Event) bool { return e.ReportType == "" && e.IsSecondary(ordered) }), err
}

// sort takes field names, each with a minus in front for descending order. Ties stay in the order of rank.
func (rows *eventRows) sort(ordering []string) error {
	for _, key := range slices.Backward(ordering) {
		order, err := rows.Order([]string{key})
		if err != nil {
			return err
		}
		if name, descending := strings.CutPrefix(key, "-"); slices.Contains([]string{"variant_id", "chrom", "cytoband", "iscn"}, name) {
			if slices.SortFunc(rows.chosen, func(a, b *interpret.Event) int { return a.Place - b.Place }); descending {
				slices.Reverse(rows.chosen)
			}
		} else {
			slices.SortStableFunc(rows.chosen, func(a, b *interpret.Event) int { return order(a, b) })
		}
	}
	return nil
}

// EventPageRequest asks for a page of events.
type EventPageRequest struct {
	EventChoice
	Ordering []string `json:"ordering,omitempty" maxItems:"5" doc:"Field names, each with a minus in front for descending order. Ties stay in the order of rank"`
	Page     int      `json:"page,omitempty" minimum:"1" maximum:"100000000" default:"1"`
	PageSize int      `json:"pagesize,omitempty" minimum:"1" maximum:"500" default:"100"`
}

// EventPage is one page of events.
type EventPage struct {
	Count    int               `json:"count" doc:"The number of events that the filters choose"`
	Total    int               `json:"total" doc:"The number without any filter"`
	Assessed bool              `json:"assessed" doc:"False if the sample has no such calls at all, so that an empty table is no negative result"`
	Run      RunDefaults       `json:"run"`
	Results  []interpret.Event `json:"results"`
}

// EventPage returns a page of an analysis's events of one form.
func (s *Service) EventPage(ctx context.Context, a *analysis.Analysis, form events.Form, request EventPageRequest) (*EventPage, error) {
	rows, err := s.eventRows(ctx, a, form, request.EventChoice)
	if err == nil {
		err = rows.sort(request.Ordering)
	}
	if err != nil {
		return nil, err
	}
	page := &EventPage{len(rows.chosen), len(rows.all), rows.assessed, rows.defaults, []interpret.Event{}}
	for _, e := range rows.chosen[min((request.Page-1)*request.PageSize, page.Count):min(request.Page*request.PageSize, page.Count)] {
		page.Results = append(page.Results, e.Brief())
	}
	return page, nil
}

// EventCountRequest asks how many events have each value of a field.
type EventCountRequest struct {
	EventChoice
	Field string `json:"field" doc:"A field with fixed values"`
}

// EventCounts returns the number of events for each value that at least one has.
func (s *Service) EventCounts(ctx context.Context, a *analysis.Analysis, form events.Form, request EventCountRequest) (map[string]int, error) {
	rows, err := s.eventRows(ctx, a, form, request.EventChoice)
	if err != nil {
		return nil, err
	} else if f := rows.Find(request.Field); f == nil || len(f.Choices) == 0 {
		return nil, problem.Invalid("invalid_field_error", "There is no field %q with fixed values to count.", request.Field)
	}
	counts := map[string]int{}
	for _, e := range rows.chosen {
		for _, value := range variantstore.Texts(e.Value(request.Field)) {
			counts[value]++
		}
	}
	return counts, nil
}

// EventTable describes one table of an analysis.
type EventTable struct {
	Form     events.Form `json:"form" enum:"cnv,sv,repeat,targeted,dna_fusion,fusion"`
	Assessed bool        `json:"assessed" doc:"The sample has a file of such calls, even if that is empty"`
	Count    int         `json:"count"`
	Grave    int         `json:"pathogenic" doc:"Those whose class is P or LP, and that passed and are not dismissed"`
	Missing  []string    `json:"missing_sources" doc:"The kinds of source that the table reads and the analysis's release lacks"`
	Fields   []FieldInfo `json:"fields"`
}

// EventTables describes the tables of the variants that are not small.
func (s *Service) EventTables(ctx context.Context, a *analysis.Analysis, tag string) (tables []EventTable, err error) {
	release, err := s.Analyses.Release(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	reads := map[events.Form][]string{events.CopyNumber: interpret.ScoringSources, events.Structural: interpret.ScoringSources, events.Repeat: {reference.KindRepeats}}
	for _, form := range eventForms {
		all, assessed, err := s.eventsOf(ctx, a, tag, form)
		if err != nil {
			return nil, err
		}
		table := EventTable{Form: form, Assessed: assessed, Count: len(all), Missing: interpret.MissingSources(release, reads[form]), Fields: describe(interpret.Fields(form))}
		for _, e := range all {
			if e.Grave() && e.Status == "PASS" && e.Dismissal == "" {
				table.Grave++
			}
		}
		tables = append(tables, table)
	}
	return tables, nil
}

// eventsOf returns a form's judged events, without their occurrence.
func (s *Service) eventsOf(ctx context.Context, a *analysis.Analysis, tag string, form events.Form) (all []*interpret.Event, assessed bool, err error) {
	ours, err := s.sheet(ctx, a, tag, form)
	if err != nil {
		return nil, false, err
	}
	if form == events.Paralog {
		if all, err = s.targetedAlleles(ctx, a, tag, len(ours.events)); err != nil {
			return nil, false, err
		}
	}
	assessed = len(ours.files)+len(all) > 0
	for _, e := range ours.events {
		all = append(all, new(*e))
	}
	all, err = s.judged(ctx, a, all, nil)
	return all, assessed, err
}
