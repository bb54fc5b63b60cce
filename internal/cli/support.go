package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/lab/policy"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/webhook"
)

// supportFlags adds the flags of webhooks, policy texts and analytics.
func supportFlags(command *cobra.Command) func(*server.Config) error {
	flags := command.Flags()
	addresses := flags.StringArray("webhook", nil, "post finished analyses and signed or frozen reports here, signed with VARIANTRY_WEBHOOK_SECRET; can be repeated")
	texts := flags.String("policies", "", "a folder with your own privacy notice, cookie policy or data subject form")
	var matomo policy.Matomo
	flags.StringVar(&matomo.Address, "matomo", "", "count the page views of users who consent, at this address of matomo.php")
	flags.IntVar(&matomo.SiteID, "matomo-site", 1, "the panel's site id there")
	return func(config *server.Config) (err error) {
		if *texts != "" {
			if config.Policies.Replaced, err = policy.ReadFolder(*texts); err != nil {
				return fmt.Errorf("--policies: %w", err)
			}
		}
		config.Policies.Analytics = matomo
		config.Webhooks, err = webhook.NewConfig(*addresses, os.Getenv("VARIANTRY_WEBHOOK_SECRET"))
		return cmp.Or(err, matomo.Check())
	}
}
