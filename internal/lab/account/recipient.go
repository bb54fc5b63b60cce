package account

import (
	"cmp"
	"context"
	"strings"

	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/mail"
)

// Profile is who a user is.
type Profile struct {
	Email     string `json:"email"`
	FirstName string `json:"first_name" db:"first_name"`
	LastName  string `json:"last_name" db:"last_name"`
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
