// Package mail writes to users over SMTP. A letter is queued by its name and ids, in the transaction of the change that
// it reports, and is worded only when it is sent. Without a server nothing is queued.
package mail

import (
	"context"
	"log/slog"
	"maps"
	"strings"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/jobs"
)

// Message is a letter before it is worded.
type Message struct {
	// To is an address. A message without one is dropped.
	To, Language string
	// Letter names the text, in the files under letters.
	Letter string
	// Values fill its placeholders. They start with the recipient's name and username, and with panel, the panel's address.
	Values map[string]string
}

// Composer completes a message from the records. It runs again if the sending fails.
type Composer func(ctx context.Context, job jobs.Mail, message *Message) error

// Service sends letters. The zero Service, and a nil one, are off.
type Service struct {
	Config
	Jobs   *jobs.Queue
	Logger *slog.Logger
	// Recipient addresses a message to a user.
	Recipient func(ctx context.Context, userID int64) (Message, error)
	composers map[string]Composer
}

// On reports whether letters are sent.
func (s *Service) On() bool { return s != nil && s.Server != "" }

// Link returns the address of one of the panel's routes, such as /tickets. Without a public address it has no host.
func (s *Service) Link(route string) string { return s.Origin() + "/panel/#" + route }

// Origin returns the public address without a path, or "" if there is none.
func (s *Service) Origin() string {
	return strings.TrimSuffix(strings.TrimRight(s.PublicURL, "/"), "/panel")
}

// Compose sets the composer of a letter that needs more than its recipient. It must be called before jobs start.
func (s *Service) Compose(letter string, composer Composer) {
	if s.composers == nil {
		s.composers = map[string]Composer{}
	}
	s.composers[letter] = composer
}

// Send queues a letter, which goes only if the transaction commits.
func (s *Service) Send(ctx context.Context, tx *database.Tx, job jobs.Mail) error {
	if !s.On() {
		return nil
	}
	return s.Jobs.Add(ctx, tx, job)
}

// Worker returns the worker of the queued letters.
func (s *Service) Worker() river.Worker[jobs.Mail] {
	return river.WorkFunc(func(ctx context.Context, job *river.Job[jobs.Mail]) error {
		err := s.work(ctx, job.Args)
		if err != nil {
			s.Logger.Error("mail failed", "letter", job.Args.Letter, "user", job.Args.UserID, "attempt", job.Attempt, "error", err)
		}
		return err
	})
}

func (s *Service) work(ctx context.Context, job jobs.Mail) error {
	if !s.On() {
		return nil
	}
	message, err := s.Recipient(ctx, job.UserID)
	if err != nil {
		return err
	}
	values := map[string]string{"panel": s.Link("/")}
	maps.Copy(values, message.Values)
	message.Letter, message.Values = job.Letter, values
	if compose := s.composers[job.Letter]; compose != nil {
		err = compose(ctx, job, &message)
	}
	if err != nil || message.To == "" {
		return err
	}
	return s.Deliver(ctx, message)
}
