package account

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Profile is who a user is.
type Profile struct {
	Email     string `json:"email"`
	FirstName string `json:"first_name" db:"first_name"`
	LastName  string `json:"last_name" db:"last_name"`
}

// ProfileChanges holds what to change of a Profile.
type ProfileChanges struct {
	Email     *string `json:"email,omitempty" maxLength:"254" doc:"Empty removes it"`
	FirstName *string `json:"first_name,omitempty" maxLength:"150" pattern:"^[^\\x00-\\x1f]*$"`
	LastName  *string `json:"last_name,omitempty" maxLength:"150" pattern:"^[^\\x00-\\x1f]*$"`
}

func (c ProfileChanges) changesEmail(from string) bool {
	return c.Email != nil && strings.TrimSpace(*c.Email) != from
}

// changeProfile tells an address that it was replaced, and voids the link that it may hold. An address is confirmed if an
// administrator or the operator vouches for it, and a new one that they give also unlinks the identity provider's account.
func (s *Service) changeProfile(ctx context.Context, tx *database.Tx, userID int64, changes ProfileChanges, vouched bool) error {
	var old Profile
	if err := tx.Get(ctx, &old, `SELECT email, first_name, last_name FROM users WHERE id = ?`, userID); err != nil {
		return err
	}
	first, last := strings.TrimSpace(*cmp.Or(changes.FirstName, &old.FirstName)), strings.TrimSpace(*cmp.Or(changes.LastName, &old.LastName))
	err := tx.Exec(ctx, `UPDATE users SET first_name = ?, last_name = ?, name_key = ?, email_confirmed = email_confirmed OR ? WHERE id = ?`,
		first, last, database.Fold(first+" "+last), vouched && changes.Email != nil, userID)
	if err != nil || !changes.changesEmail(old.Email) {
		return err
	}
	email := strings.TrimSpace(*changes.Email)
	if email != "" && !mail.ValidAddress(email) {
		return problem.Invalid("invalid_email_error", "That is not a valid e-mail address.")
	}
	err = errors.Join(
		tx.Exec(ctx, `
			UPDATE users SET previous_email = email, email = ?, email_key = ?, email_confirmed = ?, oidc_identity = CASE WHEN ? THEN NULL ELSE oidc_identity END
			WHERE id = ?`, email, strings.ToLower(email), vouched, vouched, userID),
		tx.Exec(ctx, `DELETE FROM password_links WHERE user_id = ?`, userID))
	if err != nil || old.Email == "" {
		return err
	}
	return s.Mail.Send(ctx, tx, jobs.Mail{Letter: "email_changed", UserID: userID})
}

// ComposeMail gives the mail service the accounts' recipients and letters.
func (s *Service) ComposeMail() {
	s.Mail.Recipient = s.Recipient
	s.Mail.Compose("invitation", s.composeLink)
	s.Mail.Compose("password_reset", s.composeLink)
	s.Mail.Compose("email_changed", func(ctx context.Context, job jobs.Mail, message *mail.Message) error {
		return s.DB.Get(ctx, &message.To, `SELECT previous_email FROM users WHERE id = ?`, job.UserID)
	})
	s.Mail.Compose("activation_asked", func(ctx context.Context, job jobs.Mail, message *mail.Message) error {
		asker, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, job.ObjectID)
		message.Values["asker"], message.Values["link"] = asker.Username, s.Mail.Link("/administration")
		return err
	})
}

// Recipient addresses a message to a user, in their language. One who is deactivated has no address.
func (s *Service) Recipient(ctx context.Context, userID int64) (mail.Message, error) {
	var user struct {
		Profile
		Username string
		Active   bool
	}
	chosen, err := s.Settings(ctx, identity.Caller{UserID: userID})
	err = cmp.Or(err, s.DB.Get(ctx, &user, `SELECT email, first_name, last_name, username, active FROM users WHERE id = ?`, userID))
	if !user.Active {
		user.Email = ""
	}
	return mail.Message{To: user.Email, Language: chosen.PreferredLanguage, Values: map[string]string{
		"name": cmp.Or(strings.TrimSpace(user.FirstName+" "+user.LastName), user.Username), "username": user.Username,
	}}, err
}
