package server

import (
	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/secret"
)

// wireAccess gives the accounts their mail and their key.
func (a *App) wireAccess(c Config, dir datadir.Dir) (err error) {
	a.mail.Config, a.mail.Jobs, a.mail.Logger, a.mail.Recipient = c.Mail, a.queue, a.logger, a.Accounts.Recipient
	river.AddWorker(a.queue.Workers, a.mail.Worker())
	a.secrets, err = secret.Load(string(dir))
	return err
}
