package ticket

import (
	"net/http"
	"slices"

	"github.com/variantry/variantry/internal/platform/problem"
)

const (
	open                = "open"
	informationRequired = "information_required"
	finished            = "finished"
	closed              = "closed"
)

var (
	statuses = []string{open, "received", "in_progress", informationRequired, finished, closed}
	types    = []string{"analysis_request", "bug_report", "feature_request"}
)

// nextStatuses lets staff choose any status. Others close a ticket, or reopen one that has ended.
func nextStatuses(now string, staff bool) []string {
	return slices.DeleteFunc(slices.Clone(statuses), func(next string) bool {
		reopens := next == open && (now == finished || now == closed)
		return next == now || !staff && next != closed && !reopens
	})
}

// statusAfter returns where an entry leaves a ticket. Unless it asks for another status, a reply reopens a closed ticket,
// and the site's reply also hands back one that is finished or waits for information.
func statusAfter(now, asked string, replies, staff bool) (string, error) {
	switch {
	case asked != "" && asked != now:
		if !slices.Contains(nextStatuses(now, staff), asked) {
			return "", problem.New(http.StatusForbidden, "ticket_status_error", "Only support can give a ticket that status. You can close it, and reopen it once it has ended.")
		}
		return asked, nil
	case replies && (now == closed || !staff && (now == finished || now == informationRequired)):
		return open, nil
	}
	return now, nil
}
