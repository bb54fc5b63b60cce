package account

import (
	"context"
	"time"

	"github.com/variantry/variantry/internal/platform/ratelimit"
)

// The limits on failures. One address meets its limit for a username long before it could lock that user out everywhere.
var (
	signInsOfAddress = ratelimit.Limit{Name: "sign-ins of an address", Most: 100, Per: 15 * time.Minute}
	signInsOfPair    = ratelimit.Limit{Name: "sign-ins of a name and an address", Most: 10, Per: 15 * time.Minute}
	signInsOfName    = ratelimit.Limit{Name: "sign-ins of a name", Most: 100, Per: time.Hour}
	codesOfUser      = ratelimit.Limit{Name: "codes of a user", Most: 5, Per: 15 * time.Minute}
	proofsOfUser     = ratelimit.Limit{Name: "confirmations of a user", Most: 10, Per: 15 * time.Minute}
)

// The limits on what sends mail.
var (
	remindersOfAddress = ratelimit.Limit{Name: "reminders of an address", Most: 20, Per: time.Hour}
	remindersOfUser    = ratelimit.Limit{Name: "reminders of a user", Most: 3, Per: time.Hour}
	lettersOfUser      = ratelimit.Limit{Name: "letters that a user causes", Most: 200, Per: 24 * time.Hour}
)

// takeAlike makes an answer take as long for an account that exists, about which more is written, as for one that does not.
func takeAlike(ctx context.Context, started time.Time) {
	select {
	case <-time.After(time.Until(started.Add(200 * time.Millisecond))):
	case <-ctx.Done():
	}
}
