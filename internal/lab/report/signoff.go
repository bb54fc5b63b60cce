package report

import (
	"context"
	"net/http"
	"slices"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var (
	errChanged     = problem.Conflict("report_changed_error", "The case has changed since this report was shown. Look at it again.")
	errNotReviewer = problem.New(http.StatusForbidden, "reviewer_only_error", "Only a reviewer can sign or return a report.")
)

// Seen names the data that a person has looked at.
type Seen struct {
	ContentHash string `json:"content_hash,omitempty" doc:"That of the report data that was looked at. If it has changed since, this is refused"`
}

// checkFinal refuses data that is not what was seen, or may not be issued as it stands.
func checkFinal(data *Data, seen string) error {
	if seen != "" && seen != data.ContentHash {
		return errChanged
	} else if obstacles := data.Obstacles(); len(obstacles) > 0 {
		return obstacles[0]
	}
	return nil
}

// approvable returns the content hash of a draft that could be issued.
func (s *Service) approvable(ctx context.Context, caller identity.Caller, v *Version, seen Seen) (string, error) {
	if v.Frozen {
		return "", errFrozen
	}
	data, err := s.Data(ctx, caller, v)
	if err != nil {
		return "", err
	}
	return data.ContentHash, checkFinal(data, seen.ContentHash)
}

// Submit asks for a review. Who submits a draft vouches for it, and so is one of its authors.
func (s *Service) Submit(ctx context.Context, caller identity.Caller, v *Version, seen Seen) (*Version, error) {
	hash, err := s.approvable(ctx, caller, v, seen)
	if err != nil || v.Status != StatusDraft {
		return v, err
	}
	return s.change(ctx, caller, v, "submitted", true,
		`approved_hash = ?, submitted_by = ?, signed_by = NULL, signed_at = NULL, review_comment = ''`, hash, caller.UserID)
}

// Rejection says why a draft goes back to its authors.
type Rejection struct {
	Comment string `json:"comment" minLength:"1" maxLength:"4000"`
}

// Return sends a draft back, and withdraws any signature on it.
func (s *Service) Return(ctx context.Context, caller identity.Caller, v *Version, rejection Rejection) (*Version, error) {
	if v.Frozen {
		return nil, errFrozen
	} else if !caller.Can(identity.Sign) {
		return nil, errNotReviewer
	}
	return s.change(ctx, caller, v, "returned", false,
		`approved_hash = '', submitted_by = NULL, signed_by = NULL, signed_at = NULL, review_comment = ?`, storable(rejection.Comment))
}

// Signature is a reviewer's word on what they have seen.
type Signature struct {
	Seen
	Password string `json:"password" maxLength:"1024"`
}

// Sign approves a draft as it stands. Any later change to what it shows voids the signature.
func (s *Service) Sign(ctx context.Context, caller identity.Caller, v *Version, signature Signature) (*Version, error) {
	switch {
	case caller.ImpersonatorID != 0:
		return nil, api.ErrImpersonating
	case slices.Contains(v.Authors, caller.Username):
		return nil, problem.New(http.StatusForbidden, "author_cannot_sign_error", "Someone who has worked on a version cannot sign it.")
	case !caller.Can(identity.Sign):
		return nil, errNotReviewer
	}
	if err := s.Accounts.Confirm(ctx, caller, signature.Password); err != nil {
		return nil, err
	}
	hash, err := s.approvable(ctx, caller, v, signature.Seen)
	if err != nil || v.Status == StatusSigned {
		return v, err
	}
	return s.change(ctx, caller, v, "signed", false,
		`submitted_by = CASE WHEN approved_hash = ? THEN submitted_by END, approved_hash = ?, signed_by = ?, signed_at = ?, review_comment = ''`,
		hash, hash, caller.UserID, database.Now())
}
