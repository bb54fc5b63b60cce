package account

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// User is an account as an administrator sees it.
type User struct {
	ID       int64         `json:"id"`
	Username string        `json:"username"`
	Role     identity.Role `json:"role" enum:"viewer,analyst,reviewer,site_admin,support,system_admin"`
	Profile
	SiteID          int64           `json:"site_id" db:"site_id"`
	SiteName        string          `json:"site_name" db:"site_name"`
	Active          bool            `json:"is_active"`
	Invited         bool            `json:"invited" doc:"They have not yet chosen a password or signed in"`
	ActivationAsked bool            `json:"activation_asked" db:"activation_asked"`
	TwoFactor       bool            `json:"two_factor" db:"two_factor"`
	SignedIn        bool            `json:"signed_in" db:"signed_in"`
	LastLogin       *database.Time  `json:"last_login" db:"last_login"`
	Roles           []identity.Role `json:"assignable_roles" db:"-" enum:"viewer,analyst,reviewer,site_admin,support,system_admin" doc:"Empty if the caller may not change this account"`
}

type userQuery struct {
	api.Paging
	Ordering string `query:"ordering" default:"username" enum:"id,-id,username,-username,first_name,-first_name,last_name,-last_name,email,-email,role,-role,last_login,-last_login"`
	Search   string `query:"search" maxLength:"300" doc:"A part of the username, the name or the address"`
	SiteID   int64  `query:"site_id"`
	id       int64
}

var userOrders = map[string]string{
	"id": "u.id", "username": "u.username_key", "first_name": "u.name_key", "last_name": "lower(u.last_name)", "email": "u.email_key",
	"role": "u.role", "last_login": "coalesce(u.last_login, 0)",
}

// users returns a page of the accounts of the sites that the caller administers.
func (s *Service) users(ctx context.Context, caller identity.Caller, query userQuery) (api.List[User], error) {
	list := api.List[User]{Results: []User{}}
	sites, err := site.Entries(ctx, s.DB.Conn, caller)
	ids, roles := []int64{0}, map[int64][]identity.Role{}
	for _, entry := range sites {
		if roles[entry.ID] = entry.Roles; len(entry.Roles) > 0 && (query.SiteID == 0 || query.SiteID == entry.ID) {
			ids = append(ids, entry.ID)
		}
	}
	from := ` FROM users u JOIN sites t ON t.id = u.site_id WHERE u.site_id IN (?) AND u.username_key || ' ' || u.name_key || ' ' || u.email_key LIKE ? ESCAPE '\'`
	args := []any{ids, database.Containing(query.Search)}
	if query.id != 0 {
		from, args = from+` AND u.id = ?`, append(args, query.id)
	}
	column, descending := strings.CutPrefix(query.Ordering, "-")
	order := userOrders[cmp.Or(column, "id")]
	if descending {
		order += " DESC"
	}
	err = cmp.Or(err, s.DB.Get(ctx, &list.Count, `SELECT count(*)`+from, args...), s.DB.Select(ctx, &list.Results, `
		SELECT u.id, u.username, u.role, u.email, u.first_name, u.last_name, u.site_id, t.name AS site_name, u.active, u.activation_asked, u.last_login,
			(u.password_hash = '' AND u.last_login IS NULL) AS invited, u.otp_secret <> '' AS two_factor,
			EXISTS (SELECT 1 FROM sessions s WHERE s.user_id = u.id AND s.expires_at > ?) AS signed_in`+from+` ORDER BY `+order+`, u.id LIMIT ? OFFSET ?`,
		slices.Concat([]any{database.Now()}, args, []any{query.PageSize, query.Offset()})...))
	for i, user := range list.Results {
		// Nobody changes their own account here, so that a site always keeps an administrator and no proof is skipped.
		if list.Results[i].Roles = roles[user.SiteID]; user.ID == caller.UserID || !slices.Contains(roles[user.SiteID], user.Role) {
			list.Results[i].Roles = []identity.Role{}
		}
	}
	return list, err
}

func (s *Service) user(ctx context.Context, caller identity.Caller, id int64) (User, error) {
	list, err := s.users(ctx, caller, userQuery{Paging: api.Paging{Page: 1, PageSize: 1}, id: cmp.Or(id, -1)})
	if err != nil || list.Count == 0 {
		return User{}, cmp.Or[error](err, problem.NotFound("user"))
	}
	return list.Results[0], nil
}
