// Package contact lets a site write to another about a variant that the other has seen. An exchange names the variant and
// the two sites, and never a sample, a case or a patient.
package contact

import (
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/occurrence"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/workflow/search"
)

// Service stores and serves exchanges.
type Service struct {
	DB          *database.DB
	Search      *search.Service
	Occurrences *occurrence.Service
}

// Exchange is two sites' messages about a variant, as one of them sees it.
type Exchange struct {
	ID          int64           `json:"id"`
	VariantHash string          `json:"variant_hash" db:"variant_hash"`
	VariantID   string          `json:"variant_id" db:"variant_id"`
	VariantName string          `json:"variant_name" db:"variant_name"`
	Assembly    genome.Assembly `json:"assembly"`
	Synthetic   bool            `json:"synthetic" db:"invented"`
	SiteSlug    string          `json:"site_slug" db:"site_slug" doc:"The other site"`
	SiteName    string          `json:"site_name" db:"site_name"`
	Unread      bool            `json:"unread"`
	Messages    []Message       `json:"messages" db:"-" doc:"Oldest first"`
}

// Message is one site's words.
type Message struct {
	ID        int64         `json:"id"`
	Ours      bool          `json:"ours"`
	Message   string        `json:"message"`
	CreatedBy string        `json:"created_by" db:"created_by" doc:"Empty in the other site's messages, because a user's name is half of their sign-in"`
	Created   database.Time `json:"creation_timestamp" db:"created_at"`

	Exchange int64 `json:"-" db:"contact_id"`
}

// fromExchanges takes the caller's site once. lastRead and newest are ids of messages.
const (
	fromExchanges = `
		FROM sites me JOIN site_contacts c ON me.id IN (c.from_site_id, c.to_site_id)
		JOIN sites other ON other.id = c.from_site_id + c.to_site_id - me.id
		WHERE me.id = ?`
	newest   = `(SELECT max(id) FROM site_messages WHERE contact_id = c.id)`
	isUnread = `EXISTS (
		SELECT 1 FROM site_messages WHERE contact_id = c.id AND site_id = other.id
			AND id > CASE WHEN me.id = c.from_site_id THEN c.from_read ELSE c.to_read END)`
)

func (s *Service) where(ctx context.Context, caller identity.Caller, clauses string, args ...any) ([]Exchange, error) {
	exchanges := []Exchange{}
	err := s.DB.Select(ctx, &exchanges, `
		SELECT c.id, c.variant_hash, c.variant_id, c.variant_name, c.assembly, c.invented, other.slug AS site_slug, other.name AS site_name,
			`+isUnread+` AS unread`+fromExchanges+clauses, append([]any{caller.SiteID}, args...)...)
	ids := []int64{0}
	for _, e := range exchanges {
		ids = append(ids, e.ID)
	}
	var messages []Message
	err = errors.Join(err, s.DB.Select(ctx, &messages, `
		SELECT m.id, m.contact_id, m.site_id = ? AS ours, m.message, m.created_at, CASE WHEN m.site_id = ? THEN u.username ELSE '' END AS created_by
		FROM site_messages m JOIN users u ON u.id = m.created_by WHERE m.contact_id IN (?) ORDER BY m.id`, caller.SiteID, caller.SiteID, ids))
	for _, m := range messages {
		e := &exchanges[slices.Index(ids, m.Exchange)-1]
		e.Messages = append(e.Messages, m)
	}
	return exchanges, err
}

func (s *Service) get(ctx context.Context, caller identity.Caller, id int64) (Exchange, error) {
	found, err := s.where(ctx, caller, ` AND c.id = ?`, id)
	if err != nil {
		return Exchange{}, err
	} else if len(found) == 0 {
		return Exchange{}, problem.NotFound("exchange")
	}
	return found[0], nil
}

// Query chooses a page of exchanges.
type Query struct {
	api.Paging
	VariantHash string `query:"variant_hash" maxLength:"32" doc:"Only those about this variant"`
}

// Inbox is a page of exchanges, the one with the newest message first.
type Inbox struct {
	api.List[Exchange]
	Unread int `json:"unread" doc:"The exchanges, about any variant, with a message that nobody at the site has read"`
}

// Inbox returns the caller's site's exchanges.
func (s *Service) Inbox(ctx context.Context, caller identity.Caller, query Query) (inbox Inbox, err error) {
	const about = ` AND ? IN ('', c.variant_hash)`
	inbox.Results, err = s.where(ctx, caller, about+` ORDER BY `+newest+` DESC LIMIT ? OFFSET ?`, query.VariantHash, query.PageSize, query.Offset())
	err = errors.Join(err,
		s.DB.Get(ctx, &inbox.Count, `SELECT count(*)`+fromExchanges+about, caller.SiteID, query.VariantHash),
		s.DB.Get(ctx, &inbox.Unread, `SELECT count(*)`+fromExchanges+` AND `+isUnread, caller.SiteID),
	)
	return inbox, err
}

// Opening is the first message to a site.
type Opening struct {
	SiteSlug    string `json:"site_slug" maxLength:"50"`
	VariantHash string `json:"variant_hash" pattern:"^[0-9a-f]{32}$"`
	search.Subject
	Text
}

