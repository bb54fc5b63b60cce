package account

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

var errRank = problem.New(http.StatusForbidden, "role_rank_error", "You cannot give that role, change an account that has it, or change your own.")

// Invitation describes an account whose user will choose the password.
type Invitation struct {
	Username string        `json:"username" maxLength:"150"`
	Role     identity.Role `json:"role" enum:"viewer,analyst,reviewer,site_admin,support,system_admin"`
	SiteID   int64         `json:"site_id,omitempty" doc:"If it is not the caller's"`
	Language *string       `json:"preferred_language,omitempty" enum:"en,tr,de,vi,it,es"`
	ProfileChanges
}

// Handover says how a user gets their link.
type Handover struct {
	User    User           `json:"user"`
	Mailed  bool           `json:"mailed"`
	Link    string         `json:"link,omitempty" doc:"For the administrator to hand over, if it cannot be mailed. Without a public address it has no host"`
	Expires *database.Time `json:"expires,omitempty"`
}

// at returns an administrator as they appear in the trail of the site whose account they change.
func at(caller identity.Caller, siteID int64) identity.Caller {
	caller.SiteID = siteID
	return caller
}

func (s *Service) invite(ctx context.Context, caller identity.Caller, in *api.Body[Invitation]) (*api.Body[Handover], error) {
	home, err := site.EntryOf(ctx, s.DB.Conn, caller, cmp.Or(in.Body.SiteID, caller.SiteID))
	if err != nil || !slices.Contains(home.Roles, in.Body.Role) {
		return nil, cmp.Or[error](err, errRank)
	}
	var handover Handover
	invited := identity.Caller{Username: strings.TrimSpace(in.Body.Username), SiteID: home.ID, Role: in.Body.Role}
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		if invited.UserID, err = insertUser(ctx, tx, invited, ""); err != nil {
			return err
		}
		err = cmp.Or(s.changeProfile(ctx, tx, invited.UserID, in.Body.ProfileChanges, true), settings.Save(ctx, tx, owner(invited), Changes{PreferredLanguage: in.Body.Language}))
		if err == nil {
			handover, err = s.handOver(ctx, tx, caller, invited.UserID, "invited")
		}
		return err
	})
	if err == nil {
		handover.User, err = s.user(ctx, caller, invited.UserID)
	}
	return api.Reply(handover, err)
}

// handOver shows a link to the administrator only if it cannot be mailed.
func (s *Service) handOver(ctx context.Context, tx *database.Tx, caller identity.Caller, userID int64, action string) (Handover, error) {
	user, err := userWhere(ctx, tx.Conn, `u.id = ?`, userID)
	if err = cmp.Or(err, record(ctx, tx, at(caller, user.SiteID), user.ID, action)); err != nil {
		return Handover{}, err
	}
	if letter, _ := user.link(); s.Mail.On() && user.Email != "" {
		return Handover{Mailed: true}, cmp.Or(lettersOfUser.Take(ctx, tx.Conn, caller.UserID), s.Mail.Send(ctx, tx, jobs.Mail{Letter: letter, UserID: user.ID}))
	}
	link, expires, err := s.newLink(ctx, tx.Conn, user, false)
	return Handover{Link: link, Expires: &expires}, err
}

// UserChanges holds what an administrator changes. What it omits stays as it is.
type UserChanges struct {
	Role   *identity.Role `json:"role,omitempty" enum:"viewer,analyst,reviewer,site_admin,support,system_admin"`
	Active *bool          `json:"is_active,omitempty" doc:"Deactivating ends the user's sign-ins, tokens and link"`
	ProfileChanges
}

func (s *Service) changeUser(ctx context.Context, caller identity.Caller, user User, changes UserChanges) error {
	role, active, by := *cmp.Or(changes.Role, &user.Role), *cmp.Or(changes.Active, &user.Active), at(caller, user.SiteID)
	if !slices.Contains(user.Roles, role) {
		return errRank
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := cmp.Or(lettersOfUser.Take(ctx, tx.Conn, caller.UserID), s.changeProfile(ctx, tx, user.ID, changes.ProfileChanges, true)); err != nil {
			return err
		}
		var err error
		if changes.ProfileChanges != (ProfileChanges{}) {
			err = record(ctx, tx, by, user.ID, "changed")
		}
		if role != user.Role {
			// A link in the hands of one administrator must not open an account that another has since raised.
			err = errors.Join(err, tx.Exec(ctx, `UPDATE users SET role = ? WHERE id = ?`, role, user.ID),
				tx.Exec(ctx, `DELETE FROM password_links WHERE user_id = ? AND NOT mailed`, user.ID), record(ctx, tx, by, user.ID, "role_changed"))
		}
		if err != nil || active == user.Active {
			return err
		}
		err = tx.Exec(ctx, `UPDATE users SET active = ?, activation_asked = FALSE WHERE id = ?`, active, user.ID)
		if active {
			return errors.Join(err, record(ctx, tx, by, user.ID, "activated"), s.Mail.Send(ctx, tx, jobs.Mail{Letter: "activated", UserID: user.ID}))
		}
		for _, table := range []string{"sessions", "api_tokens", "password_links"} {
			err = errors.Join(err, tx.Exec(ctx, `DELETE FROM `+table+` WHERE user_id = ?`, user.ID))
		}
		return errors.Join(err, record(ctx, tx, by, user.ID, "deactivated"))
	})
}

