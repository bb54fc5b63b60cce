package credit

import (
	"context"
	"errors"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Account is one site's totals, of all time.
type Account struct {
	ID      int64  `json:"-"`
	Slug    string `json:"slug"`
	Name    string `json:"name"`
	Added   Amount `json:"added" doc:"Top-ups, less corrections"`
	Spent   Amount `json:"spent" doc:"On analyses and tickets"`
	Balance Amount `json:"balance"`
}

// Transaction is a line of a ledger. It names no sample, so that whoever keeps the books learns nothing of a patient.
type Transaction struct {
	ID         int64         `json:"transaction_id"`
	Type       string        `json:"transaction_type" enum:"analysis,ticket_work,top_up,correction"`
	Site       string        `json:"site_name"`
	Amount     Amount        `json:"amount" doc:"A charge is negative"`
	Balance    Amount        `json:"balance" doc:"The site's, after this line"`
	AnalysisID *int64        `json:"analysis_id" db:"analysis_id"`
	Kit        string        `json:"kit" db:"kit_name" doc:"Empty for reads with no kit"`
	TicketID   *int64        `json:"ticket_id" db:"ticket_id"`
	WorkTime   int           `json:"work_time" db:"work_time" doc:"Minutes; negative if some were taken back"`
	Note       string        `json:"note"`
	Created    database.Time `json:"creation_timestamp" db:"created_at"`
}

// Ledger is some sites' totals and a page of their transactions, newest first.
type Ledger struct {
	api.List[Transaction]
	Accounts []Account `json:"accounts"`
}

// Query chooses among a ledger's transactions.
type Query struct {
	api.Paging
	Site string `query:"site" maxLength:"100" doc:"A slug"`
	Type string `query:"type" enum:"analysis,ticket_work,top_up,correction"`
}

// ledger takes a condition on the sites, as s.
func (s *Service) ledger(ctx context.Context, query Query, sites string, args ...any) (*Ledger, error) {
	l := &Ledger{api.List[Transaction]{Results: []Transaction{}}, []Account{}}
	err := s.DB.Select(ctx, &l.Accounts, `
		SELECT s.id, s.slug, s.name, CAST(coalesce(sum(t.amount), 0) AS BIGINT) AS balance,
			CAST(coalesce(sum(CASE WHEN t.type IN ('top_up', 'correction') THEN t.amount END), 0) AS BIGINT) AS added
		FROM sites s LEFT JOIN credit_transactions t ON t.site_id = s.id WHERE `+sites+` GROUP BY s.id, s.slug, s.name ORDER BY s.slug`, args...)
	ids := []int64{0}
	for i, account := range l.Accounts {
		l.Accounts[i].Spent = account.Added - account.Balance
		if query.Site == "" || query.Site == account.Slug {
			ids = append(ids, account.ID)
		}
	}
	return l, errors.Join(err,
		s.DB.Get(ctx, &l.Count, `SELECT count(*) FROM credit_transactions WHERE site_id IN (?) AND ? IN ('', type)`, ids, query.Type),
		s.DB.Select(ctx, &l.Results, `
			SELECT t.id, t.type, s.name AS site, t.amount, t.balance, t.analysis_id, t.kit_name, t.ticket_id, t.work_time, t.note, t.created_at
			FROM (
				SELECT *, CAST(sum(amount) OVER (PARTITION BY site_id ORDER BY id) AS BIGINT) AS balance FROM credit_transactions WHERE site_id IN (?)
			) t JOIN sites s ON s.id = t.site_id
			WHERE ? IN ('', t.type) ORDER BY t.id DESC LIMIT ? OFFSET ?`, ids, query.Type, query.PageSize, query.Offset()),
	)
}

// Routes adds the routes of ledgers and prices.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "getSiteCredits", Pattern: "GET token_site/", Needs: identity.ManageSite, Summary: "The site's credit ledger"},
		func(ctx context.Context, caller identity.Caller, in *Query) (*api.Body[*Ledger], error) {
			return api.Reply(s.ledger(ctx, *in, `s.id = ?`, caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "getCustomerCredits", Pattern: "GET token_clients/", Needs: identity.ManageSite, Summary: "Its customers' ledgers"},
		func(ctx context.Context, caller identity.Caller, in *Query) (*api.Body[*Ledger], error) {
			return api.Reply(s.ledger(ctx, *in, `s.id IN (SELECT customer_id FROM site_customers WHERE site_id = ?)`, caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "getSubsiteCredits", Pattern: "GET token_subsites/", Needs: identity.ManageSite, Summary: "Its sub-sites' ledgers"},
		func(ctx context.Context, caller identity.Caller, in *Query) (*api.Body[*Ledger], error) {
			return api.Reply(s.ledger(ctx, *in, `s.id IN (?) AND s.id <> ?`, caller.Sites(), caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "getAllCredits", Pattern: "GET credits/", Needs: identity.ManageInstallation, Summary: "Every site's ledger"},
		func(ctx context.Context, _ identity.Caller, in *Query) (*api.Body[*Ledger], error) {
			return api.Reply(s.ledger(ctx, *in, `TRUE`))
		})
	api.Handle(a, api.Route{ID: "addCredits", Pattern: "POST credits/", Needs: identity.ManageInstallation, Summary: "Give a site credits, or take some back"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[TopUp]) (*api.None, error) {
			return nil, s.Add(ctx, caller, in.Body)
		})
	api.Handle(a, api.Route{ID: "getPrices", Pattern: "GET credit_prices/", Needs: identity.ManageSite, Summary: "What analyses and work on tickets cost"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Prices], error) {
			return api.Reply(s.Prices(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "setPrices", Pattern: "PATCH credit_prices/", Needs: identity.ManageInstallation, Summary: "Change prices"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[PriceChanges]) (*api.Body[Prices], error) {
			if err := s.SetPrices(ctx, caller, in.Body); err != nil {
				return nil, err
			}
			return api.Reply(s.Prices(ctx, caller))
		})
}
