package server_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/review/oncokb"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/identity"
)

// addAssertion writes the row itself, because the synthetic release has no tumour types to check it against.
func (l lab) addAssertion() {
	require.NoError(l, l.db.Exec(l.Context(), `
		INSERT INTO therapy_assertions (site_id, claim, created_by, created_at) SELECT site_id, '{}', id, created_at FROM users WHERE username = 'ada'`))
}

func TestASiteCorrectsGeneRolesForItselfAndOncoKBIsOff(t *testing.T) {
	eachLab(t, func(l lab) {
		l.refused("400 gene_role_reason_error", "PUT gene_roles/", object{"gene_symbol": "DEMO7", "gene_role": "suppressor"})
		for _, c := range [][2]string{{"DEMO7", "oncogene"}, {"DEMO7", "suppressor"}, {"DEMO8", "none"}, {"DEMO8", ""}} {
			l.do("PUT gene_roles/", object{"gene_symbol": c[0], "gene_role": c[1], "reason": "Curated"})
		}
		if roles := ask[[]site.GeneRole](l.user, "GET gene_roles/", nil); assert.Len(l, roles, 1) {
			assert.Equal(l, site.RoleCorrection{Symbol: "DEMO7", Role: "suppressor", Reason: "Curated"}, roles[0].RoleCorrection)
		}
		assert.Empty(l, ask[[]site.GeneRole](l.addUser("otto", identity.Analyst, "elsewhere"), "GET gene_roles/", nil))

		path, variant := l.analyse("S1")
		some := object{"identifiers": []string{variant}}
		l.refused("400 not_somatic_error", "POST "+path+"tumour_evidence/", some)
		l.refused("409 oncokb_off_error", "POST "+path+"oncokb/", some)
		assert.False(l, ask[oncokb.Status](l.user, "GET oncokb/", nil).Enabled)
	})
}
