package server_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/credit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
)

// ledger words a ledger's accounts and then its lines, in hundredths.
func (u user) ledger(route string) (lines []string) {
	ledger := ask[credit.Ledger](u, "GET "+route, nil)
	for _, a := range ledger.Accounts {
		lines = append(lines, fmt.Sprintf("%s: %d - %d = %d", a.Slug, a.Added, a.Spent, a.Balance))
	}
	for _, t := range ledger.Results {
		lines = append(lines, fmt.Sprintf("%s %s%s %dmin %d = %d", t.Type, t.Kit, t.Note, t.WorkTime, t.Amount, t.Balance))
	}
	return lines
}

func TestCreditBalances(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		root, sam := l.addUser("root", identity.SystemAdmin, "desk"), l.addUser("sam", identity.SiteAdmin, "lab")
		branch, clinic := l.addUser("bea", identity.Analyst, "branch"), l.addUser("cy", identity.SiteAdmin, "clinic")
		l.exec(`UPDATE sites SET parent_id = 1 WHERE slug = 'branch'`)
		l.exec(`INSERT INTO site_customers (site_id, customer_id) SELECT 1, id FROM sites WHERE slug = 'clinic'`)
		l.addKit("Heart", nil)
		root.do("PATCH credit_prices/", object{"any_kit": 7, "vcf_kit": 1.1, "no_kit": 30, "hour": 10})
		root.do("POST credits/", object{"site": "lab", "amount": 100.07, "note": "Invoice 1"})
		root.do("POST credits/", object{"site": "lab", "amount": -0.07})
		root.refused("400 validation_error", "POST credits/", object{"site": "lab", "amount": 0.001})
		root.refused("400 zero_credit_error", "POST credits/", object{"site": "lab", "amount": 0})
		root.refused("400 validation_error", "PATCH credit_prices/", object{"hour": -1})
		l.analyse("S1")
		branch.analyse("S2")

		// A job that runs again finishes nothing twice, and neither would a second charge book anything.
		charge := func() {
			require.NoError(l, l.db.InTx(l.Context(), func(tx *database.Tx) error { return credit.ChargeAnalysis(l.Context(), tx, 1) }))
		}
		root.do("PATCH credit_prices/", object{"vcf_kit": 2})
		charge()

		clinic.postForm("tickets/", form{"type": "bug_report", "subject": "Help", "message": "Please"})
		root.postForm("tickets/1/reply/", form{"message": "Done", "work_time": "20"})
		root.do("PATCH credit_prices/", object{"hour": 60})
		root.refused("404 not_found", "PUT ticket_messages/1/work/", object{"work_time": 5})
		for _, minutes := range []int{40, 40, 0} {
			root.do("PUT ticket_messages/2/work/", object{"work_time": minutes})
		}
		root.postForm("tickets/1/reply/", form{"message": "And more", "work_time": "90"})

		assert.Equal(l, []string{
			"lab: 10000 - 110 = 9890", "analysis VCF Kit 0min -110 = 9890", "correction  0min -7 = 10000", "top_up Invoice 1 0min 10007 = 10007",
		}, sam.ledger("token_site/"))
		assert.Equal(l, []string{"branch: 0 - 110 = -110", "analysis VCF Kit 0min -110 = -110"}, sam.ledger("token_subsites/"))
		assert.Equal(l, []string{
			"clinic: 0 - 9000 = -9000", "ticket_work  90min -9000 = -9000", "ticket_work  -40min 667 = 0", "ticket_work  20min -334 = -667", "ticket_work  20min -333 = -333",
		}, sam.ledger("token_clients/"))
		assert.Equal(l, []string{"lab: 10000 - 110 = 9890", "correction  0min -7 = 10000"}, sam.ledger("token_site/?type=correction"))
		assert.Equal(l, []string{"clinic: 0 - 9000 = -9000"}, clinic.ledger("token_site/?site=lab"))
		assert.Empty(l, append(clinic.ledger("token_clients/"), clinic.ledger("token_subsites/")...))
		assert.Len(l, root.ledger("credits/?site=branch"), 4+1)
		assert.Empty(l, ask[credit.Prices](clinic, "GET credit_prices/", nil).Kits)

		for _, c := range []struct {
			upload   string
			prices   object
			expected string
		}{
			{"kit_id = 1", object{"kits": []object{{"id": 1, "price": 12.5}}}, "analysis Heart 0min -1250 = 8750"},
			{"kit_id = 1", object{"kits": []object{{"id": 1}}}, "analysis Heart 0min -700 = 9300"},
			{"kit_id = NULL", object{}, "analysis  0min -3000 = 7000"},
		} {
			l.exec(`DELETE FROM credit_transactions WHERE analysis_id = 1`)
			l.exec(`UPDATE analyses SET type = 'germline'`)
			l.exec(`UPDATE uploads SET ` + c.upload)
			root.do("PATCH credit_prices/", c.prices)
			charge()
			assert.Equal(l, c.expected, sam.ledger("token_site/")[1])
		}
	})
}
