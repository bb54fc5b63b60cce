package cli

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/server"
)

// accessFlags adds the flags of mail and of signing in.
func accessFlags(command *cobra.Command) func(*server.Config) error {
	flags := command.Flags()
	var post mail.Config
	flags.StringVar(&post.PublicURL, "public-url", "", "the address at which users reach this server, for links in mail and for OpenID Connect")
	flags.StringVar(&post.Server, "smtp", "", "send mail through this server: smtp://HOST:587 with STARTTLS, or smtps://HOST:465")
	flags.StringVar(&post.Username, "smtp-user", "", "its user, whose password is in VARIANTRY_SMTP_PASSWORD")
	flags.StringVar(&post.From, "mail-from", "", "the sender of mail")
	var provider account.OIDC
	flags.StringVar(&provider.Issuer, "oidc-issuer", "", "let users sign in with this OpenID Connect provider")
	flags.StringVar(&provider.ClientID, "oidc-client-id", "", "this server's client id there, whose secret is in VARIANTRY_OIDC_CLIENT_SECRET")
	flags.StringVar(&provider.Name, "oidc-name", "", "what the sign-in page calls the provider")
	flags.BoolVar(&provider.TrustEmail, "oidc-trust-email", false, "trust the addresses of a provider that sends no email_verified claim")
	proxies := flags.StringSlice("trusted-proxies", nil, "the networks of proxies on other machines whose X-Forwarded-For is believed, as in 10.0.0.0/24")
	refused := flags.String("refused-passwords", "", "a file of common or breached passwords, one a line, that users cannot choose")
	return func(config *server.Config) (err error) {
		if *refused != "" {
			if config.RefusedPasswords, err = readPasswordList(*refused); err != nil {
				return fmt.Errorf("--refused-passwords: %w", err)
			}
		}
		post.Password, provider.ClientSecret = os.Getenv("VARIANTRY_SMTP_PASSWORD"), os.Getenv("VARIANTRY_OIDC_CLIENT_SECRET")
		config.Mail, config.OIDC = post, provider
		for _, text := range *proxies {
			network, err := netip.ParsePrefix(text)
			if err != nil {
				return fmt.Errorf("--trusted-proxies: %q is not a network such as 10.0.0.0/24 or 10.0.0.5/32", text)
			}
			config.TrustedProxies = append(config.TrustedProxies, network)
		}
		return cmp.Or(post.Check(), provider.Check(post.PublicURL))
	}
}

func readPasswordList(path string) (account.PasswordList, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return account.ReadPasswordList(file)
}
