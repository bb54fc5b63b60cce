package review

import (
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/genetics/dosage"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// EventSubject names one event of a table.
type EventSubject struct {
	Subject
	Form    events.Form `json:"form" enum:"cnv,sv,repeat,targeted,dna_fusion,fusion"`
	Overlap int         `json:"overlap_percentage,omitempty" minimum:"1" maximum:"100" doc:"The site's setting if it is left out"`
}

// EventDetails is all that is known of an event. Its judgements come from variant_details.
type EventDetails struct {
	Event   interpret.Event  `json:"event"`
	Codes   []dosage.Code    `json:"codes" doc:"The ClinGen table for its direction. Empty unless it is a loss or a gain"`
	ForCase *Scoring         `json:"for_case,omitempty" doc:"Present if this case has changed the automatic evidence"`
	History []DosageEvidence `json:"history" doc:"What this case saved, newest first"`
	Similar []SimilarVerdict `json:"similar" doc:"The site's verdicts on overlapping events of its type. They are advice, and do not hold for this one"`
}

// Scoring is some ClinGen evidence with its sum.
type Scoring struct {
	Evidence dosage.Evidence `json:"evidence"`
	Notation []string        `json:"notation" doc:"As a verdict takes it"`
	Points   int             `json:"points" doc:"In hundredths"`
	Class    string          `json:"pathogenicity" enum:"P,LP,VUS,LB,B"`
}

// DosageEvidence is the changes that were saved for a case at one time.
type DosageEvidence struct {
	Authored
	Changes []dosage.Change `json:"changes"`
}

var errNoEvent = problem.Invalid("unknown_event_error", "The analysis has no such event.")

// EventDetails returns one event with all that lies behind its columns.
func (s *Service) EventDetails(ctx context.Context, a *analysis.Analysis, subject EventSubject) (*EventDetails, error) {
	rows, err := s.eventRows(ctx, a, subject.Form, EventChoice{AnnotationTag: subject.AnnotationTag, Counting: Counting{Overlap: subject.Overlap}})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(rows.all, func(e *interpret.Event) bool { return e.Hash == subject.VariantHash })
	if i < 0 {
		return nil, errNoEvent
	}
	details := &EventDetails{Event: *rows.all[i], Codes: []dosage.Code{}}
	if details.Event.Score != nil {
		details.Codes = dosage.Codes(isGain(rows.all[i]))
	}
	if details.ForCase, details.History, err = s.CaseScoring(ctx, a, rows.all[i]); err == nil {
		details.Similar, err = s.similarVerdicts(ctx, a, rows.all[i])
	}
	return details, err
}

func isGain(e *interpret.Event) bool { return e.Type() == event.Duplication }

func score(e *interpret.Event, changes []dosage.Change) (*Scoring, error) {
	if e == nil || e.Score == nil {
		return nil, problem.Invalid("not_dosage_error", "Only a loss or a gain takes ClinGen's copy-number codes.")
	}
	evidence, err := e.Evidence.With(isGain(e), changes)
	if err != nil {
		return nil, badEvidence(err.Error())
	}
	return &Scoring{append(dosage.Evidence{}, evidence...), append([]string{}, evidence.Notation()...), evidence.Score(), evidence.Class()}, nil
}

// CaseScoring returns the evidence on an event with the case's changes, or nil if it has none in force, and all that it saved.
func (s *Service) CaseScoring(ctx context.Context, a *analysis.Analysis, e *interpret.Event) (*Scoring, []DosageEvidence, error) {
	var rows []struct {
		Authored
		Changes database.JSON[[]dosage.Change]
	}
	err := dosageEvidenceOf(a).history(ctx, s.DB.Conn, &rows, e.Hash)
	history := make([]DosageEvidence, len(rows))
	for i, row := range rows {
		history[i] = DosageEvidence{row.Authored, row.Changes.V}
	}
	if err != nil || len(history) == 0 || len(history[0].Changes) == 0 {
		return nil, history, err
	}
	scoring, _ := score(e, history[0].Changes) // changes that another release's evidence no longer allows are not in force
	return scoring, history, nil
}

func dosageEvidenceOf(a *analysis.Analysis) ledger {
	return ledger{"dosage_evidence", "changes", ofCase, []any{judgedAt(a), a.CaseID}}
}

// DosageChanges is what a person changed in the automatic evidence on a loss or a gain.
type DosageChanges struct {
	Subject
	Changes  []dosage.Change `json:"changes,omitempty" maxItems:"50"`
	Replaces *int64          `json:"replaces,omitempty" doc:"When saving: the id of the newest saved evidence that the person saw, or 0 for none"`
}

// ScoreEvent returns the class that an event would have with some changes.
func (s *Service) ScoreEvent(ctx context.Context, a *analysis.Analysis, request DosageChanges) (*Scoring, error) {
	found, err := s.LookupEvents(ctx, a, request.AnnotationTag, []string{request.VariantHash})
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, errNoEvent
	}
	return score(found[0], request.Changes)
}

