package bucket

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

// Ref names one of a site's buckets.
type Ref struct {
	SiteID int64  `json:"site_id"`
	Name   string `json:"name" maxLength:"300"`
}

// Entry is a bucket as an administrator sees it. Its endpoint and its keys stay with the operator.
type Entry struct {
	Ref
	SiteName string `json:"site_name"`
	Location string `json:"location" doc:"The bucket's own name, and the folder that the site is kept to"`
	Closed   bool   `json:"closed" doc:"Nothing can be imported from it"`
	source   Source
}

// Closing opens or closes a bucket.
type Closing struct {
	Ref
	Closed bool `json:"closed"`
}

func closures(siteID int64) settings.Owner { return settings.Owner{Kind: "closed_buckets", ID: siteID} }

func (s *Service) entries(ctx context.Context, caller identity.Caller) ([]Entry, error) {
	entries := []Entry{}
	sites, err := site.Entries(ctx, s.DB.Conn, caller)
	for _, home := range sites {
		for _, source := range s.Sources {
			if source.Site == home.Slug && slices.Contains(home.Roles, identity.SiteAdmin) {
				var closed map[string]bool
				err = cmp.Or(err, settings.Load(ctx, s.DB.Conn, closures(home.ID), &closed))
				entries = append(entries, Entry{Ref{home.ID, source.label()}, home.Name, path.Join(source.Name, source.Prefix), closed[source.label()], source})
			}
		}
	}
	return entries, err
}

func (s *Service) entry(ctx context.Context, caller identity.Caller, ref Ref) (Entry, error) {
	entries, err := s.entries(ctx, caller)
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Ref == ref }); i >= 0 {
		return entries[i], err
	}
	return Entry{}, cmp.Or[error](err, problem.NotFound("bucket"))
}

// reach lists one object, as an import would.
func (s Source) reach(ctx context.Context) error {
	core, err := s.Client()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	for object := range core.ListObjectsIter(ctx, s.Name, minio.ListObjectsOptions{Prefix: strings.TrimLeft(path.Clean("/"+s.Prefix)+"/", "/"), MaxKeys: 1}) {
		err = object.Err
		break
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return errUnreachable(err)
	}
	return nil
}

func (s *Service) administrationRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listSiteBuckets", Pattern: "GET site_buckets/", Needs: identity.ManageSite, Summary: "The buckets of the sites that the caller administers"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Entry], error) {
			return api.Reply(s.entries(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "checkSiteBucket", Pattern: "POST site_buckets/check/", Needs: identity.ManageSite, Summary: "Try whether one can be read"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Ref]) (*api.None, error) {
			entry, err := s.entry(ctx, caller, in.Body)
			if err != nil {
				return nil, err
			}
			return nil, entry.source.reach(ctx)
		})
	api.Handle(a, api.Route{ID: "closeSiteBucket", Pattern: "PATCH site_buckets/", Needs: identity.ManageSite, Summary: "Close one to imports, or open it"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Closing]) (*api.None, error) {
			entry, err := s.entry(ctx, caller, in.Body.Ref)
			if caller.SiteID = entry.SiteID; err != nil {
				return nil, err
			}
			return nil, s.DB.InTx(ctx, func(tx *database.Tx) error {
				return cmp.Or(
					settings.Save(ctx, tx, closures(entry.SiteID), map[string]bool{entry.Name: in.Body.Closed}),
					audit.Record(ctx, tx, caller, audit.Event{Kind: "site", ID: entry.SiteID, Action: "changed"}))
			})
		})
}
