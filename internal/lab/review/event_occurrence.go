package review

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/problem"
)

// match is a call of another file that overlaps one of a sheet's events.
type match struct {
	event   int32
	percent uint8 // of overlap, rounded down
	// same means that it has the event's type.
	same bool
}

type matchKey struct {
	file    string
	percent int
}

// peer is another person of the site who has calls of a form.
type peer struct {
	files []string
	inRun bool
}

func countsOccurrence(form events.Form) bool {
	return form == events.CopyNumber || form == events.Structural
}

// peers takes the samples of a CNV analysis as one run.
func (s *Service) peers(ctx context.Context, a *analysis.Analysis, form events.Form, own []eventFile) ([]*peer, error) {
	people, err := s.Others(ctx, a)
	if err != nil {
		return nil, err
	}
	var files []struct {
		eventFile
		ID, Run int64
	}
	err = s.DB.Select(ctx, &files, `
		SELECT a.id, a.run_id AS run, f.blob_key, '' AS called_by FROM analyses a
		JOIN variant_files f ON f.analysis_id = a.id AND f.tag = a.annotation_tag WHERE a.site_id = ? AND f.variant_type = ?
		UNION ALL
		SELECT a.id, a.run_id, c.blob_key, c.cnv_analysis_hash FROM analyses a JOIN called_cnv_files c ON c.analysis_id = a.id WHERE a.site_id = ?`,
		a.SiteID, string(form), a.SiteID)
	byPerson := map[int]*peer{}
	for _, file := range files {
		if number, counts := people[file.ID]; counts && (file.CalledBy == "" || form == events.CopyNumber) {
			p := cmp.Or(byPerson[number], &peer{})
			together := file.CalledBy != "" && slices.ContainsFunc(own, func(ours eventFile) bool { return ours.CalledBy == file.CalledBy })
			p.files, p.inRun, byPerson[number] = append(p.files, file.Key), p.inRun || together || file.Run == a.Run.ID, p
		}
	}
	return slices.Collect(maps.Values(byPerson)), err
}

func shapesOf[T any](calls []T, err error) (interpret.Shapes, error) {
	shapes := make(interpret.Shapes, len(calls))
	for i := range calls {
		shapes[i] = interpret.ShapeOf(calls[i])
	}
	return shapes.Sorted(), err
}

// matchesIn compares a sheet with another file once, and keeps the answer for one overlap at a time.
func (s *Service) matchesIn(ctx context.Context, ours *sheet, form events.Form, key matchKey) (found []match, err error) {
	if len(ours.events) == 0 {
		return nil, nil
	}
	ours.mutex.Lock()
	defer ours.mutex.Unlock()
	if found, known := ours.matches[key]; known {
		return found, nil
	}
	var theirs interpret.Shapes
	if form == events.CopyNumber {
		theirs, err = shapesOf(readCalls[event.CopyNumber](ctx, s, key.file))
	} else {
		theirs, err = shapesOf(readCalls[event.Structural](ctx, s, key.file))
	}
	if err != nil {
		return nil, err
	}
	for i, e := range ours.events {
		theirs.Matching(e.Shape, float64(key.percent)/100, func(j int, overlap float64) {
			if same := theirs[j].Type == e.Shape.Type; same || form == events.CopyNumber {
				found = append(found, match{int32(i), uint8(100 * overlap), same})
			}
		})
	}
	for other := range ours.matches {
		if other.percent != key.percent {
			clear(ours.matches)
		}
		break
	}
	ours.matches[key] = found
	return found, ctx.Err()
}

// occurrences counts, for each of a sheet's events, the other people with a call that overlaps it by some percent, both ways.
// inRun is how many others of the run were tested.
func (s *Service) occurrences(
	ctx context.Context, a *analysis.Analysis, ours *sheet, form events.Form, percent int,
) (counts []interpret.Occurrence, inRun int, err error) {
	counts = make([]interpret.Occurrence, len(ours.events))
	if !countsOccurrence(form) || len(ours.files) == 0 {
		return counts, 0, nil
	}
	peers, err := s.peers(ctx, a, form, ours.files)
	if err != nil {
		return nil, 0, err
	}
	const sameType, otherType = 1, 2
	seen, best := make([]uint8, len(counts)), make([]uint8, len(counts))
	for _, p := range peers {
		clear(seen)
		for _, file := range p.files {
			matches, err := s.matchesIn(ctx, ours, form, matchKey{file, percent})
			if err != nil {
				return nil, 0, err
			}
			for _, m := range matches {
				if m.same {
					seen[m.event], best[m.event] = seen[m.event]|sameType, max(best[m.event], m.percent)
				} else {
					seen[m.event] |= otherType
				}
			}
		}
		if p.inRun {
			inRun++
		}
		for i, types := range seen {
			c := &counts[i]
			if c.SiteCount += int(types & sameType); !p.inRun {
				continue
			}
			switch c.RunCount += int(types & sameType); {
			case form != events.CopyNumber:
			case types == 0:
				c.RunWildType++
			case types == sameType|otherType:
				c.RunMixed++
			case (types == sameType) == (ours.events[i].CNVType == event.Deletion):
				c.RunDeletions++
			default:
				c.RunDuplications++
			}
		}
	}
	for i := range counts {
		c := &counts[i]
		if c.RunTested, c.SiteTested = inRun, len(peers); len(peers) > 0 {
			c.SiteFrequency = new(float64(c.SiteCount) / float64(len(peers)))
		}
		if c.SiteCount > 0 {
			c.Overlap = new(float64(best[i]) / 100)
		}
	}
	return counts, inRun, nil
}

