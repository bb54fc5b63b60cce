package credit

import (
	"context"
	"errors"
	"strconv"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// The items that have a price, besides single kits. One that nobody has priced is free.
const (
	anyKitItem = "any_kit"
	vcfKitItem = "vcf_kit"
	noKitItem  = "no_kit"
	hourItem   = "hour"
)

type priceList map[string]Amount

func kitItem(id int64) string { return strconv.FormatInt(id, 10) }

func (p priceList) ofKit(id int64) Amount {
	if price, own := p[kitItem(id)]; own {
		return price
	}
	return p[anyKitItem]
}

func loadPrices(ctx context.Context, conn database.Conn) (priceList, error) {
	var rows []struct {
		Item  string
		Price Amount
	}
	err := conn.Select(ctx, &rows, `SELECT item, price FROM credit_prices`)
	prices := priceList{}
	for _, row := range rows {
		prices[row.Item] = row.Price
	}
	return prices, err
}

// HourlyPrice returns what an hour of work on a ticket costs today.
func HourlyPrice(ctx context.Context, conn database.Conn) (Amount, error) {
	prices, err := loadPrices(ctx, conn)
	return prices[hourItem], err
}

// Prices is what things cost.
type Prices struct {
	AnyKit Amount     `json:"any_kit" doc:"An analysis with a kit that has no price of its own"`
	VCFKit Amount     `json:"vcf_kit" doc:"An analysis of variant files with the VCF Kit"`
	NoKit  Amount     `json:"no_kit" doc:"An analysis of reads with no kit"`
	Hour   Amount     `json:"hour" doc:"An hour of work on a ticket"`
	Kits   []KitPrice `json:"kits" doc:"The caller's sites' kits or, for a system administrator, all"`
}

// KitPrice is what an analysis with a kit costs.
type KitPrice struct {
	ID    int64  `json:"id"`
	Name  string `json:"name"`
	Site  string `json:"site_name"`
	Price Amount `json:"price"`
	Own   bool   `json:"own_price" doc:"Otherwise the price is any_kit"`
}

// Prices returns the prices of today.
func (s *Service) Prices(ctx context.Context, caller identity.Caller) (Prices, error) {
	list, err := loadPrices(ctx, s.DB.Conn)
	p := Prices{list[anyKitItem], list[vcfKitItem], list[noKitItem], list[hourItem], []KitPrice{}}
	err = errors.Join(err, s.DB.Select(ctx, &p.Kits, `
		SELECT k.id, k.name, s.name AS site FROM kits k JOIN sites s ON s.id = k.site_id WHERE k.site_id IN (?) OR ? ORDER BY s.id, k.slug`,
		caller.Sites(), caller.Can(identity.ManageInstallation)))
	for i, k := range p.Kits {
		_, p.Kits[i].Own = list[kitItem(k.ID)]
		p.Kits[i].Price = list.ofKit(k.ID)
	}
	return p, err
}

// PriceChanges holds the prices to change. What it omits stays as it is.
type PriceChanges struct {
	AnyKit *Amount     `json:"any_kit,omitempty" minimum:"0" maximum:"1000000000"`
	VCFKit *Amount     `json:"vcf_kit,omitempty" minimum:"0" maximum:"1000000000"`
	NoKit  *Amount     `json:"no_kit,omitempty" minimum:"0" maximum:"1000000000"`
	Hour   *Amount     `json:"hour,omitempty" minimum:"0" maximum:"1000000000"`
	Kits   []KitChange `json:"kits,omitempty" maxItems:"10000"`
}

// KitChange sets a kit's price.
type KitChange struct {
	ID    int64   `json:"id"`
	Price *Amount `json:"price,omitempty" minimum:"0" maximum:"1000000000" doc:"Left out, the kit returns to any_kit"`
}

// SetPrices changes what later charges cost. Earlier ones stay as they were booked.
func (s *Service) SetPrices(ctx context.Context, caller identity.Caller, changes PriceChanges) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		items := map[string]*Amount{anyKitItem: changes.AnyKit, vcfKitItem: changes.VCFKit, noKitItem: changes.NoKit, hourItem: changes.Hour}
		for _, k := range changes.Kits {
			if err := tx.Find(ctx, "kit", new(int64), `SELECT id FROM kits WHERE id = ?`, k.ID); err != nil {
				return err
			}
			if err := tx.Exec(ctx, `DELETE FROM credit_prices WHERE item = ?`, kitItem(k.ID)); err != nil {
				return err
			}
			items[kitItem(k.ID)] = k.Price
		}
		for item, price := range items {
			if price == nil {
				continue
			}
			if err := tx.Exec(ctx, `INSERT INTO credit_prices (item, price) VALUES (?, ?) ON CONFLICT (item) DO UPDATE SET price = excluded.price`, item, *price); err != nil {
				return err
			}
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "credit_prices", Action: "changed"})
	})
}
