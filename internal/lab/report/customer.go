package report

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Customer is a site for which a laboratory works. It sees of the laboratory only the reports released to it.
type Customer struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

const selectCustomer = `SELECT id, slug, name FROM sites WHERE id IN `

// Customers returns those of the caller's site and its sub-sites.
func (s *Service) Customers(ctx context.Context, caller identity.Caller) ([]Customer, error) {
	customers := []Customer{}
	err := s.DB.Select(ctx, &customers, selectCustomer+`(SELECT customer_id FROM site_customers WHERE site_id IN (?)) ORDER BY name, id`, caller.Sites())
	return customers, err
}

// NewCustomer names a customer and its first account.
type NewCustomer struct {
	Name     string `json:"name" maxLength:"120" pattern:"^[^\\x00-\\x1f]*[^\\x00-\\x20][^\\x00-\\x1f]*$"`
	Username string `json:"username" maxLength:"150"`
}

// AddedCustomer has the new account's password, which is given only this once.
type AddedCustomer struct {
	Customer
	Username string `json:"username"`
	Password string `json:"password"`
}

// AddCustomer makes a site with one viewer, and links it to the caller's.
func (s *Service) AddCustomer(ctx context.Context, caller identity.Caller, c NewCustomer) (AddedCustomer, error) {
	added := AddedCustomer{Customer{Slug: "customer-" + database.NewHash()[:12], Name: strings.TrimSpace(c.Name)}, strings.TrimSpace(c.Username), account.RandomPassword()}
	viewer, err := s.Accounts.Add(ctx, account.NewUser{Username: added.Username, Password: added.Password, Role: identity.Viewer, SiteSlug: added.Slug, SiteName: added.Name})
	if added.ID = viewer.SiteID; err != nil {
		return added, err
	}
	return added, s.DB.InTx(ctx, func(tx *database.Tx) error {
		return errors.Join(
			tx.Exec(ctx, `INSERT INTO site_customers (site_id, customer_id) VALUES (?, ?)`, caller.SiteID, added.ID),
			audit.Record(ctx, tx, caller, audit.Event{Kind: "site", ID: added.ID, Action: "made_customer"}),
		)
	})
}

type customerPath struct {
	ID int64 `path:"customer_id"`
}

// removeCustomer takes back all that was released to a customer. Its accounts stay, and have nothing of the site's to see.
func (s *Service) removeCustomer(ctx context.Context, caller identity.Caller, in *customerPath) (*api.None, error) {
	return nil, s.DB.InTx(ctx, func(tx *database.Tx) error {
		err := tx.Find(ctx, "customer", &caller.SiteID, `DELETE FROM site_customers WHERE site_id IN (?) AND customer_id = ? RETURNING site_id`, caller.Sites(), in.ID)
		if err != nil {
			return err
		}
		return errors.Join(
			tx.Exec(ctx, `DELETE FROM report_releases WHERE customer_id = ?`, in.ID),
			audit.Record(ctx, tx, caller, audit.Event{Kind: "site", ID: in.ID, Action: "customer_removed"}),
		)
	})
}

// Release names a customer.
type Release struct {
	CustomerID int64 `json:"customer_id"`
	Withdraw   bool  `json:"withdraw,omitempty" doc:"Take the version back from the customer"`
}

