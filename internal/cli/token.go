package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/identity"
)

func tokenCommand(data *string) *cobra.Command {
	add := &cobra.Command{Use: "add USER", Short: "Print a new token with which scripts act as a user", Args: oneArgument("one username")}
	name := add.Flags().String("name", "", "what the token is for")
	scope := add.Flags().String("scope", string(identity.Upload), "read, upload or edit")
	days := add.Flags().Int("days", account.DefaultTokenDays, "how long it lasts")
	records := recordsFlags(add, data)
	add.RunE = func(c *cobra.Command, args []string) error {
		return records.withAccounts(c, func(accounts *account.Service) error {
			user, err := accounts.Named(c.Context(), args[0])
			if err != nil {
				return err
			}
			token, err := accounts.AddToken(c.Context(), user, account.NewToken{Name: *name, Scope: identity.Scope(*scope), Days: *days})
			if err != nil {
				return err
			}
			c.PrintErrf("This token may %s as %s until %s. It is not shown again.\n", token.Scope, user.Username, token.Expires.Format(time.DateOnly))
			_, err = fmt.Fprintln(c.OutOrStdout(), token.Secret)
			return err
		})
	}
	return group("token", "Make tokens for scripts", add)
}
