// Package setup makes the first administrator of an empty installation, for whoever can read what the server prints.
package setup

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service hands out tokens and takes them.
type Service struct {
	DB       *database.DB
	Accounts *account.Service
}

const lifetime = 24 * time.Hour

func hashOf(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

// NewToken returns a token that works once, and only while there is no user.
func (s *Service) NewToken(ctx context.Context) (string, error) {
	token := rand.Text()
	return token, s.keep(ctx, token)
}

func (s *Service) keep(ctx context.Context, token string) error {
	return s.DB.Exec(ctx, `INSERT INTO setup_tokens (token_hash, created_at) VALUES (?, ?)`, hashOf(token), database.Now())
}

// Request describes the first site and its administrator.
type Request struct {
	Token    string `json:"token" maxLength:"100" doc:"As the server printed it"`
	SiteName string `json:"site_name" minLength:"1" maxLength:"100" pattern:"^[^\\x00]*$"`
	SiteSlug string `json:"site_slug" maxLength:"100"`
	Username string `json:"username" maxLength:"200"`
	Password string `json:"password" maxLength:"1000"`
}

// Complete adds the first user. Using up every token first keeps two requests from both doing so.
func (s *Service) Complete(ctx context.Context, r Request) error {
	taken, err := s.DB.Change(ctx, `
		DELETE FROM setup_tokens
		WHERE NOT EXISTS (SELECT 1 FROM users) AND EXISTS (SELECT 1 FROM setup_tokens WHERE token_hash = ? AND created_at > ?)`,
		hashOf(r.Token), time.Now().Add(-lifetime).UnixMilli())
	if err != nil {
		return err
	} else if !taken {
		return problem.New(http.StatusForbidden, "setup_token_error", "This link has been used or has expired. If there is no user yet, restart the server for a new one.")
	}
	_, err = s.Accounts.Add(ctx, account.NewUser{Username: r.Username, Password: r.Password, Role: identity.SystemAdmin, SiteSlug: r.SiteSlug, SiteName: r.SiteName})
	if err != nil {
		return errors.Join(err, s.keep(context.WithoutCancel(ctx), r.Token))
	}
	return nil
}

// Routes adds the route.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "completeSetup", Pattern: "POST setup/", Needs: api.Public, Summary: "Add the first site and administrator, with the token that the server printed"},
		func(ctx context.Context, _ identity.Caller, in *api.Body[Request]) (*api.None, error) {
			return nil, s.Complete(ctx, in.Body)
		})
}
