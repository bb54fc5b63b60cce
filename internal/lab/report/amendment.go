package report

import (
	"context"
	"slices"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var (
	errNoReason   = problem.Invalid("amendment_reason_error", "Give the reason for the amendment.")
	errNotFrozen  = problem.Conflict("report_not_frozen_error", "This version is a draft. Downloading it with POST freezes it.")
	errSuperseded = problem.Conflict("report_superseded_error", "A later version has replaced this one.")
)

// NewAmendment starts a correction.
type NewAmendment struct {
	Reason string `json:"reason" maxLength:"4000" doc:"It is printed"`
}

// Amend starts a draft with a frozen version's form and edits, on the case as it stands. The old version holds until
// the new one is frozen.
func (s *Service) Amend(ctx context.Context, caller identity.Caller, v *Version, amendment NewAmendment) (*Version, error) {
	reason := storable(amendment.Reason)
	switch {
	case !v.Frozen:
		return nil, errNotFrozen
	case v.SupersededBy != nil:
		return nil, errSuperseded
	case reason == "":
		return nil, errNoReason
	}
	a, err := s.Analyses.Get(ctx, caller, v.AnalysisHash)
	if err != nil {
		return nil, err
	}
	request := v.request()
	request.AnnotationTag = a.AnnotationTag
	data, err := s.gather(ctx, caller, a, request)
	if err == nil && data.Kind == content.KindNegative && data.HasPrimary() {
		request.Kind = content.KindFindings
		data, err = s.gather(ctx, caller, a, request)
	}
	if err != nil {
		return nil, err
	}
	draft, err := s.start(ctx, caller, a, request, data, &v.ID, reason)
	if database.IsDuplicate(err) {
		return nil, problem.Conflict("draft_exists_error", "The report already has a draft. Issue it or delete it first.")
	}
	return draft, err
}

// dataAndReplaced returns what a version shows and, for a draft, the ids of the versions that it would replace. That is
// every one in force, unless the draft merely gives the same findings in another language.
func (s *Service) dataAndReplaced(ctx context.Context, caller identity.Caller, v *Version) (data *Data, replaced []int64, err error) {
	if v.Frozen {
		data, err = s.frozenData(ctx, v.ID)
		return data, nil, err
	}
	if data, err = s.live(ctx, caller, v); err != nil {
		return nil, nil, err
	}
	var inForce []struct {
		ID     int64
		Number int
	}
	err = s.DB.Select(ctx, &inForce, `
		SELECT id, number FROM report_versions WHERE report_id = ? AND id <> ? AND frozen_at IS NOT NULL AND superseded_by IS NULL ORDER BY number`, v.ReportID, v.ID)
	if err != nil {
		return nil, nil, err
	}
	for _, earlier := range inForce {
		before, err := s.frozenData(ctx, earlier.ID)
		if err != nil {
			return nil, nil, err
		}
		differences := content.Differences(before, data)
		if v.Amends == nil && before.Lang != data.Lang && !slices.ContainsFunc(differences, content.Difference.Clinical) {
			continue
		}
		if replaced = append(replaced, earlier.ID); data.Amendment == nil || before.Lang == data.Lang {
			data.Amendment = &content.Amendment{Replaces: earlier.Number, Reason: v.Reason, Differences: differences}
		}
	}
	return data, replaced, data.Seal()
}

// ChangesSince returns how the case, as it stands, differs from a frozen version.
func (s *Service) ChangesSince(ctx context.Context, caller identity.Caller, v *Version) ([]content.Difference, error) {
	if !v.Frozen {
		return nil, errNotFrozen
	}
	before, err := s.frozenData(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	a, err := s.Analyses.Get(ctx, caller, v.AnalysisHash)
	if err != nil {
		return nil, err
	}
	request := v.request()
	request.AnnotationTag = a.AnnotationTag
	now, err := s.gather(ctx, caller, a, request)
	if err != nil {
		return nil, err
	}
	now.Complete()
	return slices.DeleteFunc(content.Differences(before, now), func(d content.Difference) bool { return d.Kind == "text" }), nil
}
