package account

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// A token lasts for DefaultTokenDays unless it asks for another time, up to maxTokenDays.
const (
	DefaultTokenDays = 90
	maxTokenDays     = 730
)

// Token lets a script act as a user, within a scope.
type Token struct {
	ID      int64          `json:"id"`
	Name    string         `json:"name"`
	Scope   identity.Scope `json:"scope" enum:"read,upload,edit"`
	Created database.Time  `json:"creation_timestamp" db:"created_at"`
	Expires database.Time  `json:"expires" db:"expires_at"`
	Secret  string         `json:"token,omitempty" db:"-" doc:"Given once, when the token is made"`
}

// NewToken asks for a token.
type NewToken struct {
	Name  string         `json:"name" maxLength:"100" pattern:"^[^\\x00-\\x1f]*$" doc:"What it is for"`
	Scope identity.Scope `json:"scope" enum:"read,upload,edit" doc:"upload sends runs and reads nothing else; edit includes the other two"`
	Days  int            `json:"days,omitempty" default:"90" doc:"1 to 730"`
}

// AddToken makes a token for the caller.
func (s *Service) AddToken(ctx context.Context, caller identity.Caller, asked NewToken) (Token, error) {
	if !caller.Can(identity.Permission(asked.Scope)) || !asked.Scope.Allows(identity.Permission(asked.Scope)) {
		return Token{}, problem.Invalid("token_scope_error", "A token's scope is read, upload or edit, and within what its user may do.")
	}
	if asked.Days < 1 || asked.Days > maxTokenDays {
		return Token{}, problem.Invalid("token_days_error", "A token lasts for 1 to %d days.", maxTokenDays).With("limit", maxTokenDays)
	}
	now := database.Now()
	token := Token{
		Name: strings.TrimSpace(asked.Name), Scope: asked.Scope, Created: now, Expires: database.Time{Time: now.AddDate(0, 0, asked.Days)},
		Secret: "vty_" + rand.Text(),
	}
	err := s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		token.ID, err = tx.Insert(ctx, `INSERT INTO api_tokens (user_id, name, scope, token_hash, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?)`,
			caller.UserID, token.Name, token.Scope, HashToken(token.Secret), token.Created, token.Expires)
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "token", ID: token.ID, Action: "created"})
	})
	return token, err
}

// Bearer returns the caller behind a token, who is nobody if there is none, it has expired, or its user may not sign in.
func (s *Service) Bearer(ctx context.Context, secret string) (identity.Caller, error) {
	var token struct {
		UserID int64 `db:"user_id"`
		Scope  identity.Scope
	}
	err := s.DB.Get(ctx, &token, `SELECT user_id, scope FROM api_tokens WHERE token_hash = ? AND expires_at > ?`, HashToken(secret), database.Now())
	if err != nil {
		return identity.Caller{}, unlessNoRows(err)
	}
	user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, token.UserID)
	if err != nil || !user.admitted() {
		return identity.Caller{}, err
	}
	caller, err := s.withSubSites(ctx, user)
	caller.Scope = token.Scope
	return caller, err
}

func (s *Service) revoke(ctx context.Context, caller identity.Caller, id int64) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := tx.Find(ctx, "token", &id, `DELETE FROM api_tokens WHERE id = ? AND user_id = ? RETURNING id`, id, caller.UserID); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "token", ID: id, Action: "removed"})
	})
}

type tokenPath struct {
	ID int64 `path:"id"`
}

func (s *Service) tokenRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listTokens", Pattern: "GET tokens/", Needs: identity.Read, SessionOnly: true, Summary: "The caller's tokens"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Token], error) {
			tokens := []Token{}
			err := s.DB.Select(ctx, &tokens, `SELECT id, name, scope, created_at, expires_at FROM api_tokens WHERE user_id = ? ORDER BY id DESC`, caller.UserID)
			return api.Reply(tokens, err)
		})
	api.Handle(a, api.Route{ID: "addToken", Pattern: "POST tokens/", Needs: identity.Read, Credentials: true, Status: http.StatusCreated, Summary: "Make a token for scripts"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[NewToken]) (*api.Body[Token], error) {
			return api.Reply(s.AddToken(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "revokeToken", Pattern: "DELETE tokens/{id}/", Needs: identity.Read, Credentials: true, Summary: "End a token"},
		func(ctx context.Context, caller identity.Caller, in *tokenPath) (*api.None, error) {
			return nil, s.revoke(ctx, caller, in.ID)
		})
}