// SaveDosageEvidence appends a case's changes. With none, the automatic evidence holds again.
func (s *Service) SaveDosageEvidence(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request DosageChanges) (scoring *Scoring, err error) {
	for i := range request.Changes {
		change := &request.Changes[i]
		if change.Reason = strings.TrimSpace(change.Reason); change.Reason == "" {
			return nil, problem.Invalid("dosage_reason_error", "Say why %s is changed.", change.Code).With("name", change.Code)
		}
	}
	err = s.judgeAll(ctx, a, Subjects{request.AnnotationTag, []string{request.VariantHash}}, func(tx *database.Tx, facts *judged) (err error) {
		if scoring, err = score(facts.event, request.Changes); err != nil {
			return err
		}
		if err := dosageEvidenceOf(a).unchanged(ctx, tx, caller, facts.Hash, Basis{Replaces: request.Replaces}); err != nil {
			return err
		}
		return record(ctx, tx, caller, a, "dosage_evidence", `
			INSERT INTO dosage_evidence (variant_hash, changes, site_id, case_id, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			facts.Hash, database.AsJSON(append([]dosage.Change{}, request.Changes...)))
	})
	return scoring, err
}

// evidenceOn checks a verdict's codes, which are ClinGen's for a loss or a gain.
func evidenceOn(e *interpret.Event, codes []string) ([]string, error) {
	if len(codes) == 0 {
		return nil, nil
	} else if _, err := score(e, nil); err != nil {
		return nil, err
	}
	evidence, err := dosage.Parse(isGain(e), codes)
	if err != nil {
		return nil, badEvidence(err.Error())
	}
	return evidence.Notation(), nil
}

// SimilarVerdict is the site's verdict on another event.
type SimilarVerdict struct {
	Verdict
	Name    string  `json:"variant_id"`
	Overlap float64 `json:"overlap"`
}

func (s *Service) similarVerdicts(ctx context.Context, a *analysis.Analysis, e *interpret.Event) ([]SimilarVerdict, error) {
	const leastOverlap, most = 0.5, 10
	similar := []SimilarVerdict{}
	if e.Type() == "" {
		return similar, nil
	}
	var rows []verdictRow
	err := s.DB.Select(ctx, &rows, selectVerdicts+` WHERE `+holdsIn+` AND v.kind IN ('cnv', 'sv') AND j.variant_hash <> ? AND`+inForceAnywhere+` ORDER BY j.id DESC`,
		judgedAt(a), contextOf(a), e.Hash)
	for _, row := range rows {
		if key := row.Key.V; key.Assembly == a.Assembly && key.Shape != nil && key.Shape.Type == e.Type() && len(similar) < most {
			if overlap := e.Shape.Overlap(*key.Shape); overlap >= leastOverlap {
				similar = append(similar, SimilarVerdict{row.verdict(a.SiteID), key.Event, overlap})
			}
		}
	}
	return similar, err
}
