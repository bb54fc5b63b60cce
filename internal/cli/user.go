package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/identity"
)

func userCommand(data *string) *cobra.Command {
	var siteSlug, roleName, email string
	add := accountCommand(data, "add NAME --site SLUG --role R", "Add a user, and their site if it is new",
		func(c *cobra.Command, accounts *account.Service, name, password string) error {
			role, err := identity.ParseRole(roleName)
			if err != nil {
				return err
			}
			if _, err = accounts.Add(c.Context(), account.NewUser{Username: name, Password: password, Email: email, Role: role, SiteSlug: siteSlug}); err == nil {
				c.PrintErrf("Added %s to site %s as %s\n", name, siteSlug, role)
			}
			return err
		})
	add.Flags().StringVar(&siteSlug, "site", "", "the site's slug")
	add.Flags().StringVar(&roleName, "role", "", "one of "+strings.Trim(fmt.Sprint(identity.Roles), "[]"))
	add.Flags().StringVar(&email, "email", "", "the user's e-mail address")
	require(add, "site", "role")

	password := accountCommand(data, "password NAME", "Set a user's password and end their sessions",
		func(c *cobra.Command, accounts *account.Service, name, password string) error {
			return accounts.SetPassword(c.Context(), name, password)
		})
	twoFactor := &cobra.Command{Use: "reset-two-factor NAME", Short: "Turn off the two-factor codes of a user who has lost them", Args: oneArgument("one username")}
	records := recordsFlags(twoFactor, data)
	twoFactor.RunE = func(c *cobra.Command, args []string) error {
		return records.withAccounts(c, func(accounts *account.Service) error { return accounts.ResetTwoFactor(c.Context(), args[0]) })
	}
	return group("user", "Add users and reset their credentials", add, password, twoFactor)
}

// accountCommand returns a command that takes a username and, because arguments can be seen by every user of the
// machine, a password on standard input. It works beside a running server.
func accountCommand(data *string, use, short string, run func(c *cobra.Command, accounts *account.Service, name, password string) error) *cobra.Command {
	command := &cobra.Command{Use: use + " --password-stdin", Short: short, Args: oneArgument("one username")}
	command.Flags().Bool("password-stdin", false, "read the password from the first line of standard input")
	require(command, "password-stdin")
	records := recordsFlags(command, data)
	command.RunE = func(c *cobra.Command, args []string) error {
		input := bufio.NewScanner(c.InOrStdin())
		if !input.Scan() {
			return errors.Join(errors.New("there is no password on standard input"), input.Err())
		}
		return records.withAccounts(c, func(accounts *account.Service) error { return run(c, accounts, args[0], input.Text()) })
	}
	return command
}

func (p *place) withAccounts(c *cobra.Command, use func(*account.Service) error) error {
	dir, err := datadir.Create(*p.data)
	if err != nil {
		return err
	}
	db, err := p.openRecords(c.Context(), dir)
	if err != nil {
		return err
	}
	return errors.Join(use(&account.Service{DB: db}), db.Close())
}
