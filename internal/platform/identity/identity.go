// Package identity says who is asking, and what they may see and do.
package identity

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Role is what a user is to the laboratory.
type Role string

// The roles.
const (
	Viewer      Role = "viewer"
	Analyst     Role = "analyst"
	Reviewer    Role = "reviewer"
	SiteAdmin   Role = "site_admin"
	Support     Role = "support"
	SystemAdmin Role = "system_admin"
)

// Roles lists every role.
var Roles = []Role{Viewer, Analyst, Reviewer, SiteAdmin, Support, SystemAdmin}

// ParseRole reads a role, also when it is spelled out, as in "site administrator".
func ParseRole(name string) (Role, error) {
	role := Role(strings.NewReplacer("-", "_", " ", "_", "administrator", "admin").Replace(strings.ToLower(name)))
	if !slices.Contains(Roles, role) {
		return "", fmt.Errorf("unknown role %q: use one of %v", name, Roles)
	}
	return role, nil
}

// Permission is something that some roles may do.
type Permission string

// The permissions.
const (
	Read       Permission = "read"        // see the site's data
	Edit       Permission = "edit"        // judge variants and issue reports
	Upload     Permission = "upload"      // send runs
	ManageSite Permission = "manage_site" // change the site's settings
	Sign       Permission = "sign"        // sign reports
	Archive    Permission = "archive"     // archive alignments, and restore them
	// ManageReference is to install and activate reference releases, which every site of the installation uses.
	ManageReference Permission = "manage_reference"
	// ManageInstallation is to open and close uploads, and to link sites to providers.
	ManageInstallation Permission = "manage_installation"
	// WorkTickets is to see and answer every site's tickets, and to read feedback.
	WorkTickets Permission = "work_tickets"
)

// Permissions returns what a role may do. Support staff look, but make no clinical judgement.
func (r Role) Permissions() []Permission {
	switch r {
	case Viewer:
		return []Permission{Read}
	case Support:
		return []Permission{Read, Archive, WorkTickets}
	case Analyst:
		return []Permission{Read, Edit, Upload}
	case Reviewer:
		return []Permission{Read, Edit, Upload, Sign}
	case SiteAdmin:
		return []Permission{Read, Edit, ManageSite, Upload, Archive}
	case SystemAdmin:
		return []Permission{Read, Edit, ManageSite, ManageReference, Upload, ManageInstallation, Archive, WorkTickets}
	}
	return nil
}

// Scope is the most that a token may do: read, upload or edit. No token manages anything.
type Scope string

// Allows reports whether a permission is within the scope.
func (s Scope) Allows(permission Permission) bool {
	return slices.Contains([]Permission{Read, Upload, Edit}, permission) && (Permission(s) == permission || Permission(s) == Edit)
}

// Caller is the user behind a request. The zero Caller is nobody, and sees nothing.
type Caller struct {
	UserID   int64
	Username string
	SiteID   int64
	Role     Role
	// Scope is empty unless the request came with a token.
	Scope Scope
	// ImpersonatorID is the system administrator who acts as this user, or 0.
	ImpersonatorID int64
	// SubSites are those of the caller's site, and ParentID is its parent, or 0.
	SubSites []int64
	ParentID int64
}

// Can reports whether the caller has a permission. An impersonator never signs.
func (c Caller) Can(permission Permission) bool {
	return slices.Contains(c.Role.Permissions(), permission) && (c.Scope == "" || c.Scope.Allows(permission)) &&
		(c.ImpersonatorID == 0 || permission != Sign)
}

// Sites returns the sites whose data the caller sees. Every query on such data has `site_id IN (?)` filled from here.
func (c Caller) Sites() []int64 { return append([]int64{c.SiteID}, c.SubSites...) }

// Own returns the caller without the sub-sites, for what each site keeps to itself, such as its saved filters.
func (c Caller) Own() Caller {
	c.SubSites = nil
	return c
}

// System returns the caller for work that the program does for a site by itself.
func System(siteID int64) Caller { return Caller{SiteID: siteID} }

type contextKey struct{}

// With returns a context that carries the caller.
func With(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, contextKey{}, caller)
}

// From returns the context's caller, or nobody.
func From(ctx context.Context) Caller {
	caller, _ := ctx.Value(contextKey{}).(Caller)
	return caller
}
