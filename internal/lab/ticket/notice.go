package ticket

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Watcher is a user who can see a ticket.
type Watcher struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
	Watching bool   `json:"watching"`

	Staff  bool  `json:"-"`
	SiteID int64 `json:"-" db:"site_id"`
}

// audience returns the active users who can see a ticket today: those of its site and of that site's parent, and the staff.
func audience(ctx context.Context, conn database.Conn, t Ticket) (users []Watcher, err error) {
	staff := slices.DeleteFunc(slices.Clone(identity.Roles), func(role identity.Role) bool { return !isStaff(identity.Caller{Role: role}) })
	err = conn.Select(ctx, &users, `
		SELECT u.id, u.username, u.site_id, u.role IN (?) AS staff, w.user_id IS NOT NULL AS watching
		FROM users u JOIN sites t ON t.id = u.site_id JOIN sites s ON s.id = ? LEFT JOIN ticket_watchers w ON w.user_id = u.id AND w.ticket_id = ?
		WHERE u.active AND NOT `+site.ClosedToAccess+` AND (u.role IN (?) OR t.id = s.id OR t.id = s.parent_id) ORDER BY u.username_key`,
		staff, t.SiteID, t.ID, staff)
	return users, err
}

// watchers is as much of the audience as the caller may know: their own sites' users and, for staff, the staff and whoever watches.
func watchers(ctx context.Context, conn database.Conn, caller identity.Caller, t Ticket) ([]Watcher, error) {
	users, err := audience(ctx, conn, t)
	return slices.DeleteFunc(append([]Watcher{}, users...), func(u Watcher) bool {
		known := slices.Contains(caller.Sites(), u.SiteID) || isStaff(caller) && (u.Staff || u.Watching)
		return !known
	}), err
}

func watch(ctx context.Context, tx *database.Tx, ticketID, userID int64, watching bool) error {
	if !watching {
		return tx.Exec(ctx, `DELETE FROM ticket_watchers WHERE ticket_id = ? AND user_id = ?`, ticketID, userID)
	}
	return tx.Exec(ctx, `INSERT INTO ticket_watchers (ticket_id, user_id) VALUES (?, ?) ON CONFLICT DO NOTHING`, ticketID, userID)
}

func changeWatchers(ctx context.Context, tx *database.Tx, caller identity.Caller, t Ticket, c Changes) error {
	choices, err := watchers(ctx, tx.Conn, caller, t)
	for _, id := range slices.Concat(c.Watch, c.Unwatch) {
		if err == nil && !slices.ContainsFunc(choices, func(u Watcher) bool { return u.ID == id }) {
			return problem.Invalid("unknown_watcher_error", "A watcher is an active user of your site who can see the ticket.")
		}
		err = errors.Join(err, watch(ctx, tx, t.ID, id, slices.Contains(c.Watch, id)))
	}
	return err
}

// letter names what an entry is to those who are told of it, or is empty if it is not worth telling.
func (e entry) letter() string {
	switch {
	case e.critical != nil && *e.critical:
		return "ticket_critical"
	case e.first:
		return "ticket_new"
	case e.replies() && (e.status == "" || e.status == open):
		return "ticket_reply"
	case e.status != "":
		return "ticket_" + e.status
	}
	return ""
}

// notify tells the watchers but the author. All staff are told of a ticket that is new or turns critical, and of one that
// none of them watches, so that no request goes unseen.
func (s *Service) notify(ctx context.Context, tx *database.Tx, caller identity.Caller, t Ticket, messageID int64, e entry) error {
	letter := e.letter()
	users, err := audience(ctx, tx.Conn, t)
	if err != nil || letter == "" {
		return err
	}
	watched := slices.ContainsFunc(users, func(u Watcher) bool { return u.Staff && u.Watching })
	allStaff := e.first || letter == "ticket_critical" || !watched && !isStaff(caller)
	for _, user := range users {
		if told := user.Watching || user.Staff && allStaff; !told || user.ID == caller.UserID {
			continue
		}
		err = errors.Join(err,
			tx.Exec(ctx, `
				INSERT INTO ticket_notices (user_id, ticket_id, message_id) VALUES (?, ?, ?)
				ON CONFLICT (user_id, ticket_id) DO UPDATE SET message_id = excluded.message_id`, user.ID, t.ID, messageID),
			s.Mail.Send(ctx, tx, jobs.Mail{Letter: letter, UserID: user.ID, ObjectID: t.ID}),
		)
	}
	return err
}

// ComposeLetters gives the letters their ticket's number and address. They hold none of its words, which can name a patient.
func (s *Service) ComposeLetters() {
	for _, name := range append([]string{"new", "critical", "reply"}, statuses...) {
		s.Mail.Compose("ticket_"+name, func(_ context.Context, job jobs.Mail, message *mail.Message) error {
			id := strconv.FormatInt(job.ObjectID, 10)
			message.Values["ticket"], message.Values["link"] = id, s.Mail.Link("/tickets/"+id)
			return nil
		})
	}
}

// Reading says how far a ticket has been read.
type Reading struct {
	MessageID int64 `json:"message_id" doc:"The last message that was shown"`
}

// MarkRead clears the caller's notice of a ticket, unless it is of a later message. An impersonator reads for nobody.
func (s *Service) MarkRead(ctx context.Context, caller identity.Caller, id int64, reading Reading) error {
	if _, err := s.find(ctx, caller, id); err != nil || caller.ImpersonatorID != 0 {
		return err
	}
	return s.DB.Exec(ctx, `DELETE FROM ticket_notices WHERE user_id = ? AND ticket_id = ? AND message_id <= ?`, caller.UserID, id, reading.MessageID)
}
