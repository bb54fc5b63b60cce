package mail

import (
	"cmp"
	"context"
	"errors"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

// Config is the operator's mail server, and the address that links lead to.
type Config struct {
	// Server is smtp://host:port, which must offer STARTTLS unless it is this machine, or smtps://host:port.
	Server             string
	Username, Password string
	From               string
	// PublicURL is where users reach the server. Links never trust a request's Host header.
	PublicURL string
}

// Check refuses settings with which no letter could go, or no link work.
func (c Config) Check() error {
	if public, err := url.Parse(c.PublicURL); c.PublicURL != "" &&
		(err != nil || public.Host == "" || (public.Scheme != "http" && public.Scheme != "https") || public.RawQuery+public.Fragment != "") {
		return errors.New("--public-url is an address such as https://variantry.example.org")
	}
	if c.Server == "" {
		return nil
	}
	if _, err := netmail.ParseAddress(c.From); err != nil || c.PublicURL == "" {
		return errors.New("--smtp needs a sender's address in --mail-from, and --public-url for its links")
	}
	_, err := c.client()
	return err
}

func (c Config) client() (*gomail.Client, error) {
	server, err := url.Parse(c.Server)
	if err != nil || server.Hostname() == "" || server.User != nil || (server.Scheme != "smtp" && server.Scheme != "smtps") {
		return nil, errors.New("--smtp is an address such as smtp://mail.example.org:587 or smtps://mail.example.org:465, without a user")
	}
	host, usualPort := server.Hostname(), "587"
	options := []gomail.Option{gomail.WithTimeout(30 * time.Second)}
	switch {
	case server.Scheme == "smtps":
		options, usualPort = append(options, gomail.WithSSL()), "465"
	case host == "localhost" || net.ParseIP(host).IsLoopback():
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if c.Username != "" {
		options = append(options, gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover), gomail.WithUsername(c.Username), gomail.WithPassword(c.Password))
	}
	port, _ := strconv.Atoi(cmp.Or(server.Port(), usualPort))
	return gomail.NewClient(host, append(options, gomail.WithPort(port))...)
}

// Deliver words a message and hands it to the server, as plain text.
func (c Config) Deliver(ctx context.Context, message Message) error {
	subject, body, wordErr := message.word()
	client, err := c.client()
	letter := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := cmp.Or(wordErr, err, letter.From(c.From), letter.To(message.To)); err != nil {
		return err
	}
	letter.Subject(subject)
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(gomail.TypeTextPlain, body)
	return client.DialAndSendWithContext(ctx, letter)
}

// ValidAddress reports whether text is one bare address, with a dot in its domain.
func ValidAddress(text string) bool {
	parsed, err := netmail.ParseAddress(text)
	return err == nil && parsed.Address == text && len(text) <= 254 && strings.Contains(text[strings.LastIndex(text, "@"):], ".")
}
