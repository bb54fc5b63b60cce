package account

import (
	"context"
	"net/http"
	"time"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var errNotYourPassword = problem.New(http.StatusForbidden, "password_confirmation_error", "That is not your password.")

// Confirm checks the caller's password again, before an act that an open session alone must not allow.
func (s *Service) Confirm(ctx context.Context, caller identity.Caller, password string) error {
	if err := proofsOfUser.Take(ctx, s.DB.Conn, caller.UserID); err != nil {
		return err
	}
	user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, caller.UserID)
	if err != nil {
		return err
	} else if passwordMatches(password, user.PasswordHash) {
		return proofsOfUser.Clear(ctx, s.DB.Conn, user.ID)
	}
	if err := s.DB.InTx(ctx, func(tx *database.Tx) error { return record(ctx, tx, caller, user.ID, "confirmation_failed") }); err != nil {
		return err
	}
	return errNotYourPassword
}

// Proof goes with a change to how the caller signs in.
type Proof struct {
	Password string `json:"password,omitempty" maxLength:"1024" doc:"Needed to change the e-mail address or two-factor codes, unless the sign-in is under 10 minutes old"`
}

// freshFor is how long a sign-in is proof by itself. For those who have no password, it is the only proof.
const freshFor = 10 * time.Minute

func (s *Service) prove(ctx context.Context, caller identity.Caller, proof Proof) error {
	if proof.Password != "" {
		return s.Confirm(ctx, caller, proof.Password)
	} else if time.Since(sessionOf(ctx).started) > freshFor {
		return problem.New(http.StatusForbidden, "proof_needed_error", "Give your password, or sign in again first.")
	}
	return nil
}
