// Package credit keeps each site's ledger: what its analyses and its tickets have cost, and what it was given. A balance can
// fall below zero, because no patient's analysis should wait for an invoice.
package credit

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service serves ledgers and prices.
type Service struct{ DB *database.DB }

// Amount is hundredths of a credit, so that sums are exact. JSON has it in credits.
type Amount int64

// Schema is that of a number.
func (Amount) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeNumber} }

// MarshalJSON implements json.Marshaler.
func (a Amount) MarshalJSON() ([]byte, error) { return json.Marshal(float64(a) / 100) }

// UnmarshalJSON refuses a third decimal, where rounding would book another amount than the one that was sent.
func (a *Amount) UnmarshalJSON(text []byte) error {
	var credits float64
	if err := json.Unmarshal(text, &credits); err != nil {
		return err
	}
	if *a = Amount(math.Round(credits * 100)); float64(*a)/100 != credits {
		return errors.New("an amount has at most two decimals")
	}
	return nil
}

// ChargeAnalysis books an analysis at its kit's price of today. An analysis that is booked already costs nothing more.
func ChargeAnalysis(ctx context.Context, tx *database.Tx, analysisID int64) error {
	var a struct {
		Site, KitID int64
		Kit, Type   string
	}
	err := tx.Get(ctx, &a, `
		SELECT a.site_id AS site, a.type, coalesce(k.id, 0) AS kitid, coalesce(k.name, '') AS kit
		FROM analyses a JOIN runs r ON r.id = a.run_id JOIN uploads up ON up.id = r.upload_id LEFT JOIN kits k ON k.id = up.kit_id
		WHERE a.id = ?`, analysisID)
	if err != nil {
		return err
	}
	prices, err := loadPrices(ctx, tx.Conn)
	if err != nil {
		return err
	}
	price := prices[noKitItem]
	if a.KitID != 0 {
		price = prices.ofKit(a.KitID)
	} else if strings.HasSuffix(a.Type, "vcf") {
		price, a.Kit = prices[vcfKitItem], kit.VCF.Name.Name
	}
	return tx.Exec(ctx, `
		INSERT INTO credit_transactions (site_id, type, amount, analysis_id, kit_name, created_at) VALUES (?, 'analysis', ?, ?, ?, ?)
		ON CONFLICT (analysis_id) DO NOTHING`, a.Site, -price, analysisID, a.Kit, database.Now())
}

// Work is a change to the minutes that one piece of work on a ticket took.
type Work struct {
	SiteID, TicketID int64
	Before, After    int
	HourlyPrice      Amount
}

// ChargeWork books the difference. Each total is rounded by itself, so corrections add up to the cost of the last one.
func ChargeWork(ctx context.Context, tx *database.Tx, w Work) error {
	if w.Before == w.After {
		return nil
	}
	cost := func(minutes int) Amount { return (Amount(minutes)*w.HourlyPrice + 30) / 60 }
	return tx.Exec(ctx, `INSERT INTO credit_transactions (site_id, type, amount, ticket_id, work_time, created_at) VALUES (?, 'ticket_work', ?, ?, ?, ?)`,
		w.SiteID, cost(w.Before)-cost(w.After), w.TicketID, w.After-w.Before, database.Now())
}

// TopUp gives a site credits or, if the amount is negative, takes some back.
type TopUp struct {
	Site   string `json:"site" pattern:"^[\\w-]*$" doc:"The site's slug"`
	Amount Amount `json:"amount" minimum:"-1000000000" maximum:"1000000000"`
	Note   string `json:"note,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$" doc:"Such as the number of an invoice. The site sees it"`
}

// Add books a top-up or a correction.
func (s *Service) Add(ctx context.Context, caller identity.Caller, topUp TopUp) error {
	kind := "top_up"
	if topUp.Amount == 0 {
		return problem.Invalid("zero_credit_error", "The amount cannot be 0.")
	} else if topUp.Amount < 0 {
		kind = "correction"
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		var siteID int64
		if err := tx.Find(ctx, "site", &siteID, `SELECT id FROM sites WHERE slug = ?`, topUp.Site); err != nil {
			return err
		}
		id, err := tx.Insert(ctx, `INSERT INTO credit_transactions (site_id, type, amount, note, created_at) VALUES (?, ?, ?, ?, ?)`,
			siteID, kind, topUp.Amount, strings.TrimSpace(topUp.Note), database.Now())
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "credit_transaction", ID: id, Action: "created"})
	})
}
