package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/problem"
)

// link returns the letter that leads a user to a new password, and how long its link lasts. The letters state these times.
func (u userRow) link() (letter string, lasts time.Duration) {
	if u.PasswordHash == "" {
		return "invitation", 7 * 24 * time.Hour
	}
	return "password_reset", time.Hour
}

// newLink voids a user's earlier link. The token is in the address's fragment, which reaches no server's log.
func (s *Service) newLink(ctx context.Context, conn database.Conn, user userRow, mailed bool) (string, database.Time, error) {
	_, lasts := user.link()
	token, expires := rand.Text(), database.Time{Time: database.Now().Add(lasts)}
	return s.Mail.Link("/password_reset?token=" + token), expires, conn.Exec(ctx, `
		INSERT INTO password_links (user_id, token_hash, mailed, expires_at) VALUES (?, ?, ?, ?)
		ON CONFLICT (user_id) DO UPDATE SET token_hash = excluded.token_hash, mailed = excluded.mailed, expires_at = excluded.expires_at`,
		user.ID, HashToken(token), mailed, expires)
}

// composeLink makes the link as its letter goes, so that no job's row holds a token.
func (s *Service) composeLink(ctx context.Context, job jobs.Mail, message *mail.Message) error {
	user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, job.UserID)
	if err != nil || message.To == "" {
		return err
	}
	home, siteErr := site.Get(ctx, s.DB.Conn, user.SiteID)
	message.Letter, _ = user.link()
	message.Values["site"] = home.Name
	message.Values["link"], _, err = s.newLink(ctx, s.DB.Conn, user, true)
	return cmp.Or(err, siteErr)
}

type reminder struct {
	Email    string `json:"email,omitempty" maxLength:"254" pattern:"^[^\\x00]*$"`
	Username string `json:"username,omitempty" maxLength:"254" pattern:"^[^\\x00]*$" doc:"Either field takes a username or an e-mail address"`
}

// remind answers alike whether or not there is such an account, or it has had its share of letters.
func (s *Service) remind(ctx context.Context, _ identity.Caller, in *api.Body[reminder]) (*api.None, error) {
	defer takeAlike(ctx, time.Now())
	if err := remindersOfAddress.Take(ctx, s.DB.Conn, api.BrowserOf(ctx).Address); err != nil || !s.Mail.On() {
		return nil, err
	}
	var users []userRow
	typed := strings.TrimSpace(cmp.Or(in.Body.Email, in.Body.Username))
	err := s.DB.Select(ctx, &users, `SELECT id, site_id FROM users WHERE active AND email <> '' AND (username_key = ? OR email_key = ?) ORDER BY id LIMIT 10`,
		database.Fold(typed), strings.ToLower(typed))
	for _, user := range users {
		failure := s.DB.InTx(ctx, func(tx *database.Tx) error {
			return cmp.Or(
				remindersOfUser.Take(ctx, tx.Conn, user.ID),
				s.Mail.Send(ctx, tx, jobs.Mail{Letter: "password_reset", UserID: user.ID}),
				record(ctx, tx, identity.System(user.SiteID), user.ID, "reset_asked"))
		})
		if !limited(failure) {
			err = errors.Join(err, failure)
		}
	}
	return nil, err
}

// NewPassword is a password, typed twice.
type NewPassword struct {
	Password string `json:"new_password" maxLength:"1024"`
	Repeated string `json:"new_password2" maxLength:"1024"`
}

func (p NewPassword) check(refused PasswordList) error {
	if p.Password != p.Repeated {
		return problem.Invalid("password_mismatch_error", "The two passwords are not the same.")
	}
	return refused.check(p.Password)
}

type linkToken struct {
	Token string `json:"token" maxLength:"100"`
}

// Linked is whom a link is for.
type Linked struct {
	Username   string `json:"username"`
	Invitation bool   `json:"invitation" doc:"It activates a new account"`
	Language   string `json:"preferred_language"`
}

var errLink = problem.Invalid("password_link_error", "This link has expired, was used, or was replaced by a newer one.")

func (s *Service) userOfLink(ctx context.Context, token string) (userRow, error) {
	user, err := userWhere(ctx, s.DB.Conn, `u.active AND u.id = (SELECT user_id FROM password_links WHERE token_hash = ? AND expires_at > ?)`, HashToken(token), database.Now())
	if err == nil && user.ID == 0 {
		err = errLink
	}
	return user, err
}

type reset struct {
	Token string `json:"token" maxLength:"100"`
	NewPassword
	Agrees bool `json:"is_accepted_agreement,omitempty"`
}