// Open writes to a site that shares its counts and has a carrier of the variant.
func (s *Service) Open(ctx context.Context, caller identity.Caller, opening Opening) (Exchange, error) {
	if access, err := s.Occurrences.Access(ctx, caller.SiteID); err != nil {
		return Exchange{}, err
	} else if !access.Allowed {
		return Exchange{}, variantstore.ErrNoCommunity
	}
	hit, err := s.Search.Detail(ctx, caller, opening.VariantHash, opening.Subject)
	if err != nil {
		return Exchange{}, err
	}
	carries := false
	for _, kind := range []string{"germline", "somatic"} {
		sites, err := s.Occurrences.Sites(ctx, caller, occurrence.Query{
			VariantHash: opening.VariantHash, Among: occurrence.Among{GenomeVersion: string(hit.Assembly), AnalysisType: kind, Synthetic: hit.Synthetic},
		}, occurrence.Scopes{})
		if err != nil {
			return Exchange{}, err
		}
		carries = carries || slices.ContainsFunc(sites, func(at occurrence.AtSite) bool { return at.Slug == opening.SiteSlug && !at.Own })
	}
	if !carries {
		return Exchange{}, problem.Invalid("contact_site_error", "Only another site that shares its counts and has seen this variant can be contacted.")
	}
	message, err := s.checked(ctx, caller, opening.VariantHash, opening.Text)
	if err != nil {
		return Exchange{}, err
	}
	var id int64
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		id, err = tx.Insert(ctx, `
			INSERT INTO site_contacts (from_site_id, to_site_id, variant_hash, variant_id, variant_name, assembly, invented)
			VALUES (?, (SELECT id FROM sites WHERE slug = ?), ?, ?, ?, ?, ?)`,
			caller.SiteID, opening.SiteSlug, opening.VariantHash, hit.Variant["variant_id"], hit.Name(), hit.Assembly, hit.Synthetic)
		if err != nil {
			return err
		}
		return send(ctx, tx, caller, id, message)
	})
	if err != nil {
		return Exchange{}, err
	}
	return s.get(ctx, caller, id)
}

func send(ctx context.Context, tx *database.Tx, caller identity.Caller, exchange int64, message string) error {
	id, err := tx.Insert(ctx, `INSERT INTO site_messages (contact_id, site_id, message, created_by, created_at) VALUES (?, ?, ?, ?, ?)`,
		exchange, caller.SiteID, message, caller.UserID, database.Now())
	if err != nil {
		return err
	}
	return audit.Record(ctx, tx, caller, audit.Event{Kind: "site_message", ID: id, Action: "created"})
}

// Reply is a further message.
type Reply struct {
	ID int64 `json:"id" doc:"The exchange"`
	Text
}

// Reply adds to an exchange. Either site can, also after one has left the community.
func (s *Service) Reply(ctx context.Context, caller identity.Caller, reply Reply) (Exchange, error) {
	exchange, err := s.get(ctx, caller, reply.ID)
	if err != nil {
		return Exchange{}, err
	}
	message, err := s.checked(ctx, caller, exchange.VariantHash, reply.Text)
	if err == nil {
		err = s.DB.InTx(ctx, func(tx *database.Tx) error { return send(ctx, tx, caller, reply.ID, message) })
	}
	if err != nil {
		return Exchange{}, err
	}
	return s.get(ctx, caller, reply.ID)
}

// Reading says how far an exchange has been read.
type Reading struct {
	ID      int64 `json:"id" doc:"The exchange"`
	Message int64 `json:"message_id" doc:"The last message that was shown"`
}

// MarkRead notes that the caller's site has read an exchange up to a message.
func (s *Service) MarkRead(ctx context.Context, caller identity.Caller, reading Reading) (Exchange, error) {
	for _, side := range []string{"from", "to"} {
		err := s.DB.Exec(ctx, `
			UPDATE site_contacts SET `+side+`_read = ? WHERE id = ? AND `+side+`_site_id = ? AND `+side+`_read < ?
				AND EXISTS (SELECT 1 FROM site_messages WHERE id = ? AND contact_id = site_contacts.id)`,
			reading.Message, reading.ID, caller.SiteID, reading.Message, reading.Message)
		if err != nil {
			return Exchange{}, err
		}
	}
	return s.get(ctx, caller, reading.ID)
}

// Routes adds the routes of exchanges.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "listSiteContacts", Pattern: "GET site_contact/", Needs: identity.Read, Summary: "The site's exchanges with other sites"},
		func(ctx context.Context, caller identity.Caller, in *Query) (*api.Body[Inbox], error) {
			return api.Reply(s.Inbox(ctx, caller, *in))
		})
	api.Handle(a, api.Route{ID: "contactSite", Pattern: "POST site_contact/", Needs: identity.Edit, Summary: "Write to another site about a variant"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Opening]) (*api.Body[Exchange], error) {
			return api.Reply(s.Open(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "replyToSite", Pattern: "POST site_contact/reply/", Needs: identity.Edit, Summary: "Add a message to an exchange"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Reply]) (*api.Body[Exchange], error) {
			return api.Reply(s.Reply(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "markSiteContactRead", Pattern: "POST site_contact/read/", Needs: identity.Edit, Summary: "Note that an exchange has been read"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Reading]) (*api.Body[Exchange], error) {
			return api.Reply(s.MarkRead(ctx, caller, in.Body))
		})
}
