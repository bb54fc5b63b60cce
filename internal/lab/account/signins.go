package account

import (
	"cmp"
	"context"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// SignIn is one of a user's open sessions.
type SignIn struct {
	ID      string        `json:"id"`
	Started database.Time `json:"creation_timestamp" db:"created_at"`
	Seen    database.Time `json:"last_activity" db:"seen_at"`
	Address string        `json:"address"`
	Agent   string        `json:"user_agent"`
	Current bool          `json:"current" db:"is_current"`
}

// sessionID is public, because the start of a hash opens nothing.
const sessionID = `substr(token_hash, 1, 24)`

type signInPath struct {
	ID string `path:"session_id"`
}

func (s *Service) endSignIn(ctx context.Context, caller identity.Caller, in *signInPath) (*api.None, error) {
	return nil, s.DB.InTx(ctx, func(tx *database.Tx) error {
		return cmp.Or(
			tx.Find(ctx, "sign-in", new(int64), `DELETE FROM sessions WHERE user_id = ? AND `+sessionID+` = ? RETURNING user_id`, caller.UserID, in.ID),
			record(ctx, tx, caller, caller.UserID, "signed_out"))
	})
}

func (s *Service) signInsRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listSignIns", Pattern: "GET sessions/", Needs: identity.Read, Credentials: true, Summary: "Where the caller is signed in"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]SignIn], error) {
			signIns := []SignIn{}
			err := s.DB.Select(ctx, &signIns, `
				SELECT `+sessionID+` AS id, created_at, seen_at, address, agent, token_hash = ? AS is_current FROM sessions
				WHERE user_id = ? AND expires_at > ? ORDER BY is_current DESC, seen_at DESC`, sessionOf(ctx).hash, caller.UserID, database.Now())
			return api.Reply(signIns, err)
		})
	api.Handle(a, api.Route{ID: "endSignIn", Pattern: "DELETE sessions/{session_id}/", Needs: identity.Read, Credentials: true, Summary: "End one of the caller's sign-ins"}, s.endSignIn)
}
