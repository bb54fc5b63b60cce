package cli

import (
	"os"

	"github.com/spf13/cobra"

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
	return func(config *server.Config) error {
		post.Password = os.Getenv("VARIANTRY_SMTP_PASSWORD")
		config.Mail = post
		return post.Check()
	}
}