// RunFilter hides the copy-number calls that are common in the run. It never hides one whose class is P or LP, or that is marked.
type RunFilter struct {
	Types      []string `json:"cnv_type,omitempty" maxItems:"5" enum:"same,deletion,duplication,mixed,wild_type" doc:"Which counts of the run the maximum bounds, each by itself. same is the call's own type. One is needed"`
	Most       *int     `json:"maximum_run_occurrence,omitempty" doc:"The most other samples of each type; below the number of samples. Left out, the site's setting or half the samples"`
	LeastRun   *int     `json:"minimum_sample_size,omitempty" doc:"The filter hides nothing in a run with fewer tested samples; from 0 to their number. Left out, the site's setting"`
	MostAffect *int     `json:"incidence_threshold,omitempty" doc:"The most samples, with this one, that may have any loss or gain there; from 1 to their number"`
}

// test returns the function that says whether the filter keeps a call, in a run of some tested samples.
func (f *RunFilter) test(defaults RunDefaults, samples int) (func(*interpret.Event) bool, error) {
	outside := func(n *int, least, most int) bool { return n != nil && (*n < least || *n > most) }
	switch {
	case len(f.Types) == 0:
		return nil, problem.Invalid("cnv_type_required_error", "Filtering by occurrence needs a CNV type.")
	case outside(f.Most, 0, samples-1):
		return nil, problem.Invalid("cnv_count_error", "The maximum CNV count must be lower than the number of samples, %d.", samples).With("limit", samples)
	case outside(f.LeastRun, 0, samples):
		return nil, problem.Invalid("cnv_sample_size_error", "The minimum of tested samples must be between 0 and the number of samples, %d.", samples).With("limit", samples)
	case outside(f.MostAffect, 1, samples):
		return nil, problem.Invalid("cnv_incidence_error", "The incidence threshold must be between 1 and the number of samples, %d.", samples).With("limit", samples)
	}
	most := *cmp.Or(f.Most, &defaults.Most)
	return func(e *interpret.Event) bool {
		if class := cmp.Or(e.Verdict, e.Class); class == "P" || class == "LP" || e.ReportType != "" || samples < *cmp.Or(f.LeastRun, &defaults.LeastRun) {
			return true
		}
		counts := map[string]int{"same": e.RunCount, "deletion": e.RunDeletions, "duplication": e.RunDuplications, "mixed": e.RunMixed, "wild_type": e.RunWildType}
		return samples-e.RunWildType <= *cmp.Or(f.MostAffect, &samples) && !slices.ContainsFunc(f.Types, func(name string) bool { return counts[name] > most })
	}, nil
}

// RunDefaults is what the CNV filters start with.
type RunDefaults struct {
	Samples  int `json:"samples" doc:"The tested samples of the run, with this one"`
	Most     int `json:"maximum_run_occurrence"`
	LeastRun int `json:"minimum_sample_size"`
	Overlap  int `json:"overlap_percentage"`
}

func (s *Service) runDefaults(ctx context.Context, a *analysis.Analysis, samples int) (RunDefaults, error) {
	chosen, err := s.Analyses.Sites.Settings(ctx, a.SiteID)
	return RunDefaults{samples, min(cmp.Or(chosen.MostInRun, samples/2), samples-1), chosen.LeastRunSize, chosen.OverlapPercent}, err
}

// CountBatch names some copy-number or structural variants of an analysis.
type CountBatch struct {
	Subjects
	Overlap int `json:"overlap_percentage,omitempty" minimum:"1" maximum:"100" doc:"The site's setting if it is left out"`
}

// CountEvents returns, by hash, how often each occurs in the run and the site. One that the analysis lacks is left out.
func (s *Service) CountEvents(ctx context.Context, a *analysis.Analysis, request CountBatch) (map[string]interpret.Occurrence, error) {
	counts, wanted := map[string]interpret.Occurrence{}, map[string]bool{}
	for _, hash := range request.Identifiers {
		wanted[hash] = true
	}
	for _, form := range []events.Form{events.CopyNumber, events.Structural} {
		rows, err := s.eventRows(ctx, a, form, EventChoice{AnnotationTag: request.AnnotationTag, Counting: Counting{Overlap: request.Overlap}})
		if err != nil {
			return nil, err
		}
		for _, e := range rows.all {
			if wanted[e.Hash] {
				counts[e.Hash] = e.Occurrence
			}
		}
	}
	return counts, nil
}