// Release lets a customer download a signed version, which this freezes.
func (s *Service) Release(ctx context.Context, caller identity.Caller, v *Version, release Release) (*Version, error) {
	var linked bool
	err := s.DB.Get(ctx, &linked, `SELECT EXISTS (SELECT 1 FROM site_customers WHERE site_id IN (?) AND customer_id = ?)`, []int64{v.SiteID, caller.SiteID}, release.CustomerID)
	switch {
	case err != nil:
	case !linked:
		err = problem.Invalid("unknown_customer_error", "That is not one of the site's customers.")
	case release.Withdraw:
	case v.SignedBy == nil:
		err = errUnsigned
	case v.SupersededBy != nil:
		err = errSuperseded
	default:
		v, err = s.Freeze(ctx, caller, v, "")
	}
	if err != nil {
		return nil, err
	}
	action, statement, args := "withdrawn", `DELETE FROM report_releases WHERE version_id = ? AND customer_id = ?`, []any{v.ID, release.CustomerID}
	if !release.Withdraw {
		action, args = "released", append(args, caller.UserID, database.Now())
		statement = `INSERT INTO report_releases (version_id, customer_id, created_by, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		if changed, err := tx.Change(ctx, statement, args...); err != nil || !changed {
			return err
		}
		return v.record(ctx, tx, caller, action)
	})
	if err != nil {
		return nil, err
	}
	return s.Version(ctx, caller, v.ID)
}

// Received is a version as a customer sees it. All that it says of the patient is from the frozen data.
type Received struct {
	ID         int64         `json:"id" doc:"The version's"`
	Number     int           `json:"number"`
	Laboratory string        `json:"laboratory" db:"-"`
	CaseLabel  string        `json:"case_id" db:"-"`
	Patient    string        `json:"name" db:"-"`
	Superseded bool          `json:"superseded" doc:"The laboratory has replaced it with a later version"`
	Released   database.Time `json:"release_timestamp" db:"created_at"`
}

// Received returns a page of what laboratories have released to the caller's site, newest first.
func (s *Service) Received(ctx context.Context, caller identity.Caller, paging api.Paging) (api.List[Received], error) {
	const from = ` FROM report_releases l JOIN report_versions v ON v.id = l.version_id WHERE l.customer_id = ?`
	list := api.List[Received]{Results: []Received{}}
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*)`+from, caller.SiteID),
		s.DB.Select(ctx, &list.Results, `SELECT v.id, v.number, v.superseded_by IS NOT NULL AS superseded, l.created_at`+from+` ORDER BY l.created_at DESC, v.id DESC LIMIT ? OFFSET ?`,
			caller.SiteID, paging.PageSize, paging.Offset()),
	)
	for i := 0; i < len(list.Results) && err == nil; i++ {
		var data *Data
		r := &list.Results[i]
		if data, err = s.frozenData(ctx, r.ID); err == nil {
			r.Laboratory, r.CaseLabel, r.Patient = data.Laboratory, data.Analysis.CaseLabel, data.Patient("name")
		}
	}
	return list, err
}

type receivedQuery struct {
	ID     int64  `query:"report_version_id" required:"true"`
	Format string `query:"format" enum:"pdf,fhir" default:"pdf"`
}

func (s *Service) downloadReceived(ctx context.Context, caller identity.Caller, in *receivedQuery) (*api.Download, error) {
	var laboratory int64
	err := s.DB.Find(ctx, "report version", &laboratory, `
		SELECT v.site_id FROM report_releases l JOIN report_versions v ON v.id = l.version_id WHERE l.customer_id = ? AND v.id = ?`, caller.SiteID, in.ID)
	if err != nil {
		return nil, err
	}
	v, err := s.Version(ctx, identity.System(laboratory), in.ID)
	if err != nil {
		return nil, err
	}
	caller.SiteID, caller.SubSites = laboratory, nil // the download belongs in the laboratory's trail
	return s.Export(ctx, caller, v, in.Format)
}

func (s *Service) customerRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listCustomers", Pattern: "GET customers/", Needs: identity.Read, Summary: "The site's customers"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Customer], error) {
			return api.Reply(s.Customers(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "addCustomer", Pattern: "POST customers/", Needs: identity.ManageSite, Credentials: true, Status: http.StatusCreated, Summary: "Add a customer, with an account that can read what is released to it"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[NewCustomer]) (*api.Body[AddedCustomer], error) {
			return api.Reply(s.AddCustomer(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "removeCustomer", Pattern: "DELETE customers/{customer_id}/", Needs: identity.ManageSite, Summary: "Stop working for a customer, and take back its reports"}, s.removeCustomer)
	api.Handle(a, api.Route{ID: "listReceivedReports", Pattern: "GET received_reports/", Needs: identity.Read, Summary: "The reports that were released to the caller's site"},
		func(ctx context.Context, caller identity.Caller, in *api.Paging) (*api.Body[api.List[Received]], error) {
			return api.Reply(s.Received(ctx, caller, *in))
		})
	api.Handle(a, api.Route{ID: "downloadReceivedReport", Pattern: "GET received_reports/download/", Needs: identity.Read, Gives: "application/pdf", Summary: "One of those reports"},
		s.downloadReceived)
}