// UserPath names a user.
type UserPath struct {
	ID int64 `path:"user_id"`
}

func (p UserPath) id() int64 { return p.ID }

type userChange struct {
	UserPath
	Body UserChanges
}

// administer adds a route that changes an account which the caller may change.
func administer[In interface{ id() int64 }, Out any](s *Service, a *api.API, route api.Route, do func(context.Context, identity.Caller, User, *In) (*Out, error)) {
	route.Needs, route.Credentials = identity.ManageSite, true
	api.Handle(a, route, func(ctx context.Context, caller identity.Caller, in *In) (*Out, error) {
		user, err := s.user(ctx, caller, (*in).id())
		if err != nil || len(user.Roles) == 0 {
			return nil, cmp.Or[error](err, errRank)
		}
		return do(ctx, caller, user, in)
	})
}

func (s *Service) userRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listUsers", Pattern: "GET users/", Needs: identity.ManageSite, Summary: "The users of the sites that the caller administers"},
		func(ctx context.Context, caller identity.Caller, in *userQuery) (*api.Body[api.List[User]], error) {
			return api.Reply(s.users(ctx, caller, *in))
		})
	api.Handle(a, api.Route{ID: "getUser", Pattern: "GET users/{user_id}/", Needs: identity.ManageSite, Summary: "One of them"},
		func(ctx context.Context, caller identity.Caller, in *UserPath) (*api.Body[User], error) {
			return api.Reply(s.user(ctx, caller, in.ID))
		})
	api.Handle(a, api.Route{ID: "inviteUser", Pattern: "POST users/", Needs: identity.ManageSite, Credentials: true, Status: http.StatusCreated, Summary: "Invite a user"}, s.invite)
	administer(s, a, api.Route{ID: "updateUser", Pattern: "PATCH users/{user_id}/", Summary: "Change a user's name, address, role or state"},
		func(ctx context.Context, caller identity.Caller, user User, in *userChange) (*api.Body[User], error) {
			if err := s.changeUser(ctx, caller, user, in.Body); err != nil {
				return nil, err
			}
			return api.Reply(s.user(ctx, caller, user.ID))
		})
	administer(s, a, api.Route{ID: "sendPasswordLink", Pattern: "POST users/{user_id}/password_link/", Summary: "Give a user a new invitation, or a link that resets their password"},
		func(ctx context.Context, caller identity.Caller, user User, _ *UserPath) (*api.Body[Handover], error) {
			if !user.Active {
				return nil, problem.Conflict("user_deactivated_error", "Activate the account first.")
			}
			var handover Handover
			err := s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
				handover, err = s.handOver(ctx, tx, caller, user.ID, "link_given")
				return err
			})
			handover.User = user
			return api.Reply(handover, err)
		})
	administer(s, a, api.Route{ID: "resetUserTwoFactor", Pattern: "DELETE users/{user_id}/one_time_code/", Summary: "Turn off the two-factor codes of a user who has lost them"},
		func(ctx context.Context, caller identity.Caller, user User, _ *UserPath) (*api.None, error) {
			if !user.TwoFactor {
				return nil, nil
			}
			return nil, s.removeTwoFactor(ctx, at(caller, user.SiteID), user.ID)
		})
	administer(s, a, api.Route{ID: "signUserOut", Pattern: "DELETE users/{user_id}/sessions/", Summary: "End all of a user's sign-ins"},
		func(ctx context.Context, caller identity.Caller, user User, _ *UserPath) (*api.None, error) {
			return nil, s.DB.InTx(ctx, func(tx *database.Tx) error {
				return cmp.Or(endSessions(ctx, tx, user.ID, ""), record(ctx, tx, at(caller, user.SiteID), user.ID, "signed_out"))
			})
		})
}