// reset signs nobody in, so a link never stands in for the second factor.
func (s *Service) reset(ctx context.Context, _ identity.Caller, in *api.Body[reset]) (*api.None, error) {
	user, err := s.userOfLink(ctx, in.Body.Token)
	if err = cmp.Or(err, in.Body.check(s.Refused)); err != nil {
		return nil, err
	}
	hash, name := hashPassword(in.Body.Password), database.Fold(user.Username)
	return nil, s.DB.InTx(ctx, func(tx *database.Tx) error {
		var mailed bool
		if err := tx.Get(ctx, &mailed, `DELETE FROM password_links WHERE token_hash = ? RETURNING mailed`, HashToken(in.Body.Token)); err != nil {
			return cmp.Or[error](unlessNoRows(err), errLink)
		}
		err := errors.Join(
			tx.Exec(ctx, `UPDATE users SET email_confirmed = email_confirmed OR ? WHERE id = ?`, mailed, user.ID),
			signInsOfPair.Clear(ctx, tx.Conn, name+" "+api.BrowserOf(ctx).Address),
			s.replacePassword(ctx, tx, user.caller(), user, hash, ""))
		if err != nil || !in.Body.Agrees {
			return err
		}
		return setAgreement(ctx, tx, user.caller(), true)
	})
}

// replacePassword ends all that the old password had opened, except the session with the hash kept.
func (s *Service) replacePassword(ctx context.Context, tx *database.Tx, by identity.Caller, user userRow, hash, kept string) error {
	err := errors.Join(
		tx.Exec(ctx, `UPDATE users SET password_hash = ?, otp_offered = '' WHERE id = ?`, hash, user.ID),
		tx.Exec(ctx, `DELETE FROM password_links WHERE user_id = ?`, user.ID),
		signInsOfName.Clear(ctx, tx.Conn, database.Fold(user.Username)),
		endSessions(ctx, tx, user.ID, kept),
		record(ctx, tx, by, user.ID, "password_set"))
	if err != nil || user.PasswordHash == "" {
		return err
	}
	return s.Mail.Send(ctx, tx, jobs.Mail{Letter: "password_changed", UserID: user.ID})
}

// SetPassword replaces a user's password for the operator, and ends their sessions.
func (s *Service) SetPassword(ctx context.Context, username, password string) error {
	named, err := s.Named(ctx, username)
	if err = cmp.Or(checkPassword(password), err); err != nil {
		return err
	}
	hash := hashPassword(password)
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		return s.replacePassword(ctx, tx, identity.System(named.SiteID), userRow{ID: named.UserID, Username: named.Username}, hash, "")
	})
}

type passwordChange struct {
	Old string `json:"old_password" maxLength:"1024"`
	NewPassword
}

func (s *Service) changePassword(ctx context.Context, caller identity.Caller, in *api.Body[passwordChange]) (*api.None, error) {
	user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, caller.UserID)
	if err = cmp.Or(err, in.Body.check(s.Refused)); err != nil {
		return nil, err
	}
	if user.PasswordHash == "" { // they have only ever come through the identity provider
		err = s.prove(ctx, caller, Proof{})
	} else if err = s.Confirm(ctx, caller, in.Body.Old); errors.Is(err, errNotYourPassword) {
		err = problem.Invalid("invalid_password_error", "Invalid Password.")
	}
	if err != nil {
		return nil, err
	}
	hash := hashPassword(in.Body.Password)
	return nil, s.DB.InTx(ctx, func(tx *database.Tx) error {
		return s.replacePassword(ctx, tx, caller, user, hash, sessionOf(ctx).hash)
	})
}

func (s *Service) passwordRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "remindPassword", Pattern: "POST password_remind/", Needs: api.Public, SessionOnly: true, Summary: "Mail a link that sets a new password, if there is such an account"}, s.remind)
	api.Handle(a, api.Route{ID: "checkPasswordLink", Pattern: "POST password_reset/check/", Needs: api.Public, SessionOnly: true, Summary: "Whom a link is for"},
		func(ctx context.Context, _ identity.Caller, in *api.Body[linkToken]) (*api.Body[Linked], error) {
			user, err := s.userOfLink(ctx, in.Body.Token)
			chosen, settingsErr := s.Settings(ctx, user.caller())
			return api.Reply(Linked{user.Username, user.PasswordHash == "", chosen.PreferredLanguage}, cmp.Or(err, settingsErr))
		})
	api.Handle(a, api.Route{ID: "resetPassword", Pattern: "POST password_reset/", Needs: api.Public, Credentials: true, Summary: "Set a password with a link's token"}, s.reset)
	api.Handle(a, api.Route{ID: "changePassword", Pattern: "POST users/me/", Needs: identity.Read, Credentials: true, Summary: "Change the caller's password, and end their other sign-ins"}, s.changePassword)
}
